#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// The names of parameters and of a launch's parts, deduced types, and the sizes of copies and launches. In order.
std::vector<InlayHint> inlayHints(llvm::ArrayRef<const Tree*> trees, FileId file);

} // namespace gpuls::hip
