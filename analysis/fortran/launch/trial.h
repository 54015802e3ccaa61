#pragma once

#include "analysis/fortran/launch/changes.h"
#include "analysis/runs/subject.h"

namespace gpuls::fortran {

/// A kernel or a parallel loop that is ready to be verified. It points into the analyses of its `BodyFinder`.
struct Trial {
  KernelSite site;
  /// Marked. If it has an obstacle, nothing else here counts.
  Slice slice;
  /// Its question lacks the targets.
  runs::Subject subject;
  /// By launch, those that are written as calls.
  std::vector<launching::CallSite> launches;
};

/// Makes the trials of one file's kernels, which have much of their host code in common.
class TrialMaker {
public:
  explicit TrialMaker(BodyFinder& bodies) : bodies_(bodies), code_(bodies), changes_(code_) {}

  Trial make(const KernelSite& site, const gpu::Kernel& kernel);

private:
  void addLaunches(Trial& trial);

  BodyFinder& bodies_;
  launching::HostCode code_;
  launching::ChangeFinder changes_;
};

} // namespace gpuls::fortran
