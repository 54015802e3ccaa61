#pragma once

#include "analysis/backend/hip_messages.h"

namespace clang {
class NamedDecl;
}

namespace gpuls::hip {

/// Sets the symbol's `declaration` and `paragraphs`: where a variable lives or a function runs, and its comment.
void describe(const clang::NamedDecl& declaration, backend::HipSymbol& symbol);

} // namespace gpuls::hip
