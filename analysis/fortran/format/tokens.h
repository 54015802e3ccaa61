#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace gpuls::fortran::format {

struct Token {
  enum class Kind : uint8_t { Word, Number, Text, Dotted, Symbol };

  Kind kind = Kind::Symbol;
  llvm::StringRef text;
  /// The blanks between it and the token before it on its line.
  llvm::StringRef gap;
  /// Where it stood. In fixed form, 0 is the first column of the statement field.
  uint32_t column = 0;

  // Known once its statement is parsed.
  bool isKeyword = false;
  /// How many brackets are open around it.
  uint16_t depth = 0;
  /// Whether a blank belongs ahead of it.
  bool wantsGap = false;

  uint32_t end() const { return column + text.size(); }
  bool is(llvm::StringRef symbol) const { return kind == Kind::Symbol && text == symbol; }
};

/// The token that starts `rest`, which is not blank. A character constant that is not closed takes all of it.
Token tokenAt(llvm::StringRef rest);

} // namespace gpuls::fortran::format
