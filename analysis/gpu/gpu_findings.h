#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/gpu/kernel_report.h"

namespace gpuls {

/// What the compilers say of one file.
struct GpuFindings {
  std::vector<Diagnostic> diagnostics;
  std::vector<gpu::KernelReport> kernels;
  /// One sentence for each tool that is missing, saying how to get it. The same for every file that needs it.
  std::vector<std::string> missingTools;
};

} // namespace gpuls
