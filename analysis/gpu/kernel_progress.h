#pragma once

#include "analysis/gpu/gpu_findings.h"

#include <functional>

namespace gpuls {

/// For an editor, which shows figures as they come.
struct KernelProgress {
  /// The kernel around this place goes first.
  Location focus;
  /// Gets each kernel's reports, on any thread. May be null.
  std::function<void(const std::vector<gpu::KernelReport>&)> onKernel;
  /// Gets all that a HIP file has but the verifier's part, when that starts. May be null.
  std::function<void(GpuFindings)> beforeVerdicts;
};

} // namespace gpuls
