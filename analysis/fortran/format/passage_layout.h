#pragma once

#include "analysis/fortran/format/habits.h"

namespace gpuls::fortran::format {

/// What becomes of a line, without its trailing `&` and its comment.
struct Row {
  struct Piece {
    uint32_t indent = 0;
    std::string code;

    uint32_t end() const { return indent + code.size(); }
  };
  /// Several if the line is broken. None if it stays as it is.
  std::vector<Piece> pieces;
};

struct PassageStyle {
  uint32_t indent = 0;
  /// How much further a continuation line is indented, unless its author has placed it.
  uint32_t continuation = 0;
  /// The columns that code may take.
  uint32_t columns = 0;
  /// Those that the compiler reads. A line that had tabs may not fit them with blanks.
  uint32_t readColumns = 0;
  bool breaksLines = false;
  bool keepsSpacing = false;
  KeywordCase keywordCase = KeywordCase::Keep;
};

/// A row for each line. Empty if that would push one past the last column.
std::vector<Row> layOutPassage(llvm::ArrayRef<const Line*> lines, const PassageStyle& style);

} // namespace gpuls::fortran::format
