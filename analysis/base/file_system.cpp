#include "analysis/base/file_system.h"

#include "analysis/base/file_store.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

void leaveFolder(llvm::SmallString<256>& folder) {
  if (llvm::SmallString<256> target; fs::is_symlink_file(folder) && !fs::real_path(folder, target)) {
    // A link to a neighbour keeps the name by which the user knows the parent.
    if (!fs::equivalent(path::parent_path(folder), path::parent_path(target)))
      folder = target;
  }
  if (folder != "/")
    folder.truncate(path::parent_path(folder).size());
}

} // namespace

std::string withoutDots(llvm::StringRef absolutePath) {
  // The readers of build files resolve thousands of paths for each plan, and nearly all are tidy.
  const auto isUntidy = [](char first, char second) { return first == '/' && (second == '.' || second == '/'); };
  if (absolutePath.starts_with("/") && !absolutePath.ends_with("/") &&
      std::ranges::adjacent_find(absolutePath, isUntidy) == absolutePath.end())
    return absolutePath.str();
  llvm::SmallString<256> result("/");
  for (const llvm::StringRef name : llvm::split(absolutePath, '/')) {
    if (name == "..")
      leaveFolder(result);
    else if (!name.empty() && name != ".")
      path::append(result, name);
  }
  return result.str().str();
}

std::string whyUnreadable(std::error_code error) {
  if (error == std::errc::file_too_large)
    return "it is larger than " + std::to_string(FileStore::maxFileBytes >> 20U) + " MiB";
  return error == std::errc::not_supported ? "it is a pipe or a device, not a file" : error.message();
}

} // namespace gpuls
