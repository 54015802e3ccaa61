#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/rules/language/names.h"
#include "analysis/fortran/rules/language/spelling.h"
#include "analysis/fortran/rules/language/spelling_slips.h"

namespace gpuls::fortran {
namespace {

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

} // namespace gpuls::fortran
