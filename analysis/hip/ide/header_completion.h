#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/view.h"

namespace gpuls::hip {

/// What is typed of the name in an `#include`, with its opening quote or bracket. Empty anywhere else.
llvm::StringRef headerNameBefore(const SourceFile& file, uint32_t offset);

/// The headers and folders that can follow there.
Completions completeHeaderName(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus,
                               uint32_t offset);

} // namespace gpuls::hip
