#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/fortran/sema/symbol.h"

namespace gpuls::fortran {

/// The symbol as one declaration, however many statements it took; for a procedure, its header.
std::string declarationOf(const Symbol& symbol);
/// Where data lives and for how long, or where a procedure runs. Empty if there is nothing to say.
std::string placeOf(const Symbol& symbol);
EntityKind kindOf(const Symbol& symbol);

} // namespace gpuls::fortran
