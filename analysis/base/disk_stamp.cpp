#include "analysis/base/disk_stamp.h"

#include <chrono>
#include <sys/stat.h>

namespace gpuls {

DiskStamp::DiskStamp(const std::string& path) {
  // LLVM's `file_status` lacks the time of the last change.
  struct stat found{};
  if (::stat(path.c_str(), &found) != 0) {
    problem_ = static_cast<std::errc>(errno);
    return;
  }
  // A pipe or a device could block for ever.
  if (!S_ISREG(found.st_mode))
    problem_ = S_ISDIR(found.st_mode) ? std::errc::is_a_directory : std::errc::not_supported;
  using namespace std::chrono;
  const auto timeOf = [](timespec time) { return seconds(time.tv_sec) + nanoseconds(time.tv_nsec); };
  status_ = {found.st_dev, found.st_ino, found.st_size, timeOf(found.st_mtim).count(), timeOf(found.st_ctim).count()};
  // Lustre and older file systems count whole seconds.
  isRecent_ = abs(system_clock::now().time_since_epoch() - timeOf(found.st_ctim)) < seconds(2);
}

std::error_code DiskStamp::whyNoFile(uint64_t mostBytes) const {
  return std::make_error_code(problem_ == std::errc() && bytes() > mostBytes ? std::errc::file_too_large : problem_);
}

} // namespace gpuls
