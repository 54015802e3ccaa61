#include "analysis/fortran/syntax/scanner.h"

namespace gpuls::fortran {

bool Scanner::atKeywordArgument() const {
  if (!atName())
    return false;
  const uint32_t next = skipName(position_);
  return charAt(next) == '=' && charAt(next + 1) != '=' && charAt(next + 1) != '>';
}

bool Scanner::accept(llvm::StringRef symbols) {
  if (!at(symbols))
    return false;
  advance(symbols.size());
  return true;
}

void Scanner::expect(char symbol) {
  if (!accept(symbol))
    failExpecting(std::string{'\'', symbol, '\''});
}

bool Scanner::wholeKeyword(llvm::StringRef words, bool numberMayFollow) {
  uint32_t offset = position_;
  for (const char letter : words) {
    if (letter == ' ')
      offset = skipBlanks(offset);
    else if (charAt(offset++) != letter)
      return false;
  }
  if (!fixedForm_ && (numberMayFollow ? isNameStart(charAt(offset)) : isNameCharacter(charAt(offset))))
    return false;
  advance(offset - position_);
  return true;
}

bool Scanner::keywordBefore(llvm::StringRef words, char next) {
  const Mark start = mark();
  if (!keyword(words))
    return false;
  if (peek() == next)
    return true;
  reset(start);
  return false;
}

Ident Scanner::name() {
  if (!atName()) {
    failExpecting("a name");
    return {};
  }
  const uint32_t begin = position_;
  const llvm::StringRef spelling = text_.slice(begin, endOfName(begin));
  advance(spelling.size());
  return {Name::of(spelling), spanFrom(begin)};
}

uint32_t Scanner::digits() {
  const llvm::StringRef spelling = text_.substr(position_).take_while(llvm::isDigit);
  uint32_t value = 0;
  if (spelling.getAsInteger(10, value))
    failExpecting("a number");
  else
    advance(spelling.size());
  return value;
}

uint32_t Scanner::endOfName(uint32_t offset) const {
  while (offset < text_.size() && isNameCharacter(text_[offset]))
    ++offset;
  return offset;
}

uint32_t Scanner::skipGroup(uint32_t offset) const {
  int depth = 0;
  while (offset < text_.size()) {
    const char c = text_[offset++];
    if (c == '\'' || c == '"')
      offset = std::min(text_.find(c, offset), text_.size() - 1) + 1;
    else if (c == '(' || c == '[')
      ++depth;
    else if (c == ')' || c == ']')
      --depth;
    if (depth <= 0)
      break;
  }
  return skipBlanks(offset);
}

uint32_t Scanner::findUngrouped(uint32_t offset, llvm::StringRef symbols) const {
  while (offset < text_.size() && text_[offset] != ')' && text_[offset] != ']' && !symbols.contains(text_[offset]))
    offset = skipGroup(offset);
  return offset;
}

void Scanner::reset(Mark mark) {
  position_ = mark.position;
  previousEnd_ = mark.previousEnd;
  failure_.reset();
}

void Scanner::fail(Span span, std::string message) {
  if (!failure_)
    failure_ = {span, std::move(message)};
  position_ = text_.size();
}

void Scanner::failExpecting(llvm::StringRef expected) {
  if (failure_)
    return;
  if (atEnd()) {
    fail({previousEnd_ ? previousEnd_ - 1 : 0, previousEnd_},
         ("expected " + expected + " at the end of the statement").str());
    return;
  }
  const llvm::StringRef rest = text_.substr(position_);
  if (!llvm::isPrint(peek())) {
    const auto length = static_cast<uint32_t>(rest.take_until(llvm::isPrint).size());
    fail({position_, position_ + length},
         "this character is not part of Fortran; it may have been pasted from a document");
    return;
  }
  const llvm::StringRef found = isNameCharacter(peek()) ? rest.take_while(isNameCharacter) : rest.take_front();
  fail({position_, position_ + static_cast<uint32_t>(found.size())},
       ("expected " + expected + ", found '" + found.take_front(63) + "'").str());
}

} // namespace gpuls::fortran
