#pragma once

#include "analysis/project/build/cmake/limits.h"
#include "analysis/project/build/cmake/script.h"
#include "analysis/project/build/disk_cache.h"

namespace gpuls::build::cmake {

/// A project's files. It notes which of them the plan at hand rests on.
class Disk {
public:
  Disk(llvm::StringRef top, FileStore& files) : top_(top), files_(files), cache_(files) {}

  const std::string& top() const { return top_; }
  /// Where the project would be built.
  const std::string& buildFolder();

  const Script& script(llvm::StringRef path);
  /// Null unless it is a text file of the project, so that nothing else finds its way into a flag.
  SourceFilePtr ownText(llvm::StringRef path);
  const std::vector<std::string>& namesIn(llvm::StringRef folder);
  DiskCache::Entry entryAt(llvm::StringRef path);
  bool isFile(llvm::StringRef path) { return entryAt(path) == DiskCache::Entry::File; }
  bool isFolder(llvm::StringRef path) { return entryAt(path) == DiskCache::Entry::Folder; }
  /// Whether the path lies in a Git submodule that is not checked out, or in an empty folder, as such a one is in an
  /// archive.
  bool isInAbsentSubmodule(llvm::StringRef path);
  /// Whether the text is in a CMake file that this plan has read.
  bool isInBuildFiles(llvm::StringRef text, Budget& budget) const;
  /// Makes a file readable that is on no disk.
  void provide(llvm::StringRef path, llvm::StringRef text);

  void checkLimits() const;
  /// Those that were asked for since the last call. The limits start afresh.
  std::set<std::string> takeUsedFiles();

private:
  const std::vector<std::string>& submodules();

  std::string top_;
  std::string buildFolder_;
  FileStore& files_;
  DiskCache cache_;
  llvm::StringMap<std::unique_ptr<Script>> scripts_;
  llvm::StringMap<bool> isOwn_;
  std::optional<std::vector<std::string>> submodules_;
  llvm::StringSet<> usedFiles_;
  llvm::StringSet<> usedFolders_;
};

} // namespace gpuls::build::cmake
