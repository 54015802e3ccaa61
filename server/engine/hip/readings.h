#pragma once

#include "analysis/backend/c_function.h"
#include "analysis/base/file_settings.h"
#include "analysis/base/file_store.h"

#include <map>
#include <set>

namespace gpuls {

/// What other files need to know of the last reading of each HIP file. Thread-safe.
class HipReadings {
public:
  struct Reading {
    SourceFilePtr text;
    FileSettings settings;
    /// `now()` when it began.
    uint64_t time = 0;
    /// File names without their folders, which also covers links, and headers that are yet to be written.
    std::set<std::string> includedNames;
    backend::CFunctions cFunctions;
  };

  explicit HipReadings(FileStore& files) : files_(files) {}

  uint64_t now() const;
  void add(Reading reading);
  /// Any file, which a HIP file may include.
  void fileChanged(FileId file);

  /// Null unless the file was last read as it is now, with these settings.
  std::shared_ptr<const backend::CFunctions> cFunctionsOf(FileId file, const FileSettings& settings) const;
  bool mayInclude(FileId file, FileId other) const;

private:
  FileStore& files_;
  mutable std::mutex mutex_;
  uint64_t time_ = 0;
  /// By file name.
  llvm::StringMap<uint64_t> changeTimes_;
  std::map<FileId, std::shared_ptr<const Reading>> readings_;
};

} // namespace gpuls
