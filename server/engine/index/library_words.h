#pragma once

#include "server/engine/index/c_words.h"
#include "server/engine/index/project_index.h"

namespace gpuls::indexing {

/// What the text of the system headers that some units include has to do with a name.
class LibraryWords {
public:
  LibraryWords(llvm::ArrayRef<const Unit*> units, llvm::StringRef name);

  /// Those that have the name outside comments.
  const std::set<llvm::StringRef>& headers() const { return headers_; }
  /// It is called, or named as a member or with a qualifier. So a library may declare it for others to use, and a
  /// library's template may use the user's.
  bool isUsedAsInterface() const { return isUsedAsInterface_; }

private:
  std::set<llvm::StringRef> headers_;
  bool isUsedAsInterface_ = false;
};

std::set<llvm::StringRef> libraryHeadersOf(llvm::ArrayRef<const Unit*> units);

} // namespace gpuls::indexing
