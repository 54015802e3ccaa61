#pragma once

#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/sharing.h"

namespace gpuls::fortran {

/// A scalar that a compute region sets, and whose new value has not reached the host when that needs it.
/// The host rules follow the two copies of arrays alone.
struct LostResult {
  enum class Cause : uint8_t {
    /// No clause lists it, so the region has set a copy of its own.
    FirstPrivate,
    /// `clause`, of the compute region, does not copy it back.
    NotCopiedBack,
    /// `clause`, of a data region that is still open, keeps it on the device.
    StillMapped,
  };

  Cause cause = Cause::FirstPrivate;
  const Symbol* variable = nullptr;
  /// Invalid for FirstPrivate.
  Location clause;
  Access write;
  /// None if it is the caller that gets the value.
  std::optional<Site> read;
};

std::vector<LostResult> findLostResults(const FileRegions& regions, const Region& compute);

} // namespace gpuls::fortran
