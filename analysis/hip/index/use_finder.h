#pragma once

#include "analysis/hip/index/use_recorder.h"

namespace gpuls::hip {

/// Records each use of a declaration in the user's files of a tree.
void findUses(const Tree& tree, UseRecorder& recorder);

} // namespace gpuls::hip
