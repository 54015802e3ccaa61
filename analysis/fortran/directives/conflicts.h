#pragma once

#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/sharing.h"

namespace gpuls::fortran {

/// A way in which the iterations of a parallel loop, or the threads of a parallel region, get in each other's way.
struct Conflict {
  enum class Kind : uint8_t {
    /// Each writes the variable at `access` and then reads it at `other`.
    Temporary,
    /// All accumulate into it, and do nothing else with it.
    Accumulation,
    /// As Accumulation, but with another operator than the reduction clause has.
    OtherOperator,
    /// `other` reads what an earlier iteration has left at `access`.
    Carried,
    /// All write the same place.
    Overwritten,
    /// `other` touches the element that `access` writes `distance` iterations earlier; zero for a bound of the loop.
    Dependence,
    /// It is private, and `access` reads it before anything has written it.
    Unset,
  };

  Kind kind = Kind::Temporary;
  const Symbol* variable = nullptr;
  Sharing sharing;
  Access access;
  Access other;
  /// The loop whose iterations differ; null for threads.
  const Action* loop = nullptr;
  int64_t distance = 0;
  /// Of a Temporary: the iterations also read a part of it that none writes.
  bool needsFirstValue = false;
  /// Of a Temporary: the next statement after the region that names it reads it.
  bool needsLastValue = false;
};

/// At most one for each variable. None unless the program declares the region parallel, and it is beyond doubt.
std::vector<Conflict> findConflicts(const FileRegions& regions, const Region& region);

} // namespace gpuls::fortran
