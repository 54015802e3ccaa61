#pragma once

#include "analysis/fortran/directives/accesses.h"

namespace gpuls::fortran {

/// Two parallel loops follow each other with no barrier between them, and an iteration of the second touches an element
/// that another iteration of the first does. One of the two writes it.
struct EarlyStart {
  const Region* first = nullptr;
  Access inFirst;
  Access inSecond;
};

/// At most one for each array. Compilers give the same iteration of two like loops to the same thread, and programs
/// rely on that, so only subscripts that are shifted against each other count.
std::vector<EarlyStart> findEarlyStarts(const FileRegions& regions, const Region& second);

} // namespace gpuls::fortran
