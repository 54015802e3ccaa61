#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// Ever larger pieces of syntax around the offset, each within the next.
std::vector<Span> selectionsAt(const FileView& view, uint32_t offset);

} // namespace gpuls::fortran
