#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// Where the kernel and what it calls use a device function or variable that the file only declares.
std::vector<backend::UndefinedUse> undefinedUses(const FunctionDecl& kernel, Program& program);

} // namespace gpuls::hip
