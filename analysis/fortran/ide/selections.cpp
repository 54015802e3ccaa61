#include "analysis/fortran/ide/selections.h"

namespace gpuls::fortran {
namespace {

void addSpans(const Expr* expr, std::vector<Span>& spans) {
  if (!expr)
    return;
  spans.push_back(expr->span);
  for (const Expr* operand : expr->operands)
    addSpans(operand, spans);
}

/// In the statement's text.
void addSpans(const Statement& statement, std::vector<Span>& spans) {
  if (const auto* executable = statement.as<Executable>()) {
    for (const Expr* expr : llvm::concat<const Expr* const>(executable->operands, executable->controls))
      addSpans(expr, spans);
    spans.push_back(executable->chevrons);
    if (executable->action)
      addSpans(*executable->action, spans);
  } else if (const auto* declaration = statement.as<Declaration>()) {
    if (declaration->type)
      spans.push_back(declaration->type->span);
    for (const AttributeSpec& spec : declaration->attributes)
      spans.push_back(spec.span);
    for (const Entity& entity : declaration->entities) {
      spans.push_back(entity.span);
      addSpans(entity.initializer, spans);
      for (const Expr* bound : entity.bounds)
        addSpans(bound, spans);
    }
  }
}

} // namespace

std::vector<Span> selectionsAt(const FileView& view, uint32_t offset) {
  const llvm::StringRef text = view.text().text();
  const auto wordEnd = static_cast<uint32_t>(offset + text.drop_front(offset).take_while(isNameCharacter).size());
  std::vector<Span> candidates{{wordStart(text, offset), wordEnd}, {0, static_cast<uint32_t>(text.size())}};
  if (const StatementIndex index = view.statementAt({view.analysis.file, {offset, offset}}); index != noStatement) {
    std::vector<Span> parts;
    addSpans(*view.syntax.statements[index], parts);
    for (const Span part : parts)
      if (const Location place = part.empty() ? Location() : view.syntax.locate(index, part);
          place.file == view.analysis.file)
        candidates.push_back(place.span);
    candidates.push_back(view.extentOf(index).span);
    candidates.push_back(wholeExtent(view.syntax, index));
    for (const StatementIndex opener : openersAround(view.syntax, index))
      if (view.extentOf(opener).file == view.analysis.file)
        candidates.push_back(wholeExtent(view.syntax, opener));
  }
  std::ranges::sort(candidates, {}, [](Span span) { return std::pair(span.size(), span.begin); });
  std::vector<Span> chain;
  for (const Span span : candidates)
    if (span.touches(offset) && (chain.empty() ? !span.empty() : span != chain.back() && span.contains(chain.back())))
      chain.push_back(span);
  return chain.empty() ? std::vector<Span>{{offset, offset}} : chain;
}

} // namespace gpuls::fortran
