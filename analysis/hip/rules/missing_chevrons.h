#pragma once

#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// If it is Clang's finding that a kernel is called like a function, adds the fix that makes the call a launch.
void offerChevrons(Diagnostic& finding, const Program& program);

} // namespace gpuls::hip
