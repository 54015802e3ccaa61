#pragma once

#include <llvm/ADT/StringRef.h>

namespace gpuls {

/// As `StringRef::contains_insensitive`, but fast enough for the text of a whole project.
bool containsInAnyCase(llvm::StringRef text, llvm::StringRef word);

} // namespace gpuls
