#pragma once

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/edit/statement_editor.h"

namespace gpuls::fortran {

/// Whether an `atomic` directive is so close ahead that it may apply to the statement.
bool mayBeAtomic(const ParsedFile& file, const Action& statement);

/// Puts `atomic update` ahead of the assignment. No edits unless that has a form that both standards allow there.
Edits makeAtomic(const ParsedFile& file, const Action& assignment, Dialect dialect);

} // namespace gpuls::fortran
