#pragma once

#include "analysis/base/disk_stamp.h"
#include "analysis/base/source_file.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/ErrorOr.h>

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

namespace gpuls {

using SourceFilePtr = std::shared_ptr<const SourceFile>;

/// Gives each path an id and its current text: the editor's unsaved text if there is one, else the disk's.
/// Thread-safe.
class FileStore {
public:
  static constexpr uint64_t maxFileBytes = 64U << 20U;
  /// Built-in modules have paths below this one, which is on no disk.
  static constexpr llvm::StringLiteral builtinFolder = "/<gpuls>/";

  /// A relative path is taken from the working directory.
  FileId idOf(llvm::StringRef path);
  /// Absolute, without `.` and `..`.
  const std::string& pathOf(FileId file) const;

  /// The disk's text is kept for as long as someone holds it, or until `forgetDiskText`.
  llvm::ErrorOr<SourceFilePtr> read(FileId file);
  void forgetDiskText(FileId file);
  /// The files whose text is no longer what `read` last found there, or failed to find.
  /// One is given until `forgetDiskText`. Those in the sorted `compared` are read again; of the others, most need only
  /// their status.
  std::vector<FileId> findChangedOnDisk(llvm::ArrayRef<FileId> compared = {});

  SourceFilePtr setOverlay(FileId file, std::string text);
  void removeOverlay(FileId file);
  bool hasOverlay(FileId file) const;
  std::vector<SourceFilePtr> overlays() const;

private:
  struct Entry {
    std::string path;
    SourceFilePtr overlay;
    std::weak_ptr<const SourceFile> disk;
    /// Of the first reading since `forgetDiskText`, on which all that is known of the file may rest.
    std::optional<DiskStamp> stamp;
    /// Zero if it could not be read.
    uint64_t digest = 0;
  };
  static size_t indexOf(FileId file) { return static_cast<size_t>(file) - 1; }

  mutable std::mutex mutex_;
  llvm::StringMap<FileId> ids_;
  std::deque<Entry> entries_;
};

} // namespace gpuls
