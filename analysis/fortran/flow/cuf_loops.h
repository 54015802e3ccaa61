#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

/// The loops that a `!$cuf` directive spreads over threads, outermost first, as far as the nest has them.
llvm::SmallVector<const Action*, 3> mappedLoops(const Action& directive);
/// Whether the statement is a branch that leaves one of them.
bool leavesMappedLoop(const ParsedFile& file, const Action& branch);
/// As `Action::space`, except that the host works out the bounds of mapped loops, where device data may stand too.
Space spaceOf(const Action& action);

} // namespace gpuls::fortran
