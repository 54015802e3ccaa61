#include "protocol/markup.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::protocol {
namespace {

/// Of the code that single backticks enclose from `at` on, within a line; 0 if there is none.
size_t codeSpanSize(llvm::StringRef text, size_t at) {
  if (text[at] != '`' || text.take_front(at).ends_with("`"))
    return 0;
  const size_t close = text.find_first_of("`\r\n", at + 1);
  const llvm::StringRef rest = text.substr(close);
  return close > at + 1 && rest.starts_with("`") && !rest.starts_with("``") ? close + 1 - at : 0;
}

bool isInsideWord(llvm::StringRef text, size_t at) {
  return at > 0 && at + 1 < text.size() && llvm::isAlnum(text[at - 1]) && llvm::isAlnum(text[at + 1]);
}

/// Some editors show the backslashes, so only what would have a meaning gets one.
std::string escaped(llvm::StringRef text) {
  std::string result;
  bool atLineStart = true;
  for (size_t at = 0; at < text.size();) {
    const char character = text[at];
    const size_t code = codeSpanSize(text, at);
    const bool isSpecial = llvm::StringRef("\\`*[]<>&|~$").contains(character) ||
                           (character == '_' && !isInsideWord(text, at)) ||
                           (atLineStart && llvm::StringRef("#+-=").contains(character));
    if (isSpecial && code == 0)
      result += '\\';
    const llvm::StringRef taken = text.substr(at, std::max<size_t>(code, 1));
    result += taken;
    at += taken.size();
    atLineStart = character == '\n' || character == '\r' || (atLineStart && (character == ' ' || character == '\t'));
  }
  return result;
}

} // namespace

void Markup::addBlock(llvm::StringRef block) { text_ += (text_.empty() ? "" : "\n\n") + block.str(); }

void Markup::addCode(llvm::StringRef language, llvm::StringRef code) {
  if (code.empty())
    return;
  std::string fence = "```";
  while (code.contains(fence))
    fence += fence;
  addBlock(kind_ == MarkupKind::Markdown ? fence + language.str() + "\n" + code.str() + "\n" + fence : code.str());
}

void Markup::addParagraph(llvm::StringRef text) {
  if (!text.empty())
    addBlock(kind_ == MarkupKind::Markdown ? escaped(text) : text.str());
}

} // namespace gpuls::protocol
