#include "analysis/fortran/source/hollerith.h"

namespace gpuls::fortran {
namespace {

/// Whether a constant may follow this text. `real*8 h` and `do 10 h = 1, n` hold none.
bool mayPrecedeConstant(llvm::StringRef text) {
  text = text.take_front(sizeWithoutTrailingBlanks(text));
  if (text.consume_back("*")) {
    text = text.take_front(sizeWithoutTrailingBlanks(text));
    return !text.empty() && llvm::isDigit(text.back());
  }
  if (text.consume_back("."))
    return !text.empty() && llvm::isAlpha(text.back());
  return !text.empty() && llvm::StringRef("(,/=:").contains(text.back());
}

} // namespace

bool isInHollerith(llvm::StringRef line, size_t at) {
  // Such a constant fills one number.
  constexpr size_t longest = 32;
  for (size_t letter = at - std::min(at, longest); letter < at; ++letter) {
    if (letter == 0 || !llvm::isDigit(line[letter - 1]) || llvm::toLower(line[letter]) != 'h')
      continue;
    const llvm::StringRef before = line.take_front(letter).rtrim("0123456789");
    if (size_t count = 0; !line.slice(before.size(), letter).getAsInteger(10, count) && count >= at - letter &&
                          mayPrecedeConstant(before) && before.find_first_of("'\"") == llvm::StringRef::npos)
      return true;
  }
  return false;
}

MappedView HollerithRewriter::rewrite(MappedView line, llvm::StringRef before, char quote, size_t padding) {
  const llvm::StringRef text = line.text;
  const size_t first = skipBlanks(text);
  text_.clear();
  size_t copied = isOpen() ? copyCharacters(line, 0, padding) : 0;
  size_t at = text_.empty() && quote != 0 ? skipPastQuote(text, 0, quote) : copied;
  while (at < text.size() && text[at] != '!') {
    if (!llvm::isDigit(text[at])) {
      at = skipConstantOrCharacter(text, at);
      continue;
    }
    const size_t begin = at;
    const llvm::StringRef digits = text.substr(at).take_while(llvm::isDigit);
    at += digits.size();
    size_t count = 0;
    if (at == text.size() || llvm::toLower(text[at]) != 'h' || digits.getAsInteger(10, count) || count == 0 ||
        !mayPrecedeConstant(begin == first ? before : text.take_front(begin)))
      continue;
    text_.append(line.slice(copied, begin));
    text_.appendProduced("'", line.slice(begin, at + 1).location());
    remaining_ = count;
    copied = at = copyCharacters(line, at + 1, padding);
  }
  if (text_.empty())
    return line;
  text_.append(line.slice(copied));
  return text_.view();
}

/// Returns where the constant, or the line, ends.
size_t HollerithRewriter::copyCharacters(MappedView line, size_t at, size_t padding) {
  for (; remaining_ > 0 && at < line.text.size(); --remaining_, ++at) {
    const MappedView character = line.slice(at, at + 1);
    text_.append(character);
    if (character.text == "'")
      text_.appendProduced("'", character.location());
  }
  remaining_ -= std::min(remaining_, padding);
  if (remaining_ == 0)
    text_.appendProduced("'", line.slice(std::max<size_t>(at, 1) - 1, at).location());
  return at;
}

} // namespace gpuls::fortran
