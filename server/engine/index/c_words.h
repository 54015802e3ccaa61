#pragma once

#include "analysis/base/location.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

// What the text of C or C++ says by itself, in all branches of its conditionals.
namespace gpuls::indexing {

/// A place where a name is written.
struct Word {
  enum class Kind : uint8_t {
    Plain,
    /// After `.` or `->`.
    Member,
    /// After `::`.
    Qualified,
    /// A `#define` gives it, or an `#if` tests it.
    Macro,
    /// In a clause of a pragma, where it may be a keyword.
    Clause,
    /// It is all of a string.
    Literal,
  };

  Span span;
  Kind kind = Kind::Plain;
  /// The token ahead of `::`.
  llvm::StringRef qualifier;
  /// The macro in whose body it stands, if any.
  llvm::StringRef macro;
  bool isBeforeParenthesis = false;
  /// It stands under `#if 0`.
  bool isDisabled = false;
};

/// Comments, a macro's parameters and the pieces that it pastes are left out.
std::vector<Word> findWords(llvm::StringRef text, llvm::StringRef name);
/// Quicker, since it takes comments and strings for code too.
bool hasWord(llvm::StringRef text, llvm::StringRef name);
bool definesMain(llvm::StringRef text);

struct Include {
  llvm::StringRef name;
  bool isQuoted = false;
};
std::vector<Include> findIncludes(llvm::StringRef text);

bool isNameCharacter(char c);

} // namespace gpuls::indexing
