#pragma once

#include "analysis/fortran/source/statement_builder.h"

namespace gpuls::fortran {

/// Reads the lines as free form.
void readFreeForm(Preprocessor& preprocessor, StatementBuilder& builder, Reading reading);

} // namespace gpuls::fortran
