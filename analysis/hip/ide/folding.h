#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/base/source_file.h"

namespace gpuls::hip {

/// From the tokens alone, so also in unfinished code and in skipped branches.
std::vector<Fold> folds(const SourceFile& file);

} // namespace gpuls::hip
