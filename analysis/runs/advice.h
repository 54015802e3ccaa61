#pragma once

#include "analysis/runs/conclusion.h"

namespace gpuls::runs {

/// The few notes on what one kernel wastes, the worst first, each with the fix whose gain a second run shows.
std::vector<Diagnostic> advise(llvm::ArrayRef<Judged> runs, Repairs& repairs, llvm::ArrayRef<Diagnostic> earlier);

} // namespace gpuls::runs
