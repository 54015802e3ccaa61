#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

/// A variable of which each iteration of a DO CONCURRENT has its own.
struct IterationLocal {
  const Symbol* variable = nullptr;
  /// LOCAL_INIT lists it, so it starts with the value that it has outside.
  bool isInitialised = false;
};

/// Null if the concurrent loop has none.
const Value* maskOf(const ParsedFile& file, const Action& loop);
/// Those that its LOCAL and LOCAL_INIT list. None for any other statement.
llvm::SmallVector<IterationLocal> localsOf(const ParsedFile& file, const Action& loop);

} // namespace gpuls::fortran
