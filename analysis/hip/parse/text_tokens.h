#pragma once

#include "analysis/hip/parse/tree.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::hip {

/// The names and punctuators in code that Clang may have skipped, and in the macros that it uses. Comments, literals
/// and directives are left out.
llvm::StringSet<> tokensOf(const std::string& code, const Tree& tree);

/// Empty unless it is a file of the user's that the pass has read.
llvm::StringRef textOfFile(FileId file, const Tree& tree);

struct WrittenName {
  llvm::StringRef name;
  uint32_t offset;
};
/// Each identifier as it stands, in order. The names point into `code`.
std::vector<WrittenName> namesWrittenIn(const std::string& code, const Tree& tree);

} // namespace gpuls::hip
