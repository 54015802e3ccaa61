#pragma once

// Which names are of use where the cursor is. `space` is where the code there runs.

#include "analysis/fortran/ide/completion_place.h"
#include "analysis/fortran/ide/document_symbols.h"

namespace gpuls::fortran {

/// Also a generic that has one, and an external without a type.
bool isSubroutine(const Symbol& symbol);
/// True of what is no procedure.
bool isCallableFrom(const Symbol& symbol, Space space);
/// False only of host data in device code.
bool isReachable(const Symbol& symbol, const Scope& scope, Space space, MemoryMode mode);
/// For a name that the scope does not see yet.
bool canStandAt(const ProjectSymbol& symbol, CompletionPlace place, Space space);
/// Whether it is the name of the top-level unit around the scope, which cannot use itself.
bool isOwnUnit(const Scope& scope, llvm::StringRef name);

} // namespace gpuls::fortran
