#pragma once

#include "analysis/gpu/target.h"

namespace gpuls::gpu {

/// The canonical names that a compiler's name for its targets stands for: several for `ccall` and `ccall-major`, and
/// this machine's for `ccnative` (NVIDIA) and `native` (AMD). What is not known comes back as an unknown name.
std::vector<std::string> expandTargetName(llvm::StringRef name);

/// The architectures of the vendor's GPUs, from the files of its driver below `root`. It runs no program, and leaves
/// out an NVIDIA product that is not in the table.
std::vector<std::string> installedTargets(Vendor vendor, llvm::StringRef root = "");

} // namespace gpuls::gpu
