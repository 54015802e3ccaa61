#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// Constructs, their branches and regions, without the END line; continued statements, USE and comment blocks, `#if`
/// branches.
std::vector<Fold> folds(const FileView& view);

} // namespace gpuls::fortran
