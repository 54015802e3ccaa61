#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// The direction and bytes of each copy, and the threads of each launch, as far as all instantiations agree on them.
std::vector<InlayHint> sizeHints(const Tree& tree, FileId file);

} // namespace gpuls::hip
