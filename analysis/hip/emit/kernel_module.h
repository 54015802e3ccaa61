#pragma once

#include "analysis/backend/hip_messages.h"

namespace llvm {
class Module;
}

namespace gpuls::hip {

/// Sets `bitcode` and `sourceLines` for the kernel's `symbol`: a module of that kernel and what it uses, whose bytes
/// do not change with the rest of the file.
void cutOutKernel(const llvm::Module& file, backend::HipKernel& kernel);

} // namespace gpuls::hip
