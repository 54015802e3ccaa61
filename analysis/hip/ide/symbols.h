#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// What the passes of one file know of a name, taken together.
backend::HipSymbol findSymbol(llvm::ArrayRef<const Tree*> trees, const backend::HipSymbolQuery& query,
                              FileStore& files);

} // namespace gpuls::hip
