#pragma once

#include "analysis/gpu/kernel.h"
#include "analysis/hip/facts/program.h"

// Kernels and launches in the terms that both languages share.
namespace gpuls::hip {

struct LaunchSite {
  /// Null for a launch through a pointer.
  const FunctionDecl* kernel = nullptr;
  gpu::Launch launch;
  /// For a grid that is empty because a division rounds down.
  std::vector<TextEdit> roundUp;
  /// Where the launch gives the template argument that is the kernel's launch bound.
  Location boundArgument;
};

std::vector<LaunchSite> findLaunches(Program& program);

gpu::Kernel describeKernel(const FunctionDecl& kernel, Program& program);

/// The same for a kernel in every pass, and different for each overload and instantiation.
std::string kernelKey(const FunctionDecl& kernel, const Program& program);

} // namespace gpuls::hip
