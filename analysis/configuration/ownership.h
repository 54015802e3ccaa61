#pragma once

#include "analysis/configuration/selection.h"
#include "analysis/project/project.h"

namespace gpuls::configuration {

/// Finds the build that a file belongs to. Not thread-safe.
class Ownership {
public:
  Ownership(FileStore& files, Project& project) : files_(files), project_(project), coverage_(files) {}

  /// The files that no build has are one selection for each project.
  Selection& selectionOf(FileId file, const Wishes& wishes);
  /// The folders from the top of the file's project down to its own, of which each may have builds.
  const std::vector<std::string>& foldersAbove(FileId file);
  BuildFolder& buildsIn(const std::string& folder);
  /// The folders directly in that one that have builds.
  const std::vector<BuildFolder*>& buildsBelow(const std::string& folder);
  /// Null if the folder's builds compile no Fortran.
  Selection* selectionOf(BuildFolder& builds, const Wishes& wishes);

  /// Whether the file has come since the files that no build has were listed.
  bool isNew(FileId file) const;
  const std::map<std::string, BuildFolder>& folders() const { return folders_; }
  Coverage& coverage() { return coverage_; }

private:
  Selection* findOwner(FileId file, const Wishes& wishes);
  Selection& unbuiltFiles(const std::string& projectFolder, const Wishes& wishes);
  const std::vector<FileId>& sourcesBelow(const std::string& folder);

  FileStore& files_;
  Project& project_;
  Coverage coverage_;
  std::map<std::string, BuildFolder> folders_;
  llvm::StringMap<std::vector<std::string>> foldersAbove_;
  llvm::StringMap<std::vector<BuildFolder*>> buildsBelow_;
  llvm::StringMap<std::vector<FileId>> sourcesBelow_;
  /// The second part of each key is that of the wishes.
  std::map<std::pair<const BuildFolder*, std::string>, Selection> built_;
  std::map<std::pair<std::string, std::string>, Selection> unbuilt_;
  std::map<std::pair<FileId, std::string>, Selection*> owners_;
};

} // namespace gpuls::configuration
