#pragma once

#include "analysis/base/disk_stamp.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <mutex>
#include <set>
#include <string>

namespace gpuls::lsp {

struct DiskChanges {
  /// Written, created or deleted.
  std::set<std::string> files;
  bool settings = false;
  /// Source files or folders came or went.
  bool listing = false;

  /// Files a change under the right heading.
  void add(const std::string& path, bool createdOrDeleted, bool isFolder);
};

/// Notices changes in folders, since many editors watch no files for their servers. Thread-safe.
class DiskWatcher {
public:
  enum class Interest : uint8_t { SettingsOnly, AllFiles };

  DiskWatcher();
  ~DiskWatcher();
  DiskWatcher(const DiskWatcher&) = delete;
  DiskWatcher& operator=(const DiskWatcher&) = delete;

  /// Negative if the system has no watcher to spare.
  int descriptor() const { return descriptor_; }
  /// Not its subfolders. A folder that does not exist is passed over.
  void watch(llvm::StringRef folder, Interest interest);
  /// What inotify has reported. Never blocks.
  DiskChanges takeChanges();
  /// Looks at each folder for files that came or went with no event, as they do on a network file system.
  DiskChanges findChanges();

private:
  struct Seen {
    DiskStamp stamp;
    /// A bit for each name of a settings file.
    unsigned settingsFiles = 0;
    Interest interest = Interest::SettingsOnly;
  };

  void record(int watch, uint32_t mask, llvm::StringRef name, DiskChanges& changes);

  int descriptor_;
  mutable std::mutex mutex_;
  /// Several paths may lead to one folder.
  std::map<int, std::map<std::string, Interest>> folders_;
  std::map<std::string, Seen> seen_;
};

} // namespace gpuls::lsp
