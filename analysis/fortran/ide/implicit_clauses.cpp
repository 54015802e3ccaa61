#include "analysis/fortran/ide/implicit_clauses.h"

#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/device_copies.h"
#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/directives/used_variables.h"
#include "analysis/fortran/flow/uses.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

struct ImplicitUse {
  UsedVariable used;
  DataRole role;
};

bool isByDefault(const Sharing& sharing) {
  return sharing.cause == RoleCause::Implicit || sharing.cause == RoleCause::DefaultClause;
}

std::vector<ImplicitUse> implicitUses(const FileRegions& regions, const Region& region) {
  std::vector<ImplicitUse> uses;
  for (const UsedVariable& used : variablesUsedIn(regions, region)) {
    const Sharing within = sharingOf(regions, region, *used.variable);
    const Sharing entry = region.form().computes() ? mappingOf(regions, region, *used.variable) : within;
    if (isByDefault(entry) && (isByDefault(within) || !isOwnCopy(within.role)))
      uses.push_back({used, entry.role});
  }
  return uses;
}

/// Its name is empty if there is none.
NewClause clauseFor(DataRole role, const Region& region) {
  const auto moving = [&](const char* clause, const char* mapType) {
    return region.isOpenAcc() ? NewClause{clause} : NewClause{"map", mapType};
  };
  switch (role) {
  case DataRole::Private: return {"private"};
  case DataRole::FirstPrivate: return {"firstprivate"};
  case DataRole::Shared: return {"shared"};
  case DataRole::Present: return {region.isOpenAcc() ? "present" : ""};
  case DataRole::Copied: return moving("copy", "tofrom");
  case DataRole::CopiedIn: return moving("copyin", "to");
  case DataRole::CopiedOut: return moving("copyout", "from");
  case DataRole::Created: return moving("create", "alloc");
  default: return {};
  }
}

void addItem(std::vector<NewClause>& clauses, NewClause clause, llvm::StringRef item) {
  auto same = llvm::find_if(
      clauses, [&](const NewClause& other) { return other.name == clause.name && other.modifier == clause.modifier; });
  if (same == clauses.end())
    same = clauses.insert(same, std::move(clause));
  same->items.push_back(item.str());
}

/// Nothing is copied back to what cannot change.
DataRole narrowed(const ImplicitUse& use) {
  const Symbol& variable = *use.used.variable;
  const bool isFixed = variable.has(Attribute::IntentIn) && !variable.has(Attribute::Pointer) && !variable.type.derived;
  return use.role == DataRole::Copied && isFixed ? DataRole::CopiedIn : use.role;
}

/// As the region's statements call it, which a USE may have decided.
llvm::StringRef spellingAt(const FileView& view, const Site& site) {
  return view.syntax.source->statements[site.statement]
      .text.slice(site.span.begin, site.span.end)
      .take_while(isNameCharacter);
}

std::string hintFor(const FileView& view, const FileRegions& regions, const Region& region) {
  constexpr size_t mostNames = 6;
  std::vector<NewClause> clauses;
  // In `kernels`, compilers pass a scalar by value or make it private wherever they can.
  for (const ImplicitUse& use : implicitUses(regions, region))
    if (use.role >= DataRole::Copied && use.role <= DataRole::CopiedOut &&
        !(region.has("kernels") && isPlainScalar(*use.used.variable)) &&
        hasTwoCopies(*use.used.variable, view.analysis.settings.memory))
      addItem(clauses, clauseFor(narrowed(use), region), spellingAt(view, use.used.site));
  std::string label;
  for (const NewClause& clause : clauses)
    label += " " + clause.name + "(" + (clause.modifier.empty() ? "" : clause.modifier + ": ") +
             llvm::join(llvm::ArrayRef(clause.items).take_front(mostNames), ", ") +
             (clause.items.size() > mostNames ? ", …)" : ")");
  return label.empty() ? "" : "implicit" + label + " unless present";
}

bool mayDefine(const Region& region, const Symbol& variable) {
  bool found = false;
  for (const Action* action : region.actions)
    forEachPerhapsDefined(*action, [&](const Symbol& defined, const Value*) { found |= &defined == &variable; });
  return found;
}

/// The default takes whatever part is on the device, while a clause for the whole would then fail.
bool isMappedInParts(const FileRegions& regions, const Symbol& variable) {
  for (const Region* region : regions.all())
    for (const RegionClause& clause : region->clauses)
      for (const Value* item : clause.syntax->listsVariables() ? clause.values : ValueList())
        if (item && item->kind != ValueKind::Object && item->root().name == variable.name)
          return true;
  return false;
}

bool meansTheSameWhenListed(const FileRegions& regions, const Region& region, const ImplicitUse& use) {
  const Symbol& variable = *use.used.variable;
  if (variable.kind != SymbolKind::Variable || variable.doubtful || variable.shape == Shape::AssumedSize ||
      variable.type.polymorphic || !variable.type.known())
    return false;
  if (!region.form().computes())
    return true;
  if (variable.rank != 0 || variable.type.derived)
    return !isMappedInParts(regions, variable);
  // Left unlisted, a scalar that the region sets is made private or reduced by nvfortran, and one in `kernels` is
  // passed by value.
  return use.role == DataRole::FirstPrivate && !variable.has(Attribute::Optional) &&
         !variable.isAllocatableOrPointer() && !mayDefine(region, variable);
}

} // namespace

std::vector<InlayHint> implicitCopyHints(const FileView& view, Span range) {
  const FileRegions regions(view.analysis);
  std::vector<InlayHint> hints;
  for (const Region* region : regions.all()) {
    const Location place = view.extentOf(region->index);
    if (!region->form().computes() || region->inDoubt() || place.file != view.analysis.file ||
        !range.touches(place.span.end))
      continue;
    if (std::string label = hintFor(view, regions, *region); !label.empty())
      hints.push_back({place.span.end, std::move(label)});
  }
  return hints;
}

void offerImplicitClauses(const Query& query, std::vector<Fix>& offers) {
  const FileView& view = query.view;
  const StatementIndex index = view.statementAt({view.analysis.file, {query.offset, query.offset}});
  if (index == noStatement || view.syntax.statements[index]->kind != StatementKind::Offload ||
      !view.extentOf(index).span.touches(query.offset))
    return;
  const FileRegions regions(view.analysis);
  const Region* region = regions.at(index);
  if (!region || region->index != index || region->inDoubt() || region->find("device_type") ||
      !(region->form().computes() || region->form().hasAny({"parallel", "teams"})) ||
      hasPreprocessorLines(view, index, region->end - 1))
    return;
  std::vector<NewClause> clauses;
  for (const ImplicitUse& use : implicitUses(regions, *region)) {
    const NewClause clause = clauseFor(narrowed(use), *region);
    const SourceStatement& statement = view.syntax.source->statements[use.used.site.statement];
    const llvm::StringRef name = spellingAt(view, use.used.site);
    const bool isAlwaysThere = !statement.conditional && statement.isVerbatim(use.used.site.span) &&
                               view.find(*region->scope, Name::of(name)).first() == use.used.variable;
    if (isAlwaysThere && region->form().allows(Name::of(clause.name)) && meansTheSameWhenListed(regions, *region, use))
      addItem(clauses, clause, name);
  }
  if (!clauses.empty())
    offers.push_back({.title = "Write out the implicit clauses", .edits = addClauses(view.syntax, *region, clauses)});
}

} // namespace gpuls::fortran
