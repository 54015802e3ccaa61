#pragma once

#include "analysis/fortran/sema/workspace.h"

namespace gpuls::fortran {

/// Where another build, with other `-I` options, may find an include: in a folder that has Fortran sources, or just
/// below one. Thread-safe.
class IncludeGuesses {
public:
  struct Guess {
    std::string folder;
    SourceFilePtr file;
  };

  explicit IncludeGuesses(Workspace& workspace) : workspace_(workspace) {}

  std::vector<Guess> find(llvm::StringRef name);

private:
  void listFolders();

  Workspace& workspace_;
  std::mutex mutex_;
  std::vector<std::string> folders_;
  llvm::StringMap<std::vector<Guess>> answers_;
};

} // namespace gpuls::fortran
