#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

struct KeyedLaunch {
  std::string kernelKey;
  gpu::Launch launch;
  std::vector<TextEdit> roundUp;
  Location boundArgument;
  /// For a kernel that is only declared here.
  gpu::Kernel declared;
};

/// All that is wanted of a tree, in a form that outlives it.
struct PassFindings {
  Pass pass;
  /// False for an NVIDIA target whose headers and code this Clang does not get through.
  bool trusted = true;
  std::vector<Diagnostic> diagnostics;
  std::vector<KeyedLaunch> launches;
  std::map<std::string, backend::HipKernel> kernels;
  std::set<std::string> missingHeaders;
  std::set<std::string> includedNames;
  backend::CFunctions cFunctions;
};

PassFindings examine(Tree& tree, const backend::HipRequest& request, FileStore& files);

} // namespace gpuls::hip
