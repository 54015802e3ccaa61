#pragma once

#include "server/engine/index/c_words.h"
#include "server/engine/index/project_index.h"

namespace gpuls::indexing {

/// What the text of the system headers that some units include has to do with a name.
struct LibraryWords {
  /// Those that have the name outside comments.
  std::set<llvm::StringRef> headers;
  /// It is called, or named as a member or with a qualifier. So a library may declare it for others to use, and a
  /// library's template may use the user's.
  bool isUsedAsInterface = false;
};

/// One for each name. Each header is read once.
std::vector<LibraryWords> findLibraryWords(llvm::ArrayRef<const Unit*> units, llvm::ArrayRef<llvm::StringRef> names);

std::set<llvm::StringRef> libraryHeadersOf(llvm::ArrayRef<const Unit*> units);

} // namespace gpuls::indexing
