#pragma once

#include "analysis/fortran/directives/regions.h"

// What a variable is within a region, by its clauses and by each standard's defaults.
namespace gpuls::fortran {

enum class DataRole : uint8_t {
  /// Also where no region decides, as for a dummy in an orphaned loop.
  Unknown,
  Private,
  FirstPrivate,
  /// Also `linear`.
  LastPrivate,
  Reduced,
  ThreadPrivate,
  /// Among the threads of an OpenMP team.
  Shared,
  /// It must be on the device already.
  Present,
  // Each of these four does nothing if the data is present.
  Copied,
  CopiedIn,
  CopiedOut,
  Created,
  /// `deviceptr`, `is_device_ptr`, `has_device_addr`
  DevicePointer,
  /// `use_device` and its kin: in host code, the name stands for the device's copy.
  DeviceAddress,
  /// CUDA Fortran's device, constant or managed data, which needs no clause.
  DeviceData,
};

/// Whether each thread, gang or task has a copy of its own.
inline bool isOwnCopy(DataRole role) { return role >= DataRole::Private && role <= DataRole::ThreadPrivate; }

enum class RoleCause : uint8_t {
  None,
  /// `clause` lists it; that may be on a data region around the compute region.
  Clause,
  /// `clause` is a `default` or a `defaultmap`.
  DefaultClause,
  /// `clause` is `default(none)` or `defaultmap(none)`, and nothing lists the variable. The role is Unknown.
  Unlisted,
  /// The standard's rule for what no clause lists.
  Implicit,
  LoopIndex,
  /// A BLOCK within the region declares it, or the procedure that holds an orphaned directive.
  Local,
  /// `declare`, `declare target` or `threadprivate`, at `place`.
  Declaration,
  /// Its CUDA attribute.
  Attribute,
};

struct Sharing {
  DataRole role = DataRole::Unknown;
  RoleCause cause = RoleCause::None;
  /// The one that decides: the region that was asked about, or one around it. May be null.
  const Region* region = nullptr;
  const RegionClause* clause = nullptr;
  /// Of the clause or the declarative directive, if there is one.
  Location place;
};

/// All calls of a procedure have the same copy.
bool isStatic(const Symbol& variable);
/// A scalar as both standards use the word.
bool isPlainScalar(const Symbol& variable);

/// What the clause makes of the variables that it lists. Unknown for one such as `update`'s `device`.
DataRole roleGivenBy(const OffloadClause& clause, Dialect dialect);

/// What the variable is for the statements directly in the region. Under a combined `target` construct that is what the
/// threads see, unless they share it: then it is what `mappingOf` gives.
Sharing sharingOf(const FileRegions& regions, const Region& region, const Symbol& variable);
/// How the variable gets into a compute region, whatever the loops and teams within make of it.
Sharing mappingOf(const FileRegions& regions, const Region& compute, const Symbol& variable);
/// For OpenMP: as `sharingOf`, but Shared wherever the threads or teams have one copy between them.
Sharing sharingAmongThreads(const FileRegions& regions, const Region& region, const Symbol& variable);

/// It belongs to a BLOCK or another construct within the region.
bool isDeclaredIn(const Region& region, const Symbol& variable);

} // namespace gpuls::fortran
