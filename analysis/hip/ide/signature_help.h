#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/view.h"

namespace gpuls::hip {

/// The overloads that fit the call around an offset in the file in focus, or the operands of a launch.
SignatureHelp signatureHelp(ViewSearch tryViews, const backend::HipRequest& request, const SourceFile& focus,
                            uint32_t offset);

} // namespace gpuls::hip
