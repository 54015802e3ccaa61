#include "analysis/fortran/ide/project_text.h"

#include <llvm/Support/ThreadPool.h>

namespace gpuls::fortran {

using Line = BranchScan::Line;

void ProjectText::add(FileId file, BranchScan scan) {
  const BranchScan& kept = *(scans_[file] = std::make_unique<BranchScan>(std::move(scan)));
  files_.push_back(file);
  for (const Name module : kept.modules)
    definers_[module].push_back(file);
  for (const Line& line : kept.lines)
    if (line.module)
      users_[line.module].push_back({file, &line});
  for (const SourceFilePtr& text : kept.texts)
    if (text->id() != file)
      includers_[text->id()].push_back(file);
}

void ProjectText::scanAll(const Cancellation& cancellation) {
  if (std::exchange(hasScannedAll_, true))
    return;
  std::vector<FileId> due;
  llvm::copy_if(workspace_.projectFiles(), std::back_inserter(due),
                [&](FileId file) { return !scans_.contains(file); });
  std::vector<BranchScan> scans(due.size());
  std::atomic<size_t> next = 0;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(workspace_.threads()));
  for (unsigned thread = 0; thread < workspace_.threads(); ++thread)
    pool.async([&] {
      for (size_t index = next++; index < due.size() && !cancellation.cancelled(); index = next++)
        scans[index] = scanBranches(workspace_, guesses_, due[index], names_);
    });
  pool.wait();
  for (auto [file, scan] : llvm::zip_equal(due, scans))
    add(file, std::move(scan));
}

const BranchScan& ProjectText::of(FileId file) {
  if (!scans_.contains(file))
    add(file, scanBranches(workspace_, guesses_, file, names_));
  return *scans_[file];
}

bool ProjectText::isFragment(FileId file) {
  return includers_.contains(file) && of(file).modules.empty() && !of(file).hasHeader;
}

std::vector<FileId> ProjectText::filesOfModule(Name module) {
  if (!hasScannedAll_)
    for (const FileId file : workspace_.filesWithHeader(module))
      of(file);
  return definers_.lookup(module);
}

FileSet ProjectText::withUsed(llvm::ArrayRef<FileId> files, Uses uses) {
  llvm::SetVector<std::pair<FileId, Uses>> reached;
  for (const FileId file : files)
    reached.insert({file, uses});
  const size_t roots = reached.size();
  FileSet result;
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto [file, followed] = reached[next];
    result.insert(file);
    for (const Line& line : of(file).lines)
      if (line.module && (followed == Uses::All || (line.passesName && (line.isExported || next < roots))))
        for (const FileId used : filesOfModule(line.module))
          // Past a `=>` the entity has a name that the scans do not know.
          reached.insert({used, line.renames ? Uses::All : followed});
  }
  return result;
}

FileSet ProjectText::withUsers(llvm::ArrayRef<FileId> files, Uses uses) {
  FileSet exporters(files.begin(), files.end());
  FileSet result;
  for (size_t next = 0; next < exporters.size(); ++next) {
    const FileId file = exporters[next];
    exporters.insert_range(includers_.lookup(file));
    for (const Name module : of(file).modules) {
      for (const auto& [user, line] : users_[module]) {
        if (uses == Uses::All || (line->passesName && line->isExported))
          exporters.insert(user);
        else if (line->passesName)
          result.insert(user);
      }
    }
  }
  result.insert_range(exporters);
  return result;
}

} // namespace gpuls::fortran
