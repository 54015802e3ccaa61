#include "server/engine/index/lookup.h"

#include "server/engine/index/c_words.h"

namespace gpuls::indexing {
namespace {

using Coverage = ProjectIndex::Coverage;

/// For each worker. An edit to a common header must not keep an answer waiting for the whole project.
constexpr size_t mostIncludersAwaited = 8;

} // namespace

FileSet Lookup::filesWith(llvm::StringRef name) {
  ProjectTexts& texts = index.texts();
  FileSet files = texts.files();
  // An operator is used with no name.
  if (llvm::all_of(name, isNameCharacter))
    std::erase_if(files, [&](FileId file) { return !hasWord(texts.textOf(file)->text(), name); });
  return files;
}

bool Lookup::lacksFew(const FileSet& files) {
  return index.gapsFor(files).size() <= mostIncludersAwaited * UnitReader::concurrency();
}

void Lookup::noteGaps(const FileSet& files) {
  std::ranges::copy(index.gapsFor(files), std::inserter(gaps_, gaps_.end()));
}

bool Lookup::settle(const FileSet& files, Coverage coverage) {
  due_ = index.dueFor(files, coverage);
  if (due_.empty())
    noteGaps(files);
  return due_.empty();
}

bool Lookup::hasFile(FileId file) {
  due_ = index.dueFor({file}, Coverage::EachFile);
  if (!index.failureOf(file).empty())
    gaps_.insert(file);
  return due_.empty();
}

bool Lookup::hasFiles(const FileSet& files) {
  return settle(files, lacksFew(files) ? Coverage::EachIncluder : Coverage::EachFile);
}

bool Lookup::hasFilesIfFew(const FileSet& files) {
  due_ = index.dueFor(files, Coverage::EachIncluder);
  if (mustWait() && due_.front().second != UnitJob::Kind::Load && !lacksFew(files))
    due_.clear();
  if (!mustWait())
    noteGaps(files);
  return !mustWait();
}

bool Lookup::hasName(llvm::StringRef name) { return hasFiles(filesWith(name.ltrim('~'))); }

bool Lookup::hasNameFully(llvm::StringRef name) { return settle(filesWith(name), Coverage::EachIncluder); }

bool Lookup::hasReadThoroughly(llvm::ArrayRef<const Unit*> units) {
  for (const Unit* unit : units)
    if (unit->job.kind != UnitJob::Kind::ReadThoroughly)
      due_.emplace_back(unit->job.file, UnitJob::Kind::ReadThoroughly);
  return due_.empty();
}

} // namespace gpuls::indexing
