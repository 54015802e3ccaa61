#pragma once

#include "analysis/base/code_style.h"
#include "analysis/fortran/format/outline.h"

namespace gpuls::fortran::format {

struct Page {
  SourceForm form = SourceForm::Free;
  /// The last column that fixed form reads.
  uint32_t fixedColumns = 0;
  llvm::StringRef lineEnd;
  /// A blank line that is indented, since the user is about to type there.
  size_t cursorLine = SIZE_MAX;
  /// If not, no line is broken and no keyword changes its case, since either could damage a macro.
  bool knowsMacros = true;
};

/// The new text of each line, without its line end.
std::vector<std::string> layOutFile(llvm::ArrayRef<Line> lines, const Outline& outline, const CodeStyle& style,
                                    const Page& page);

} // namespace gpuls::fortran::format
