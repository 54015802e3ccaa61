#pragma once

#include "server/engine/engine.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls {

/// Orders files by how near they lie to another: its own folder, then those below, then those above and theirs.
std::pair<size_t, bool> distanceBetween(FileId from, FileId to, const FileStore& files);

/// The C, C++, CUDA and HIP source files of the project, known by their text alone. They are listed when first needed.
class CSources {
public:
  explicit CSources(Engine& engine) : engine_(engine) {}

  void fileChanged(FileId file);
  void projectChanged();

  std::vector<FileId> hipFiles();

  struct Candidates {
    std::vector<FileId> hipFiles;
    /// One of them is not HIP, so Clang cannot tell whether it does.
    bool hasOthers = false;
  };
  /// Of the files that may define a function, those nearest to its user. None in a project without HIP.
  Candidates nearestDefining(llvm::StringRef name, FileId user);

private:
  struct Source {
    std::optional<bool> isHip;
    std::optional<llvm::StringSet<>> names;
  };
  /// With `isHip` filled in.
  std::map<FileId, Source>& sources();

  Engine& engine_;
  std::optional<std::map<FileId, Source>> sources_;
  /// Files that changed and that a new listing has been tried for.
  std::set<FileId> soughtFiles_;
};

} // namespace gpuls
