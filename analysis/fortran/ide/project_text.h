#pragma once

#include "analysis/fortran/ide/branch_scan.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace gpuls::fortran {

using FileSet = llvm::SetVector<FileId, std::vector<FileId>>;

/// The scans of a project's files for one rename, and how their modules use each other in any branch.
class ProjectText {
public:
  /// Which USE statements lead from one file to another.
  enum class Uses : uint8_t { PassingName, All };

  ProjectText(Workspace& workspace, NamePair names) : workspace_(workspace), guesses_(workspace), names_(names) {}

  /// Until this is called, files are scanned as they are asked for, and no module in an inactive branch is found.
  void scanAll(const Cancellation& cancellation);
  const BranchScan& of(FileId file);
  /// Those scanned so far, in the order of scanning.
  llvm::ArrayRef<FileId> files() const { return files_; }
  /// Another file includes it, and it has no module or procedure that matters on its own.
  bool isFragment(FileId file);
  std::vector<FileId> includersOf(FileId file) const { return includers_.lookup(file); }

  std::vector<FileId> filesOfModule(Name module);
  /// The files with those of the modules that they draw on.
  FileSet withUsed(llvm::ArrayRef<FileId> files, Uses uses);
  /// The files with the scanned ones that include them or draw on their modules.
  FileSet withUsers(llvm::ArrayRef<FileId> files, Uses uses);

private:
  struct User {
    FileId file;
    const BranchScan::Line* line;
  };

  void add(FileId file, BranchScan scan);

  Workspace& workspace_;
  IncludeGuesses guesses_;
  NamePair names_;
  bool hasScannedAll_ = false;
  std::vector<FileId> files_;
  llvm::DenseMap<FileId, std::unique_ptr<const BranchScan>> scans_;
  llvm::DenseMap<Name, std::vector<FileId>> definers_;
  llvm::DenseMap<Name, std::vector<User>> users_;
  llvm::DenseMap<FileId, std::vector<FileId>> includers_;
};

} // namespace gpuls::fortran
