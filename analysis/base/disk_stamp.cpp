#include "analysis/base/disk_stamp.h"

#include <chrono>
#include <sys/stat.h>

namespace gpuls {

DiskStamp::DiskStamp(const std::string& path) {
  // LLVM's `file_status` lacks the time of the last change.
  struct stat found{};
  if (::stat(path.c_str(), &found) != 0)
    return;
  using namespace std::chrono;
  const auto timeOf = [](timespec time) { return seconds(time.tv_sec) + nanoseconds(time.tv_nsec); };
  status_ = {found.st_dev, found.st_ino, found.st_size, timeOf(found.st_mtim).count(), timeOf(found.st_ctim).count()};
  // Lustre and older file systems count whole seconds.
  isRecent_ = abs(system_clock::now().time_since_epoch() - timeOf(found.st_ctim)) < seconds(2);
}

} // namespace gpuls
