#pragma once

#include "analysis/base/file_settings.h"
#include "analysis/base/source_file.h"

namespace gpuls::fortran {

/// The columns of fixed form ahead of the statement: five for the label, one for the continuation mark.
constexpr uint32_t fixedMargin = 6;
constexpr uint32_t cardLineLength = 72;
/// The longest line of free form before Fortran 2023.
constexpr uint32_t freeLineLength = 132;
constexpr uint32_t unlimitedLineLength = UINT32_MAX;

/// Whether this character in column 1 makes a comment of the line. `D` marks a line for debugging.
constexpr bool opensFixedComment(char c) {
  return c == 'c' || c == 'C' || c == '*' || c == '!' || c == 'd' || c == 'D';
}

/// Up to a `!` outside character constants, and without the blanks ahead of it.
llvm::StringRef codeBeforeComment(llvm::StringRef code);

/// The fields of a line of fixed form that is no comment.
struct FixedFields {
  llvm::StringRef label;
  bool continues = false;
  /// Where column 7 is.
  size_t codeBegin = 0;
};

/// The first `skipped` columns hold a sentinel, and count as blank.
FixedFields splitFixedLine(llvm::StringRef line, size_t skipped = 0);

/// The form that the extension suggests, unless the content or a `!dir$ free` shows otherwise.
SourceForm detectForm(const SourceFile& file);

/// `cardLineLength` if what stands past that column looks like sequence numbers, else `unlimitedLineLength`.
uint32_t detectFixedLineLength(const SourceFile& file);

/// One of VAX Fortran's directives for the printed listing, which nvfortran passes over.
bool controlsListing(llvm::StringRef line);

} // namespace gpuls::fortran
