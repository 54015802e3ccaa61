#pragma once

#include "analysis/hip/rules/rules.h"

namespace gpuls::hip {

/// The kernels of a device pass, by `kernelKey`. If the request asks for code, each gets its bitcode or the reason
/// why it has none. Errors of the code generator go to the context's findings.
std::map<std::string, backend::HipKernel> prepareKernels(Tree& tree, RuleContext& context, FileStore& files);

/// An error in HIP's wrappers for the CUDA runtime, many of which no longer compile. No kernel uses them.
bool isInNvidiaWrappers(const ClangMessage& message);

} // namespace gpuls::hip
