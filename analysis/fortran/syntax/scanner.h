#pragma once

#include "analysis/fortran/syntax/name.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>
#include <string>

namespace gpuls::fortran {

/// A cursor over one statement's text. There is no token list, because in fixed form only the grammar knows
/// where a keyword ends. The cursor never rests on a blank. After a failure it is at the end, so parsing unwinds.
class Scanner {
public:
  struct Failure {
    Span span;
    std::string message;
  };
  struct Mark {
    uint32_t position;
    uint32_t previousEnd;
  };

  Scanner(llvm::StringRef text, bool fixedForm) : text_(text), fixedForm_(fixedForm) { advance(0); }

  llvm::StringRef text() const { return text_; }
  bool fixedForm() const { return fixedForm_; }
  uint32_t position() const { return position_; }
  /// From `begin` to the end of what was last read.
  Span spanFrom(uint32_t begin) const { return {begin, std::max(begin, previousEnd_)}; }
  bool atEnd() const { return position_ >= text_.size(); }

  /// In lower case; zero past the end.
  char charAt(uint32_t offset) const { return offset < text_.size() ? llvm::toLower(text_[offset]) : '\0'; }
  char peek() const { return charAt(position_); }
  bool at(llvm::StringRef symbols) const { return text_.substr(position_).starts_with(symbols); }
  bool atName() const { return isNameStart(peek()); }
  bool atDigit() const { return llvm::isDigit(peek()); }
  /// At `name =`, but not `name ==` or `name =>`.
  bool atKeywordArgument() const;

  void advance(uint32_t length) {
    previousEnd_ = position_ + length;
    position_ = skipBlanks(previousEnd_);
  }
  void skipRest() { advance(text_.size() - position_); }
  bool accept(char symbol) {
    if (peek() != symbol)
      return false;
    advance(1);
    return true;
  }
  bool accept(llvm::StringRef symbols);
  void expect(char symbol);
  /// A blank in `words` is optional. In free form, no name character may follow.
  bool keyword(llvm::StringRef words, bool numberMayFollow = false) {
    return peek() == words.front() && wholeKeyword(words, numberMayFollow);
  }
  /// The keyword, if `next` follows it. `next` is not read.
  bool keywordBefore(llvm::StringRef words, char next);
  Ident name();
  Ident optionalName() { return atName() ? name() : Ident(); }
  uint32_t digits();

  // Look-ahead: each gives the offset of the next non-blank after what it skips.
  uint32_t skipBlanks(uint32_t offset) const {
    while (offset < text_.size() && text_[offset] == ' ')
      ++offset;
    return offset;
  }
  uint32_t skipName(uint32_t offset) const { return skipBlanks(endOfName(offset)); }
  /// One character, or a whole character constant or bracketed group.
  uint32_t skipGroup(uint32_t offset) const;
  /// The first of `symbols`, closing bracket or end that is outside any group.
  uint32_t findUngrouped(uint32_t offset, llvm::StringRef symbols) const;

  Mark mark() const { return {position_, previousEnd_}; }
  /// Also forgets a failure.
  void reset(Mark mark);
  /// Only the first failure counts.
  void fail(Span span, std::string message);
  void failExpecting(llvm::StringRef expected);
  const std::optional<Failure>& failure() const { return failure_; }

private:
  bool wholeKeyword(llvm::StringRef words, bool numberMayFollow);
  uint32_t endOfName(uint32_t offset) const;

  llvm::StringRef text_;
  bool fixedForm_;
  uint32_t position_ = 0;
  uint32_t previousEnd_ = 0;
  std::optional<Failure> failure_;
};

} // namespace gpuls::fortran
