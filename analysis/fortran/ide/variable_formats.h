#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// Each `n` of a `<n>i4` in a FORMAT, or in the character constant that an I/O statement has for its format. The parser
/// reads neither. The spans are in the statement's text.
llvm::SmallVector<Span> variableFormatExpressions(const Statement& statement, const SourceStatement& source);

} // namespace gpuls::fortran
