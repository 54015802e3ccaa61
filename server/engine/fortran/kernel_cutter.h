#pragma once

#include "server/engine/fortran/workspaces.h"

namespace gpuls {

/// A file's kernels, cut out with all that they need: compiling them needs no workspace.
struct KernelJobs;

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

} // namespace gpuls
