#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// What any of the passes finds declared in the file.
std::vector<NamedItem> outline(llvm::ArrayRef<const Tree*> trees, FileId file);

} // namespace gpuls::hip
