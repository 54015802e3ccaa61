#pragma once

#include "analysis/fortran/source/statement_builder.h"

namespace gpuls::fortran {

/// Reads all lines as free form.
void readFreeForm(Preprocessor& preprocessor, StatementBuilder& builder, LineFilter isNeeded);

} // namespace gpuls::fortran
