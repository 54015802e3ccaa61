#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/directives/used_variables.h"
#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

constexpr Rule unlistedVariable{"unlisted-variable", Severity::Error};

bool mayDemandClauses(const Region& region) {
  const auto demands = [](const RegionClause& clause) {
    return (clause.is("default") || clause.is("defaultmap")) && clause.syntax->hasWord("none");
  };
  return llvm::any_of(region.clauses, demands) ||
         (region.isOpenAcc() && region.parent && mayDemandClauses(*region.parent));
}

/// The clauses that could list it, the likeliest first.
std::vector<NewClause> clausesFor(const Region& region, const Sharing& sharing, const Symbol& variable,
                                  llvm::ArrayRef<Access> accesses) {
  const std::vector<std::string> items{variable.spelling.str()};
  const bool isRead = llvm::all_of(accesses, [](const Access& access) { return access.kind == Access::Kind::Read; });
  const bool isTemporary = variable.rank == 0 && !accesses.empty() && accesses.front().kind == Access::Kind::Write;
  std::vector<NewClause> clauses;
  if (!accesses.empty() && variable.rank == 0 && region.form().allows(Name::of("reduction")) &&
      llvm::all_of(accesses, [](const Access& access) { return access.kind == Access::Kind::Update; }))
    clauses.push_back({"reduction", accesses.front().operation.str(), items});
  if (isTemporary && !region.has("kernels"))
    clauses.push_back({"private", "", items});
  if (region.isOpenAcc())
    clauses.push_back({isRead ? "copyin" : "copy", "", items});
  else if (sharing.clause->is("defaultmap"))
    clauses.push_back({"map", isRead ? "to" : "tofrom", items});
  else
    clauses.push_back({"shared", "", items});
  return clauses;
}

/// gfortran works out the bounds of a combined construct's loops ahead of the region.
bool isOnlyInBounds(const Region& region, llvm::ArrayRef<Access> accesses) {
  return !region.isOpenAcc() && !accesses.empty() &&
         llvm::all_of(accesses, [&](const Access& access) { return llvm::is_contained(region.loops, access.action); });
}

} // namespace

void checkDefaultNone(RuleContext& context, const FileRegions& regions, const Region& region) {
  const bool decides = region.isOpenAcc() ? region.form().computes() : !region.actions.empty();
  if (!decides || !mayDemandClauses(region) || region.inDoubt() ||
      llvm::any_of(regions.strays(), [&](const StrayDirective& stray) { return region.encloses(stray.index); }))
    return;
  const HiddenText hidden(context.analysis, region.dialect(), region.index, region.end);
  const Accesses accesses = accessesIn(region.actions);
  for (const auto& [variable, site] : variablesUsedIn(regions, region)) {
    Sharing sharing =
        region.isOpenAcc() ? mappingOf(regions, region, *variable) : sharingAmongThreads(regions, region, *variable);
    if (sharing.cause != RoleCause::Unlisted && region.has("target"))
      sharing = mappingOf(regions, region, *variable);
    const auto lists = [&](const RegionClause& clause) { return clause.lists(*variable); };
    if (sharing.cause != RoleCause::Unlisted || variable->kind != SymbolKind::Variable || variable->doubtful ||
        variable->has(Attribute::CrayPointee) || llvm::any_of(region.clauses, lists) ||
        hidden.directiveHas(variable->name.str()) ||
        (variable->owner->isModule() &&
         directiveOn(*variable, region.dialect(), *region.scope, context.analysis).uncertain))
      continue;
    const std::vector<Access> own = accesses.lookup(variable);
    if (isOnlyInBounds(region, own) && context.analysis.settings.compiler == FortranCompiler::Gnu)
      continue;
    // nvfortran lets OpenACC's scalars pass.
    const bool isLetThrough = region.isOpenAcc() && variable->rank == 0 && !variable->type.derived;
    Diagnostic& finding =
        context.report(isLetThrough ? unlessNvfortran(context, unlistedVariable) : unlistedVariable, site,
                       inQuotes(*variable) + " is in no clause, which " +
                           context.inQuotes({sharing.region->index, sharing.clause->syntax->span}) + " demands");
    if (isOnlyInBounds(region, own)) {
      finding.severity = Severity::Warning;
      finding.message += "; only gfortran lets the bounds of this loop pass";
    }
    finding.note(sharing.place, "every variable must be listed");
    for (const NewClause& clause : clausesFor(region, sharing, *variable, own))
      finding.fix(Safety::Unsafe, "Add " + inQuotes(*variable) + " to " + inQuotes(clause.name),
                  addClauses(context.file, region, clause));
  }
}

} // namespace gpuls::fortran
