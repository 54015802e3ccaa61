#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

/// It stands in a WHERE or a FORALL, and so may assign only some elements.
inline bool isMasked(const Action& action) {
  return action.parent && (action.parent->kind == StatementKind::Where || action.parent->kind == StatementKind::Forall);
}

} // namespace gpuls::fortran
