#pragma once

#include "analysis/fortran/directives/regions.h"

namespace gpuls::fortran {

struct UsedVariable {
  const Symbol* variable = nullptr;
  /// Its first use.
  Site site;
};

/// The variables that the region's statements take from outside, in order of first use. It leaves out those that are
/// declared within, that only an inquiry such as `size` names, or that are private to an inner region wherever used.
std::vector<UsedVariable> variablesUsedIn(const FileRegions& regions, const Region& region);

} // namespace gpuls::fortran
