#pragma once

#include "analysis/base/byte_set.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {

/// Old files have form feeds between pages and a Ctrl-Z at the end.
inline constexpr ByteSet sourceBlanks(" \t\f\v\x1A");
inline constexpr ByteSet wordCharacters("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

constexpr bool isSourceBlank(char c) { return sourceBlanks.contains(c); }
constexpr bool isQuoteMark(char c) { return c == '\'' || c == '"'; }

/// A word is what the preprocessor takes for a name or a number.
constexpr bool isWordCharacter(char c) { return wordCharacters.contains(c); }

/// In any case. `letters` are in lower case. Unlike LLVM's test, it takes no call.
inline bool startsWithLetters(llvm::StringRef text, llvm::StringRef letters) {
  constexpr char lowerCaseBit = 0x20;
  return text.size() >= letters.size() && std::equal(letters.begin(), letters.end(), text.begin(),
                                                     [](char letter, char c) { return (c | lowerCaseBit) == letter; });
}

inline size_t skipBlanks(llvm::StringRef text, size_t at = 0) {
  while (at < text.size() && isSourceBlank(text[at]))
    ++at;
  return at;
}

inline size_t skipWord(llvm::StringRef text, size_t at) {
  while (at < text.size() && isWordCharacter(text[at]))
    ++at;
  return at;
}

inline llvm::StringRef wordAt(llvm::StringRef text, size_t at) { return text.slice(at, skipWord(text, at)); }

/// Past the next `quote` from `at` on, or the end of the text.
inline size_t skipPastQuote(llvm::StringRef text, size_t at, char quote) {
  const size_t close = text.find(quote, at);
  return close == llvm::StringRef::npos ? text.size() : close + 1;
}

/// Past the character constant that opens at `at`, or else past one character.
inline size_t skipConstantOrCharacter(llvm::StringRef text, size_t at) {
  return isQuoteMark(text[at]) ? skipPastQuote(text, at + 1, text[at]) : at + 1;
}

inline size_t sizeWithoutTrailingBlanks(llvm::StringRef text) {
  size_t size = text.size();
  while (size > 0 && isSourceBlank(text[size - 1]))
    --size;
  return size;
}

inline llvm::StringRef trimBlanks(llvm::StringRef text) {
  return text.slice(skipBlanks(text), sizeWithoutTrailingBlanks(text));
}

/// The `)` that matches the `(` at `open`, or npos.
inline size_t findClosingParenthesis(llvm::StringRef text, size_t open) {
  size_t depth = 0;
  for (size_t at = open; at < text.size(); at = skipConstantOrCharacter(text, at)) {
    if (text[at] == '(')
      ++depth;
    else if (text[at] == ')' && --depth == 0)
      return at;
  }
  return llvm::StringRef::npos;
}

} // namespace gpuls::fortran
