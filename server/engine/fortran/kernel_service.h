#pragma once

#include "analysis/base/cancellation.h"
#include "analysis/gpu/kernel_progress.h"
#include "server/engine/fortran/kernel_cutter.h"

namespace gpuls {

/// Blocks until the compilers are done or it is cancelled. Thread-safe.
GpuFindings compileFortranKernels(const KernelJobs& jobs, const Cancellation& cancellation,
                                  const KernelProgress& progress = {});

} // namespace gpuls
