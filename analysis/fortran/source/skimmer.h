#pragma once

#include "analysis/fortran/source/macro_table.h"

namespace gpuls::fortran {

/// Whether a statement may be the header of a module, a procedure, an ENTRY, a BLOCK DATA or an interface block.
bool mayBeHeader(llvm::StringRef statement);

/// Passes over the statements of free form that are plainly no headers, without joining their lines.
class Skimmer {
public:
  explicit Skimmer(const MacroTable& macros) : macros_(macros) {}

  /// The size of the comments and whole statements at the start of `text` that need no reading. They hold no header,
  /// INCLUDE line, sentinel, macro or directive of the preprocessor.
  size_t bytesToSkip(llvm::StringRef text);

private:
  const MacroTable& macros_;
  ByteFinder notable_{""};
  /// Of the macros that `notable_` was made for.
  std::optional<uint32_t> version_;
};

} // namespace gpuls::fortran
