#pragma once

#include "analysis/backend/c_function.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// Unless the build's macros are known, a type that they choose has no size.
backend::CFunctions findCFunctions(const Tree& tree, bool knowsMacros);

} // namespace gpuls::hip
