#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/names.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/rules/language/spelling_slips.h"

namespace gpuls::fortran {
namespace {

constexpr Rule unlistedVariable{"unlisted-variable", Severity::Error};

bool decidesSharing(const RegionClause& clause) {
  return isOneOf(clause.name(), {"private", "firstprivate", "lastprivate", "reduction", "shared", "linear"});
}

bool exclude(const RegionClause& first, const RegionClause& second) {
  return decidesSharing(first) && decidesSharing(second) && first.name() != second.name() &&
         !(isOneOf(first.name(), {"firstprivate", "lastprivate"}) &&
           isOneOf(second.name(), {"firstprivate", "lastprivate"}));
}

/// Empty if the operator can combine values of the type, or is the user's own.
llvm::StringRef typeNeededBy(Name operation, const Type& type) {
  if (!type.known() || type.derived || type.is(TypeCategory::Character))
    return "";
  if (isOneOf(operation, {"+", "-", "*"}))
    return type.isNumeric() ? "" : "a number";
  if (isOneOf(operation, {"max", "min"}))
    return type.is(TypeCategory::Integer) || type.is(TypeCategory::Real) ? "" : "an integer or a real";
  return isOneOf(operation, {".and.", ".or.", ".eqv.", ".neqv."}) && !type.is(TypeCategory::Logical) &&
                 !type.is(TypeCategory::Integer)
             ? "a logical"
             : "";
}

void checkItem(RuleContext& context, const Region& region, const RegionClause& clause, const Value& item) {
  const Site site{region.index, item.span};
  const std::string word = context.inQuotes({region.index, clause.syntax->name.span});
  const bool isConstant = item.kind == ValueKind::Literal || (item.isDesignator() && !item.isVariable());
  if (isConstant && isOneOf(clause.name(), {"private", "lastprivate", "reduction"})) {
    context.report(invalidClause, site, word + " needs a variable, but " + context.inQuotes(site) + " is a constant");
    return;
  }
  if (item.kind != ValueKind::Object || item.symbol->doubtful)
    return;
  if (clause.is("reduction") && !clause.syntax->words.empty()) {
    const Name operation = clause.syntax->words.back().name;
    if (const llvm::StringRef needed = typeNeededBy(operation, item.type); !needed.empty())
      noteDeclaration(context.report(invalidClause, site,
                                     "a reduction with " + inQuotes(operation.str()) + " needs " + needed + ", but " +
                                         context.inQuotes(site) + " is " + spellingOf(item.type)),
                      *item.symbol);
  }
  // A combined construct may give one clause to `target` and the other to the teams.
  if (region.isOpenAcc() || region.form().computes())
    return;
  for (const RegionClause* earlier = region.clauses.data(); earlier != &clause; ++earlier)
    if (exclude(*earlier, clause) && earlier->lists(*item.symbol))
      context.report(invalidClause, site,
                     context.inQuotes(site) + " cannot be in both " + inQuotes(earlier->name().str()) + " and " + word);
}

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

/// A module that was not found could supply the name. It is a slip if nothing else in the file has it, and one variable
/// is spelt nearly alike.
void checkNearMiss(RuleContext& context, const Region& region, const UnresolvedName& use,
                   const llvm::DenseMap<Name, unsigned>& mentions) {
  if (mentions.lookup(use.name) != 1 || region.doubtful || doubtsAbout(*use.scope, use.name).other ||
      mayBeMacro(context, use.site))
    return;
  const Accesses used = accessesIn(region.actions);
  llvm::SmallVector<std::pair<Name, const Symbol*>, 1> meant;
  const auto slipTo = [&](Name known) { return slipBetween(use.name.str(), known.str()); };
  forEachVisible(
      *use.scope,
      [&](Name name, const Symbol& symbol) {
        const auto lists = [&](const RegionClause& clause) { return clause.lists(symbol); };
        const std::optional<Slip> slip = slipTo(name);
        if (slip && symbol.kind == SymbolKind::Variable && llvm::none_of(region.clauses, lists) &&
            (used.contains(&symbol) || !mayBeSibling(*slip)))
          meant.emplace_back(name, &symbol);
      },
      [&](Name known) { return slipTo(known).has_value(); });
  if (meant.size() != 1 || HiddenText(context.analysis, region.dialect(), *use.scope->unit->scope).has(use.name.str()))
    return;
  Diagnostic& finding = context.report(misspeltName, use.site, context.inQuotes(use.site) + " is used nowhere else");
  offerSpelling(context, finding, use.site, meant.front().first, *meant.front().second);
}

void checkNearMisses(RuleContext& context, const FileRegions& regions) {
  if (regions.facts().unresolved.empty())
    return;
  llvm::DenseMap<Name, unsigned> mentions;
  for (const SourceStatement& statement : context.file.source->statements)
    forEachWord(statement.text, [&](llvm::StringRef word) { ++mentions[Name::of(word)]; });
  for (const UnresolvedName& use : regions.facts().unresolved)
    if (use.role != UnresolvedName::Role::Type && context.worthSuggesting())
      checkNearMiss(context, *regions.at(use.site.statement), use, mentions);
}

} // namespace

void checkClauseNames(RuleContext& context, const FileRegions& regions) {
  checkNearMisses(context, regions);
  for (const Fault& fault : regions.facts().faults) {
    const Region& region = *regions.at(fault.site.statement);
    const llvm::StringRef name = fault.name.str();
    if (region.syntax->error || context.file.source->statements[region.index].damaged ||
        mayBeMacro(context, fault.site))
      continue;
    // nvfortran takes a section with too few subscripts for the whole of the other dimensions.
    if (fault.kind == Fault::Kind::SubscriptCount && fault.symbol->rank > 0 && !context.analysis.settings.pedantic)
      continue;
    const HiddenText hidden(context.analysis, region.dialect(), *region.scope->unit->scope);
    const bool isOfLibrary = name.starts_with("omp_") || name.starts_with("acc_");
    if (fault.kind != Fault::Kind::UndeclaredName || !(isOfLibrary || hidden.has(name) || hidden.mayImportAnything()))
      checkNames(context, fault);
  }
}

void checkClauseVariables(RuleContext& context, const FileRegions& regions, const Region& region) {
  if (region.doubtful)
    return;
  for (const RegionClause& clause : region.clauses)
    for (const Value* item : clause.syntax->listsVariables() ? clause.values : ValueList())
      checkItem(context, region, clause, *item);
  if (const RegionClause* collapse = region.find("collapse"); collapse && collapse->values.size() == 1) {
    const Value& count = *collapse->values.front();
    if ((count.isVariable() && !count.root().symbol->doubtful && count.root().symbol->hasDeclaredType) ||
        count.integer().value_or(1) < 1)
      context.report(invalidClause, {region.index, count.span}, "the number of loops must be a positive constant");
  }
  checkDefaultNone(context, regions, region);
}

} // namespace gpuls::fortran
