#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

namespace gpuls::hip {

/// Of all passes, in the order of the text.
std::vector<SemanticToken> semanticTokens(llvm::ArrayRef<const Tree*> trees, FileId file);

} // namespace gpuls::hip
