#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

// What the passes of one file know of all of it, taken together.
namespace gpuls::hip {

std::vector<NamedItem> outline(llvm::ArrayRef<const Tree*> trees, FileId file);
/// In the order of the text.
std::vector<SemanticToken> semanticTokens(llvm::ArrayRef<const Tree*> trees, FileId file);

} // namespace gpuls::hip
