#pragma once

#include "analysis/base/diagnostic.h"
#include "server/lsp/disk_watcher.h"

#include <llvm/ADT/ArrayRef.h>

#include <chrono>

namespace gpuls::lsp {

class Session;

/// Keeps the session's view of the disk current. inotify tells of most changes at once. For the rest, such as those
/// behind links or on a network file system, it looks at every file that has been read.
class DiskSync {
public:
  explicit DiskSync(Session& session);

  /// Ahead of a request: takes in the events, and looks too if the project is so small that this costs nothing.
  void catchUp();
  /// Looks whatever it costs. Ahead of an edit that must reach every file.
  void catchUpFully();
  /// Whether each closed file that the edits touch is still the text that they were made for. If not, the session has
  /// taken in the change, and they must be made again.
  bool stillFit(llvm::ArrayRef<TextEdit> edits);

private:
  using Clock = std::chrono::steady_clock;
  struct Look {
    DiskChanges changes;
    std::vector<FileId> files;
    Clock::duration time{};
  };

  /// Thread-safe.
  Look look(llvm::ArrayRef<FileId> compared = {}) const;
  void takeIn(const Look& found, DiskChanges events = {});
  void scheduleLook();

  Session& session_;
  /// How long the last two looks took. One alone may have been slow by chance.
  Clock::duration lastLook_{};
  Clock::duration lookBefore_{};
};

} // namespace gpuls::lsp
