#pragma once

#include "analysis/hip/parse/tree.h"

namespace clang {
class PPCallbacks;
}

namespace gpuls::hip {

inline bool testsLegacyMacro(llvm::StringRef directive) {
  return directive.contains("__CUDA_ARCH__") || directive.contains("__HIP_PLATFORM_HCC__");
}

/// Logs the includes, the macros, and the chains that `ParseLog` keeps.
std::unique_ptr<clang::PPCallbacks> recordDirectives(ParseLog& log, const Places& places);

} // namespace gpuls::hip
