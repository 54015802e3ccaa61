#pragma once

#include "analysis/host/events.h"

namespace gpuls::host {

/// Whether the procedure itself may allocate or write the global, or hand it to another that may.
bool maySet(const Procedure& procedure, llvm::StringRef key);

} // namespace gpuls::host
