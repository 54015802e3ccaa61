#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

bool isCountedLoop(const Action& action);
/// How many loops of a nest, from the outermost on, can run their trips side by side with the same result. At most 3.
size_t parallelDepthOf(const FileAnalysis& analysis, const Action& outermost);

} // namespace gpuls::fortran
