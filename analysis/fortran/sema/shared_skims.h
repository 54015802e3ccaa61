#pragma once

#include "analysis/fortran/sema/file_sketch.h"

#include <llvm/ADT/DenseMap.h>

#include <mutex>

namespace gpuls::fortran {

/// The sketches of files that include nothing, for the workspaces of all configurations. Most files never name the few
/// macros in which those differ, and so are skimmed once. Thread-safe.
class SharedSkims {
public:
  /// Gives what `skim` would.
  std::optional<FileSketch> of(const SourceFilePtr& text, FileSettings settings, FileStore& files);
  /// Lets go of a text that has changed or gone.
  void forget(FileId file);

private:
  struct Skimmed {
    FileSketch sketch;
    FileSettings settings;
  };

  std::mutex mutex_;
  llvm::DenseMap<FileId, std::shared_ptr<const Skimmed>> skimmed_;
};

} // namespace gpuls::fortran
