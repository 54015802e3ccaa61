#pragma once

#include "server/engine/index/project_index.h"

namespace gpuls::indexing {

/// One try at answering a request from the index. If something must be read first, the try gives no answer and notes
/// the jobs. It is made again when they are done.
class Lookup {
public:
  explicit Lookup(ProjectIndex& index) : index(index) {}

  // Each is false if the answer must wait.
  bool hasFile(FileId file);
  /// The files that have the name are read, and all their includers unless those are many.
  bool hasName(llvm::StringRef name);
  bool hasFiles(const FileSet& files);
  /// It waits for none of the files if many are still to be read.
  bool hasFilesIfFew(const FileSet& files);
  /// However many includers there are.
  bool hasNameFully(llvm::StringRef name);
  bool hasReadThoroughly(llvm::ArrayRef<const Unit*> units);

  bool mustWait() const { return !due_.empty(); }
  llvm::ArrayRef<std::pair<FileId, UnitJob::Kind>> due() const { return due_; }
  /// The files that might have added to the answer, but are still to be read or could not be.
  const FileSet& gaps() const { return gaps_; }

  ProjectIndex& index;

private:
  FileSet filesWith(llvm::StringRef name);
  bool lacksFew(const FileSet& files);
  void noteGaps(const FileSet& files);
  bool settle(const FileSet& files, ProjectIndex::Coverage coverage);

  std::vector<std::pair<FileId, UnitJob::Kind>> due_;
  FileSet gaps_;
};

} // namespace gpuls::indexing
