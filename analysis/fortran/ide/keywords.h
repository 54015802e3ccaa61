#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/fortran/ide/completion_place.h"
#include "analysis/fortran/ide/completion_statements.h"

namespace gpuls::fortran {

/// The words of the language that can stand at a place.
std::vector<Completion> keywordsAt(CompletionPlace place, bool cuda, Space space);
/// `allowed` is what can start on the cursor's line.
std::vector<Completion> snippetsAt(CompletionPlace place, Statements allowed, bool cuda, Space space);

} // namespace gpuls::fortran
