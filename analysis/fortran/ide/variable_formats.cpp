#include "analysis/fortran/ide/variable_formats.h"

#include "analysis/fortran/source/characters.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

/// `delimiter` is the quote around the whole format, if it has one. Within the format, that one is doubled.
void addExpressionsIn(llvm::StringRef text, Span format, char delimiter, llvm::SmallVector<Span>& found) {
  text = text.take_front(format.end);
  char quote = 0;
  for (size_t at = format.begin; at < text.size(); ++at) {
    if (const char mark = text[at]; isQuoteMark(mark)) {
      if (quote == 0 || quote == mark)
        quote = quote == 0 ? mark : '\0';
      at += mark == delimiter ? 1 : 0;
    } else if (quote == 0 && mark == '<') {
      const size_t close = text.find('>', at);
      if (close == llvm::StringRef::npos)
        return;
      found.push_back({static_cast<uint32_t>(at + 1), static_cast<uint32_t>(close)});
      at = close;
    } else if (quote == 0 && llvm::isDigit(mark)) {
      const llvm::StringRef digits = text.substr(at).take_while(llvm::isDigit);
      at += digits.size() - 1;
      // A Hollerith constant.
      if (uint16_t size = 0; text.substr(at + 1).starts_with_insensitive("h") && llvm::to_integer(digits, size, 10))
        at += size + 1;
    }
  }
}

} // namespace

llvm::SmallVector<Span> variableFormatExpressions(const Statement& statement, const SourceStatement& source) {
  using Kind = StatementKind;
  const llvm::StringRef text = source.text;
  llvm::SmallVector<Span> found;
  if (source.role != StatementRole::Code || !text.contains('<'))
    return found;
  if (statement.kind == Kind::Ignored && text.starts_with_insensitive("format"))
    addExpressionsIn(text, {0, static_cast<uint32_t>(text.size())}, '\0', found);
  const auto* transfer = statement.as<Executable>();
  if (transfer && transfer->action)
    transfer = transfer->action->as<Executable>();
  if (!transfer || !llvm::is_contained({Kind::Read, Kind::Write, Kind::Print}, transfer->kind))
    return found;
  for (const Expr* control : transfer->controls) {
    const Expr* value = control && control->kind == ExprKind::Keyword ? control->operands.front() : control;
    const llvm::StringRef written = value ? text.slice(value->span.begin, value->span.end) : "";
    if (!written.empty() && isQuoteMark(written.front()) && written.drop_front().ltrim().starts_with("(") &&
        value->operands.empty())
      addExpressionsIn(text, {value->span.begin + 1, value->span.end - 1}, written.front(), found);
  }
  return found;
}

} // namespace gpuls::fortran
