#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/base/file_settings.h"
#include "analysis/base/source_file.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls::fortran {

struct LineLayout {
  SourceForm form = SourceForm::Free;
  std::optional<unsigned> fixedLineLength;
};

struct NamePlace {
  Span span;
  /// Its line cannot be continued there.
  bool isUnbreakable = false;
};

/// The edits that put a new name at some places, given in order. A line that would grow too long is continued; where it
/// cannot be, that is the refusal.
Renaming replaceNames(const SourceFile& file, LineLayout layout, llvm::ArrayRef<NamePlace> places,
                      llvm::StringRef newName);

} // namespace gpuls::fortran
