#pragma once

#include <cstdint>
#include <string>
#include <system_error>

namespace gpuls {

/// What a path led to at one time, links followed. It tells of a change where no event does, as on a network file
/// system.
class DiskStamp {
public:
  explicit DiskStamp(const std::string& path);

  /// False also if the earlier one was taken so soon after a change that a second change could have got the same time.
  bool showsNoChangeSince(const DiskStamp& earlier) const { return !earlier.isRecent_ && status_ == earlier.status_; }
  /// Why the path cannot be read as a file of at most so many bytes, if its status tells.
  std::error_code whyNoFile(uint64_t mostBytes) const;
  uint64_t bytes() const { return status_.bytes; }

private:
  struct Status {
    uint64_t device = 0;
    uint64_t inode = 0;
    int64_t bytes = 0;
    /// In nanoseconds. A program can set the first back, but not the second.
    int64_t modifiedAt = 0;
    int64_t changedAt = 0;

    bool operator==(const Status&) const = default;
  };

  /// All zero if nothing is there.
  Status status_;
  bool isRecent_ = false;
  /// Zero for a regular file.
  std::errc problem_{};
};

} // namespace gpuls
