#include "analysis/fortran/ide/completion_imports.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/ide/builtin_exports.h"
#include "analysis/fortran/ide/completion_filters.h"
#include "analysis/fortran/ide/completion_ranking.h"

namespace gpuls::fortran {
namespace {

constexpr size_t leastLetters = 2;
constexpr size_t mostNames = 50;

/// Extends the scope's ONLY list for the module, or else adds a USE.
Edits useEdits(const FileView& view, const Scope& scope, const ProjectSymbol& symbol) {
  const Scope& unit = scope.kind == ScopeKind::DerivedType ? scope.host->enclosingUnit() : scope.enclosingUnit();
  for (const Scope* level = &unit; level && level->unit == unit.unit; level = level->host)
    for (StatementIndex index = level->begin; index < level->end && view.scopeOf(index) == level; ++index)
      if (const auto* use = view.syntax.statements[index]->as<Use>();
          use && use->name.name == Name::of(symbol.container) && use->only && !use->items.empty() && !use->error)
        return StatementEditor(view.syntax, index).insert(use->items.back().remote.span.end, ", " + symbol.name);
  return addUse(view.syntax, unit, symbol.container + ", only: " + symbol.name);
}

void addName(const FileView& view, const Scope& scope, const ProjectSymbol& symbol, Completions& result) {
  const bool isExternal = symbol.container.empty() && symbol.isSubroutine;
  Edits edits = isExternal ? Edits() : useEdits(view, scope, symbol);
  if (isExternal || (!edits.empty() && edits.front().location.file == view.analysis.file))
    result.items.push_back({.label = symbol.name,
                            .kind = symbol.kind,
                            .detail = isExternal ? "external" : "adds: use " + symbol.container,
                            .rank = NeedsUse,
                            .furtherEdits = std::move(edits)});
}

/// Many projects have an `nvtx` of their own, which a USE would find first.
bool projectHasModule(const Query& query, SymbolIndex& index, llvm::StringRef name) {
  bool found = false;
  index.forEachUsable(name, query.cancellation, [&](const ProjectSymbol& symbol) {
    found |= symbol.kind == EntityKind::Module && name.equals_insensitive(symbol.name);
  });
  return found;
}

} // namespace

Completions namesFromElsewhere(const Query& query, SymbolIndex& index, const CompletionSite& site,
                               const llvm::StringSet<>& offered) {
  const llvm::StringRef prefix = query.view.text().text(site.word);
  Completions result{site.word};
  result.incomplete = prefix.size() < leastLetters;
  if (result.incomplete)
    return result;
  const auto consider = [&](const ProjectSymbol& symbol) {
    if (result.incomplete || !canStandAt(symbol, site.place, site.space) || isOwnUnit(site.scope, symbol.container) ||
        offered.contains(Name::of(symbol.name).str()) || lookup(site.scope, Name::of(symbol.name)).first())
      return;
    if (result.items.size() < mostNames)
      addName(query.view, site.scope, symbol, result);
    else
      result.incomplete = true;
  };
  index.forEachUsable(prefix, query.cancellation, consider);
  forEachBuiltinExport(prefix, site.scope, query.view.syntax.cuda, [&](const ProjectSymbol& symbol) {
    if (!result.incomplete && !projectHasModule(query, index, symbol.container))
      consider(symbol);
  });
  return result;
}

} // namespace gpuls::fortran
