#pragma once

#include "analysis/base/file_settings.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {

/// Whether a data clause is sure to give the variable a second copy. Under managed memory, only data of a constant size
/// gets one, and a dummy may stand for an allocated array.
inline bool hasTwoCopies(const Symbol& variable, MemoryMode mode) {
  return isHostOnly(variable.memory) && mode != MemoryMode::Unified &&
         (mode == MemoryMode::Separate ||
          (!variable.isAllocatableOrPointer() && !variable.isDummy && byteSize(variable)));
}

} // namespace gpuls::fortran
