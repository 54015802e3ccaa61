#pragma once

#include "analysis/fortran/ide/file_view.h"

#include <llvm/ADT/BitmaskEnum.h>

namespace gpuls::fortran {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// Sorts of statement, by where in a file they can stand.
enum class Statements : uint8_t {
  None = 0,
  /// A module or a main program.
  Unit = 1,
  Procedure = 2,
  Kernel = 4,
  Declaration = 8,
  Construct = 16,
  /// An executable statement that an IF can guard.
  Action = 32,
  LLVM_MARK_AS_BITMASK_ENUM(Action),
};

/// Those that can start at an offset, whatever half-typed word stands there.
Statements statementsAllowedAt(const FileView& view, uint32_t offset);

} // namespace gpuls::fortran
