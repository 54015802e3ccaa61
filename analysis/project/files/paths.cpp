#include "analysis/project/files/paths.h"

#include "analysis/base/file_system.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls {

std::string resolvePath(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (!path.starts_with("/"))
    result = {folder, "/"};
  result += path;
  return withoutDots(result);
}

bool isWithin(llvm::StringRef folder, llvm::StringRef path) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.front() == '/');
}

llvm::StringRef pathBelow(llvm::StringRef folder, llvm::StringRef path) {
  return isWithin(folder, path) ? path.substr(folder.size()).ltrim('/') : path;
}

std::string relativePath(llvm::StringRef folder, llvm::StringRef path) {
  std::string upwards;
  for (; !isWithin(folder, path) && folder.size() > 1; folder = llvm::sys::path::parent_path(folder))
    upwards += "../";
  return upwards + pathBelow(folder, path).str();
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<256> result;
  return llvm::sys::fs::real_path(path, result) ? path.str() : result.str().str();
}

std::pair<size_t, size_t> stepsBetween(llvm::StringRef from, llvm::StringRef to) {
  const size_t common = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin();
  return {from.drop_front(common).count('/'), to.drop_front(common).count('/')};
}

bool holdsUnrelatedFiles(llvm::StringRef folder) {
  llvm::SmallString<128> home;
  llvm::SmallString<128> temporary;
  llvm::sys::path::home_directory(home);
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, temporary);
  return isWithin(folder, home) || isWithin(folder, temporary);
}

} // namespace gpuls
