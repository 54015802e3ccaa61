#pragma once

#include "analysis/fortran/flow/known_values.h"

namespace gpuls::fortran {

/// Whether known values keep a statement of the body from running.
bool isRuledOut(const Action& action, const Body& body, const Definitions& definitions);

} // namespace gpuls::fortran
