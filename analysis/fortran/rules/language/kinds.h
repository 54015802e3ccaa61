#pragma once

#include "analysis/fortran/sema/type.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace gpuls::fortran {

/// The kinds that some compiler has.
inline bool isKind(int64_t kind, TypeCategory category) {
  if (category == TypeCategory::Real || category == TypeCategory::Complex)
    return llvm::is_contained<int64_t>({2, 3, 4, 8, 10, 16}, kind);
  return kind > 0 && llvm::isPowerOf2_64(kind) && kind <= (category == TypeCategory::Character ? 4 : 16);
}

} // namespace gpuls::fortran
