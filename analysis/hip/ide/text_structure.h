#pragma once

#include "analysis/base/source_file.h"

// What completion and signature help need to know of a text. Tokens alone show it, so that it holds in unfinished code
// and in skipped branches.
namespace gpuls::hip {

struct OpenCall {
  static constexpr llvm::StringRef chevrons = "<<<";

  /// The name before its parenthesis, or `chevrons`; empty if there is no call.
  llvm::StringRef callee;
  size_t argument = 0;
  /// Empty while the cursor is in it.
  Span firstOperand;
};

/// The innermost one around the offset.
OpenCall callAt(const SourceFile& file, uint32_t offset);

/// The start of the line after the includes that lead the file, outside any `#if` but its guard. A header may need
/// those before it.
uint32_t placeForInclude(const SourceFile& file);

/// The part of a name that is written before the offset.
Span wordBefore(const SourceFile& file, uint32_t offset);

} // namespace gpuls::hip
