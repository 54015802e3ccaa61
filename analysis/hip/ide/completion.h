#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/view.h"

namespace gpuls::hip {

/// What may be written at an offset in the file in focus, less what that side of the program cannot use.
Completions complete(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus, uint32_t offset);

} // namespace gpuls::hip
