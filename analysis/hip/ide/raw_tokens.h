#pragma once

#include "analysis/base/location.h"

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace gpuls::hip {

namespace tok = clang::tok;

struct RawToken {
  tok::TokenKind kind;
  Span span;
  bool startsLine;
};

/// With comments and directives, of all branches. The text must end in a null character, as a file's does.
std::vector<RawToken> rawTokensOf(llvm::StringRef text);

} // namespace gpuls::hip
