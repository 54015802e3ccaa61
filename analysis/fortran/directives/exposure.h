#pragma once

#include "analysis/fortran/directives/sharing.h"

// Which regions run side by side, and who then has the same copy of a variable.
namespace gpuls::fortran {

enum class Exposure : uint8_t {
  /// Each has a copy of its own, or that may be so.
  None,
  /// The loop's own clause gives each a copy.
  OwnClause,
  /// A scalar of OpenACC or of a `simd` loop. Compilers give each iteration a copy if it writes that first, and infer
  /// nothing else for sure.
  Scalar,
  /// A dummy in an orphaned loop. Only the iterations of one thread are sure to share it.
  Elements,
  Shared,
};

/// It is a loop that the program declares parallel, or a region that each thread of an OpenMP team runs.
bool runsSideBySide(const Region& region);
/// An OpenMP loop that one thread runs in vector lanes.
bool isOnlySimd(const Region& region);
Sharing sharingInLoop(const FileRegions& regions, const Region& region, const Symbol& variable);
Exposure exposureOf(const Region& region, const Symbol& variable, const Sharing& sharing);
/// Whether a statement in the region is kept apart from other threads, or runs somewhere else than the region does.
bool isSheltered(const FileRegions& regions, const Region& region, const Action& action);

} // namespace gpuls::fortran
