#include "analysis/fortran/ide/file_view.h"

#include "analysis/fortran/sema/storage_size.h"

#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace gpuls::fortran {

FileView::FileView(const FileAnalysis& analysis)
    : analysis(analysis), syntax(*analysis.syntax), scopes_(syntax.statements.size()),
      byPlace_(syntax.statements.size()) {
  // A scope is made after those around it.
  analysis.forEachScope(
      [&](const Scope& scope) { std::fill(scopes_.begin() + scope.begin, scopes_.begin() + scope.end, &scope); });
  std::iota(byPlace_.begin(), byPlace_.end(), 0);
  if (syntax.source->files.size() > 1)
    std::ranges::sort(byPlace_, {}, [&](StatementIndex index) { return std::pair(extentOf(index), index); });
  findImplicitVariables();
}

void FileView::findImplicitVariables() {
  for (const auto& [location, symbol] : analysis.facts.references) {
    const bool isImplicit = symbol->kind == SymbolKind::Variable && !symbol->hasDeclaredType &&
                            symbol->location == location && !symbol->owner->symbols.contains(symbol->name);
    if (isImplicit)
      implicit_[symbol->owner].push_back(symbol);
  }
}

StatementIndex FileView::statementAt(Location place) const {
  const auto after = llvm::partition_point(byPlace_, [&](StatementIndex index) {
    const Location extent = extentOf(index);
    return std::pair(extent.file, extent.span.begin) <= std::pair(place.file, place.span.begin);
  });
  return after != byPlace_.begin() && extentOf(after[-1]).file == place.file ? after[-1] : noStatement;
}

const Scope* FileView::scopeAt(Location place) const {
  const StatementIndex index = statementAt(place);
  const Scope* scope = scopeOf(index);
  if (!scope || place.span.begin <= extentOf(index).span.end || syntax.statements[index]->kind != StatementKind::End)
    return scope;
  const Unit* unit = scope->unit;
  while (scope && scope->unit == unit && scope->end == index + 1)
    scope = scope->host;
  return scope && scope->unit == unit ? scope : nullptr;
}

llvm::ArrayRef<const Symbol*> FileView::implicitVariables(const Scope& scope) const {
  const auto found = implicit_.find(&scope);
  return found == implicit_.end() ? SymbolList() : SymbolList(found->second);
}

Lookup FileView::find(const Scope& scope, Name name) const {
  Lookup found = lookup(scope, name);
  for (const Scope* level = &scope; level && !found.first(); level = level->host)
    for (const Symbol* symbol : implicitVariables(*level))
      if (symbol->name == name)
        return {{symbol}};
  return found;
}

llvm::ArrayRef<const Action*> FileView::actionsIn(Span range) const {
  const auto spanOf = [&](const Action* action) { return extentOf(action->index).span; };
  if (ownActions_.empty()) {
    for (const Body& body : analysis.bodies)
      llvm::copy_if(body.all, std::back_inserter(ownActions_),
                    [&](const Action* action) { return extentOf(action->index).file == analysis.file; });
    // An IF statement comes ahead of what it guards.
    std::ranges::sort(ownActions_, {}, [&](const Action* action) {
      return std::tuple(spanOf(action), action->index, action->parent && action->parent->index == action->index);
    });
  }
  const llvm::ArrayRef all(ownActions_);
  const auto* first =
      llvm::partition_point(all, [&](const Action* action) { return spanOf(action).end < range.begin; });
  const auto* last =
      llvm::partition_point(all, [&](const Action* action) { return spanOf(action).begin <= range.end; });
  return {first, std::max(first, last)};
}

uint32_t wordStart(llvm::StringRef text, uint32_t offset) {
  while (offset > 0 && isNameCharacter(text[offset - 1]))
    --offset;
  return offset;
}

Span wholeExtent(const ParsedFile& file, StatementIndex index) {
  const auto& statements = file.source->statements;
  StatementIndex last = file.nesting.next[index] - 1;
  while (statements[last].extent.file != statements[index].extent.file)
    --last;
  const Span own = statements[index].extent.span;
  return {own.begin, std::max(own.end, statements[last].extent.span.end)};
}

bool hasPreprocessorLines(const FileView& view, StatementIndex first, StatementIndex last) {
  const Location begin = view.extentOf(first);
  const Location end = view.extentOf(last);
  if (begin.file != end.file)
    return true;
  const llvm::StringRef text = view.textAt({begin.file, {begin.span.begin, end.span.end}});
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) { return line.ltrim().starts_with("#"); });
}

llvm::SmallVector<StatementIndex> openersAround(const ParsedFile& file, StatementIndex index) {
  llvm::SmallVector<StatementIndex> openers;
  for (StatementIndex at = 0; at < index && index != noStatement;) {
    if (file.nesting.next[at] > index)
      openers.push_back(at++);
    else
      at = file.nesting.next[at];
  }
  return openers;
}

} // namespace gpuls::fortran
