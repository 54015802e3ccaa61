#pragma once

#include "analysis/fortran/ide/document_symbols.h"
#include "server/engine/index/lookup.h"

// Answers from the index. Each means nothing if the lookup must then wait.
namespace gpuls::indexing {

/// The name, the places and the linkage of what is at the cursor. A virtual method's places take in the uses of what
/// it overrides, and the declarations of what overrides it.
backend::HipSymbol findPlaces(Lookup& lookup, Location cursor);
/// The same for the function with C linkage that the file defines or declares.
backend::HipSymbol findCFunction(Lookup& lookup, llvm::StringRef name, FileId file);
/// A virtual method's overriders, a class's derived classes, or else the definitions.
std::vector<Location> findImplementations(Lookup& lookup, Location cursor);

/// The best matches first. The query's letters must occur in the name, in order; `a::b` narrows by scope.
std::vector<fortran::ProjectSymbol> searchSymbols(Lookup& lookup, llvm::StringRef query, size_t limit);

/// A header's source file, or a source file's header. None if there is no such file.
FileId findCounterpart(Lookup& lookup, FileId file);

} // namespace gpuls::indexing
