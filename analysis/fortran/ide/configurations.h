// The other builds in which a project must be read before a name can be changed.
#pragma once

#include "analysis/fortran/ide/project_text.h"
#include "analysis/fortran/source/assumptions.h"

namespace gpuls::fortran {

struct ParsedFile;

/// Which branches of a file its own settings take.
class TakenBranches {
public:
  TakenBranches() = default;
  TakenBranches(const ParsedFile& file, const FileSettings& settings);

  /// For a test that is reached.
  bool holds(const BranchScan::Test& test) const;

private:
  std::vector<FileId> files_;
  std::vector<Location> failedTests_;
  bool cuda_ = false;
  bool openMp_ = false;
  bool openAcc_ = false;
};

struct Configuration {
  Assumptions assumptions;
  /// Those in which the names may mean something that no earlier configuration has shown.
  std::vector<FileId> files;
};

/// Enough of them that each branch which bears on the names in the files is taken once, and each that declares one is
/// also left out once. Where that costs little, every combination of their tests.
std::vector<Configuration> planConfigurations(ProjectText& text, llvm::ArrayRef<FileId> files, ProjectText::Uses uses,
                                              llvm::function_ref<TakenBranches(FileId)> takenIn);

} // namespace gpuls::fortran
