#pragma once

#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// A launch with an unknown argument instantiates no kernel. This does, for each that gives all template arguments.
void instantiateKernelsOfBrokenLaunches(Tree& tree);

} // namespace gpuls::hip
