#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <system_error>

namespace gpuls::backend {

/// A temporary folder that is removed with this object. In a worker it lies in the worker's own folder, so it
/// goes even if the worker is killed.
class ScratchFolder {
public:
  /// Throws `std::system_error` if the disk refuses, as `write` does.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string path(llvm::StringRef name) const { return path_ + "/" + name.str(); }
  /// Returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef bytes) const;
  /// Empty if there is no such file.
  std::string read(llvm::StringRef name) const;

private:
  std::string path_;
};

/// Unlike LLVM's functions, it does not end the program when the disk is full.
std::error_code writeFile(const std::string& path, llvm::StringRef bytes);

/// Whether a compiler that failed may have done so for lack of room in that folder.
bool isNearlyFull(const std::string& folder);
inline constexpr llvm::StringLiteral fullTemporaryFolder = "the temporary folder is full; set TMPDIR to one with room";

} // namespace gpuls::backend
