#pragma once

#include "analysis/base/cancellation.h"
#include "analysis/gpu/gpu_findings.h"
#include "server/engine/fortran/workspaces.h"

namespace gpuls {

/// A file's kernels, cut out with all that they need: compiling them needs no workspace.
struct KernelJobs;

/// For an editor, which shows figures as they come.
struct KernelProgress {
  /// The kernel around this place goes first.
  Location focus;
  /// Gets each kernel's reports, on any thread. May be null.
  std::function<void(const std::vector<gpu::KernelReport>&)> onKernel;
  /// Gets all that a HIP file has but the verifier's part, when that starts. May be null.
  std::function<void(GpuFindings)> beforeVerdicts;
};

/// Cuts a file's kernels out one at a time, so that an editor can answer messages in between. Each call is a query on
/// the workspace, which must not change from the first to the last.
class KernelCutter {
public:
  /// `findings` are those of analysis, which the back end does not repeat.
  KernelCutter(Workspaces::Entry& project, const fortran::FileAnalysisPtr& analysis,
               const std::vector<Diagnostic>& findings, bool withOffloadedLoops);
  ~KernelCutter();

  /// False if no kernel was left.
  bool cutNext();
  /// Cuts out those that are left. Null if there is nothing to do.
  std::shared_ptr<const KernelJobs> finish();

private:
  class JobBuilder;

  /// Null if the file can have neither kernels nor constant data.
  std::unique_ptr<JobBuilder> builder_;
};

/// Compiles CUDA Fortran kernels. Thread-safe.
class FortranKernelService {
public:
  /// Slow: blocks until the compilers are done or it is cancelled.
  static GpuFindings compile(const KernelJobs& jobs, const Cancellation& cancellation,
                             const KernelProgress& progress = {});
};

} // namespace gpuls
