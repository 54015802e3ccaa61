#pragma once

#include <llvm/ADT/StringMap.h>

#include <vector>

namespace clang {
class NamedDecl;
}

namespace gpuls::hip {

/// What the comment on a declaration says, as plain text, without Doxygen's markup.
struct Comment {
  std::vector<std::string> paragraphs;
  /// By name. They are among the paragraphs too.
  llvm::StringMap<std::string> parameters;

  std::string text() const;
};

/// Empty for null.
Comment commentOn(const clang::NamedDecl* declaration);

} // namespace gpuls::hip
