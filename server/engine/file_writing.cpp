#include "server/engine/file_writing.h"

#include "analysis/project/files/paths.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <unistd.h>

namespace gpuls {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error checkReplaceable(const std::string& path, const fs::file_status& status, llvm::StringRef expected,
                             llvm::StringRef text) {
  if (!(status.permissions() & fs::all_write) || !fs::can_write(path))
    return llvm::createStringError("it is read-only");
  const auto current = llvm::MemoryBuffer::getFile(path);
  if (!current)
    return llvm::errorCodeToError(current.getError());
  // The new text is there already if it came through another hard link.
  if ((*current)->getBuffer() != expected && (*current)->getBuffer() != text)
    return llvm::createStringError("it was changed in the meantime");
  return llvm::Error::success();
}

std::error_code write(int descriptor, llvm::StringRef text) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  out << text;
  const std::error_code error = out.error();
  out.clear_error();
  // A network file system may report a full disk only now.
  return error || ::fsync(descriptor) == 0 ? error : llvm::errnoAsErrorCode();
}

std::error_code fill(int descriptor, llvm::StringRef text, const fs::file_status& original) {
  if (fs::exists(original)) {
    // Only root may give a file away, but a member may keep its group.
    if (fs::changeFileOwnership(descriptor, original.getUser(), original.getGroup()))
      std::ignore = fs::changeFileOwnership(descriptor, ::geteuid(), original.getGroup());
    if (const auto error = fs::setPermissions(descriptor, original.permissions()))
      return error;
  }
  return write(descriptor, text);
}

/// For a file with several names, all of which are to show the new text. `copy` has that text, in case this fails.
llvm::Error overwrite(const std::string& path, llvm::StringRef text, const std::string& copy) {
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
  if (!error) {
    error = write(descriptor, text);
    error = error ? error : fs::resize_file(descriptor, text.size());
    ::close(descriptor);
    if (error)
      return llvm::createStringError(error.message() + "; its new text is in '" + copy + "'");
  }
  std::ignore = fs::remove(copy);
  return llvm::errorCodeToError(error);
}

} // namespace

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef expected, llvm::StringRef text) {
  const std::string real = realPath(path);
  fs::file_status status;
  if (!fs::status(real, status))
    if (llvm::Error error = checkReplaceable(real, status, expected, text))
      return error;
  // Not TempFile::create's own naming, which would also replace each `%` in the folder's name.
  llvm::SmallString<32> name;
  fs::createUniquePath(".gpuls-%%%%%%%%", name, /*MakeAbsolute=*/false);
  const std::string temporary = resolvePath(llvm::sys::path::parent_path(real), name);
  int descriptor = -1;
  if (const auto error = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    return llvm::errorCodeToError(error);
  std::error_code error = fill(descriptor, text, status);
  ::close(descriptor);
  if (!error && status.getLinkCount() > 1)
    return overwrite(real, text, temporary);
  if (!error)
    error = fs::rename(temporary, real);
  if (error)
    std::ignore = fs::remove(temporary);
  return llvm::errorCodeToError(error);
}

} // namespace gpuls
