#include "analysis/hip/ide/text_structure.h"

#include "analysis/hip/ide/raw_tokens.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/SmallVector.h>

namespace gpuls::hip {
namespace {

struct Bracket {
  tok::TokenKind kind;
  /// The name before it, if any.
  llvm::StringRef callee;
  /// Empty until its comma has come.
  Span firstOperand;
  size_t commas = 0;
};

/// Within the offset's statement, the outermost first.
llvm::SmallVector<Bracket> bracketsOpenAt(const SourceFile& file, uint32_t offset) {
  llvm::SmallVector<Bracket> open;
  llvm::StringRef name;
  for (const RawToken& token : rawTokensOf(file.text())) {
    if (token.span.end > offset)
      break;
    switch (token.kind) {
    case tok::l_paren:
    case tok::l_square:
    case tok::l_brace:
    case tok::lesslessless: open.push_back({token.kind, name, {token.span.end, token.span.end}}); break;
    case tok::r_paren:
    case tok::r_square:
    case tok::r_brace: open.truncate(std::max<size_t>(open.size(), 1) - 1); break;
    case tok::greatergreatergreater:
      if (!open.empty() && open.back().kind == tok::lesslessless)
        open.pop_back();
      break;
    case tok::comma:
      if (!open.empty() && ++open.back().commas == 1)
        open.back().firstOperand.end = token.span.begin;
      break;
    case tok::semi: open.clear(); break;
    default: break;
    }
    name = token.kind == tok::raw_identifier ? file.text(token.span) : "";
  }
  return open;
}

} // namespace

OpenCall callAt(const SourceFile& file, uint32_t offset) {
  llvm::SmallVector<Bracket> open = bracketsOpenAt(file, offset);
  // A subscript, or parentheses that only group, are part of the operand.
  while (!open.empty() && (open.back().kind == tok::l_square ||
                           (open.back().kind == tok::l_paren && open.back().callee.empty() && open.back().commas == 0)))
    open.pop_back();
  if (open.empty() || open.back().kind == tok::l_brace)
    return {};
  return {open.back().kind == tok::lesslessless ? OpenCall::chevrons : open.back().callee, open.back().commas,
          open.back().firstOperand};
}

uint32_t placeForInclude(const SourceFile& file) {
  std::vector<RawToken> tokens = rawTokensOf(file.text());
  std::erase_if(tokens, [](const RawToken& token) { return token.kind == tok::comment; });
  const auto wordAt = [&](size_t index) { return index < tokens.size() ? file.text(tokens[index].span) : ""; };
  const auto lineStart = [&](uint32_t line) { return std::max(file.lineSpan(line).begin, file.contentBegin()); };
  const bool hasGuard = wordAt(1) == "ifndef" && wordAt(4) == "define" && wordAt(2) == wordAt(5) &&
                        (tokens.size() == 6 || (tokens.size() > 6 && tokens[6].startsLine));
  uint32_t place = tokens.empty() ? file.contentBegin() : lineStart(file.lineOf(tokens.front().span.begin));
  int depth = hasGuard ? -1 : 0;
  bool movesPlace = false;
  for (size_t index = 0; wordAt(index) == "#";) {
    const llvm::StringRef name = wordAt(index + 1);
    depth += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
    movesPlace |= name == "include" || wordAt(index + 2) == "once" || (hasGuard && index == 3);
    for (++index; index < tokens.size() && !tokens[index].startsLine;)
      ++index;
    const uint32_t nextLine = file.lineOf(tokens[index - 1].span.end) + 1;
    if (depth == 0 && nextLine < file.lineCount() && std::exchange(movesPlace, false))
      place = lineStart(nextLine);
  }
  return place;
}

Span wordBefore(const SourceFile& file, uint32_t offset) {
  Span word{offset, offset};
  while (word.begin > 0 && clang::isAsciiIdentifierContinue(file.text()[word.begin - 1]))
    --word.begin;
  return word;
}

} // namespace gpuls::hip
