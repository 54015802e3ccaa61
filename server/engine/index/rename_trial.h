#pragma once

#include "server/engine/index/project_index.h"

// Has Clang read the renamed code before the editor gets it.
namespace gpuls::indexing {

/// Of the units that read the places, enough to meet each way in which the two names come together.
/// `libraryHeaders` are those that have either name.
std::vector<const Unit*> chooseTrialUnits(ProjectIndex& index, llvm::ArrayRef<const Unit*> units,
                                          llvm::ArrayRef<llvm::StringRef> names,
                                          const std::set<llvm::StringRef>& libraryHeaders);

class RenameTrial {
public:
  /// `places` are in order.
  RenameTrial(ProjectIndex& index, llvm::ArrayRef<const Unit*> units, llvm::ArrayRef<Location> places,
              llvm::StringRef newName);

  const std::vector<UnitJob>& jobs() const { return jobs_; }
  /// Why the rename must be refused: a new error, or a name that would mean something else. Empty if there is nothing.
  /// There is a reading for each job.
  std::string judge(ProjectIndex& index, std::vector<UnitReading> readings) const;

private:
  std::string compare(const Unit& before, const Unit& after, ProjectTexts& texts) const;
  /// From an offset in the renamed text to that in the present one.
  Location originOf(FileId file, uint32_t offset) const;

  std::string newName_;
  std::vector<Unit> before_;
  std::vector<UnitJob> jobs_;
  std::map<FileId, std::vector<Span>> places_;
  std::map<FileId, uint64_t> digests_;
};

} // namespace gpuls::indexing
