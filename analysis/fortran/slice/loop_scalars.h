#pragma once

#include "analysis/fortran/sema/file_analysis.h"

#include <llvm/ADT/MapVector.h>

namespace gpuls::fortran::slicing {

/// What the body of a parallel loop does with a variable as a whole.
struct ScalarUse {
  /// The loop sets it before it reads it, so each thread has its own.
  bool isPrivate = false;
  /// A private array starts with the values that it has outside.
  bool keepsValue = false;
  bool isRead = false;
  bool isSet = false;
  bool isIndex = false;
  /// `+`, `*`, `max`, `min`, `iand`, `ior`, `ieor`, `.and.`, `.or.`, `.eqv.` or `.neqv.`; empty if it is not reduced.
  llvm::StringRef reduction;
};

using ScalarUses = llvm::MapVector<const Symbol*, ScalarUse>;

/// For a `!$cuf` directive or a loop. Finds the reductions that a directive lists, and those left to the compiler.
ScalarUses classifyScalars(const ParsedFile& file, const Action& loop);
/// From the operator of a clause. Empty if it is no reduction.
llvm::StringRef reductionNamed(llvm::StringRef name);

} // namespace gpuls::fortran::slicing
