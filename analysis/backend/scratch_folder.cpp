#include "analysis/backend/scratch_folder.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace gpuls::backend {

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("gpuls", path))
    throw std::system_error(error, "no temporary folder can be made");
  path_ = path.str();
}

ScratchFolder::~ScratchFolder() { std::ignore = llvm::sys::fs::remove_directories(path_); }

std::string ScratchFolder::write(llvm::StringRef name, llvm::StringRef bytes) const {
  if (const std::error_code error = writeFile(path(name), bytes))
    throw std::system_error(error, "cannot write " + path(name));
  return path(name);
}

std::string ScratchFolder::read(llvm::StringRef name) const {
  const auto buffer = llvm::MemoryBuffer::getFile(path(name));
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::error_code writeFile(const std::string& path, llvm::StringRef bytes) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  if (error)
    return error;
  out << bytes;
  out.close();
  error = out.error();
  out.clear_error();
  return error;
}

bool isNearlyFull(const std::string& folder) {
  // A failed compiler has removed what it wrote, and a HIP preamble takes tens of megabytes.
  constexpr uint64_t bytesNeeded = 64U << 20U;
  const auto space = llvm::sys::fs::disk_space(folder);
  return space && space->capacity > 0 && space->available < bytesNeeded;
}

} // namespace gpuls::backend
