#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// Where Clang sees the files of `support/`.
constexpr llvm::StringLiteral supportFolder = "/<gpuls>/hip/";

/// The driver's command line for one pass. It is only ever turned into settings, never run.
std::vector<std::string> clangCommand(const backend::HipRequest& request, Pass pass);

} // namespace gpuls::hip
