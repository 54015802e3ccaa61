#pragma once

#include "analysis/base/diagnostic.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuls::runs {

/// One mistake shows at each reference of its statement: `a(i) = a(i) + b(i)` overruns three times.
bool tellTheSame(const Diagnostic& first, const Diagnostic& second);

/// An earlier finding tells the same, as of another kernel that calls the same procedure, or has traced it to the
/// launch.
bool addsNothing(const Diagnostic& finding, llvm::ArrayRef<Diagnostic> earlier);

} // namespace gpuls::runs
