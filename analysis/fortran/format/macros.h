#pragma once

// What the preprocessor may make of a name. A blank in a macro's argument can end up in a token or a constant.

#include "analysis/fortran/format/outline.h"
#include "analysis/fortran/source/logical_source.h"

namespace gpuls::fortran::format {

/// Those of the settings, of the headers that were read, and of any branch of the file itself.
llvm::StringSet<> macroNamesIn(const LogicalSource& source, llvm::ArrayRef<Line> lines, const FileSettings& settings);

/// Whether a header is missing, or is included only by an inactive branch. It may define any macro.
bool hasUnreadHeader(const LogicalSource& source, llvm::ArrayRef<Line> lines, FileId file);

/// `real` must not become the macro `REAL`, nor the other way round.
void keepCaseOfMacros(std::vector<Line>& lines, const llvm::StringSet<>& macros);

/// Takes each name in capitals that a bracket follows for a macro.
void keepSpacingOfLikelyMacros(llvm::ArrayRef<Line> lines, Outline& outline);

} // namespace gpuls::fortran::format
