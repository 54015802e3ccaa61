#pragma once

#include "analysis/fortran/slice/slice.h"

namespace gpuls::fortran {

/// How grave an error of flang's on a slice is for the user's statement that the line came from. Empty unless the
/// fault is surely in that statement: flang also refuses what nvfortran allows, what is never run, and what a slice
/// has got wrong.
std::optional<Severity> blameOnSource(llvm::StringRef message, const StatementRange& origin);

} // namespace gpuls::fortran
