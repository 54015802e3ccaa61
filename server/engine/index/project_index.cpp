#include "server/engine/index/project_index.h"

#include <llvm/Support/Path.h>

namespace gpuls::indexing {

using Kind = UnitJob::Kind;

bool ProjectIndex::fileChanged(FileId file) {
  bool matters = texts_.fileChanged(file);
  const llvm::StringRef name = llvm::sys::path::filename(engine_.files().pathOf(file));
  for (Slot& slot : llvm::make_second_range(slots_)) {
    if (!slot.unit)
      continue;
    const bool mayMend =
        slot.unit->failure.empty()
            ? llvm::any_of(slot.unit->missingHeaders,
                           [&](llvm::StringRef each) { return llvm::sys::path::filename(each) == name; })
            : matters && !texts_.isSource(file);
    slot.mayFindHeader |= mayMend;
    matters |= mayMend;
  }
  if (matters) {
    ++revision_;
    shards_.reset();
  }
  return matters;
}

void ProjectIndex::listingChanged() {
  if (!texts_.relist())
    return;
  ++revision_;
  shards_.reset();
}

void ProjectIndex::projectChanged() {
  texts_.projectChanged();
  knownFiles_.clear();
  for (Slot& slot : llvm::make_second_range(slots_))
    slot.hasSettingsChecked = false;
  ++revision_;
  shards_.reset();
}

UnitJob ProjectIndex::jobFor(FileId file, Kind kind) {
  const std::string& path = engine_.files().pathOf(file);
  const auto hasKeyword = [&](llvm::StringRef keyword) { return texts_.textOf(file)->text().contains(keyword); };
  // HIP reads CUDA's kernels too. A header, or a buffer with no name, may rely on its includer for HIP's own header.
  const bool isHip = path.ends_with(".cu") || engine_.project().languageOf(path) == Language::Hip ||
                     (!texts_.isSource(file) &&
                      llvm::any_of(std::array{"__global__", "__device__", "__host__", "__constant__"}, hasKeyword));
  return {file, kind, engine_.settingsOf(file, Language::Hip), isHip, {}, revision_};
}

bool ProjectIndex::isCurrent(FileId file) {
  Slot& slot = slots_[file];
  if (!slot.unit)
    return false;
  if (!std::exchange(slot.hasSettingsChecked, true) && jobFor(file, Kind::Load).settings != slot.unit->job.settings) {
    slot = {};
    shards_.reset();
    return false;
  }
  if (std::exchange(slot.judgedAt, revision_) != revision_)
    slot.isCurrent = !slot.mayFindHeader && llvm::all_of(slot.unit->files, [&](const Unit::File& each) {
      return texts_.digestOf(each.id) == each.digest;
    });
  return slot.isCurrent;
}

/// A last reading also knows the includes that macros or options name.
FileSet ProjectIndex::withReaders(const FileSet& files) {
  FileSet readers = texts_.withIncluders(files);
  for (const auto& [file, slot] : slots_)
    if (slot.unit && texts_.files().contains(file) && slot.unit->readsAnyOf(files))
      readers.insert(file);
  return readers;
}

FileSet ProjectIndex::filesRead() {
  FileSet read;
  for (const auto& [file, slot] : slots_)
    if (slot.unit && isCurrent(file))
      for (const Unit::File& each : slot.unit->files)
        read.insert(each.id);
  return read;
}

std::vector<std::pair<FileId, Kind>> ProjectIndex::dueFor(const FileSet& files, Coverage coverage) {
  // A file that still differs from its reading has changed unnoticed, and another reading would differ too.
  const auto isDue = [&](FileId file) { return !isCurrent(file) && slots_[file].readAt != revision_; };
  const auto jobsFor = [&](const FileSet& units) {
    const bool loads = llvm::any_of(units, [&](FileId file) { return !slots_[file].hasLookedOnDisk; });
    std::vector<std::pair<FileId, Kind>> jobs;
    for (const FileId file : units)
      if (!loads || !slots_[file].hasLookedOnDisk)
        jobs.emplace_back(file, loads ? Kind::Load : Kind::Read);
    return jobs;
  };
  FileSet sources = withReaders(files);
  std::erase_if(sources, [&](FileId file) { return !texts_.isSource(file) || !isDue(file); });
  if (auto all = jobsFor(sources); !all.empty() && (coverage == Coverage::EachIncluder || all[0].second == Kind::Load))
    return all;

  const FileSet read = filesRead();
  FileSet needed;
  FileSet loneHeaders;
  for (const FileId file : files) {
    if (sources.contains(file))
      needed.insert(file);
    if (texts_.isSource(file) || read.contains(file))
      continue;
    const FileSet readers = sources.empty() ? FileSet() : withReaders({file});
    if (const auto includer = llvm::find_if(sources, [&](FileId each) { return readers.contains(each); });
        includer != sources.end())
      needed.insert(*includer);
    else if (isDue(file))
      loneHeaders.insert(file);
  }
  return jobsFor(needed.empty() ? loneHeaders : needed);
}

std::vector<FileId> ProjectIndex::gapsFor(const FileSet& files) {
  std::vector<FileId> gaps;
  const FileSet read = filesRead();
  for (const FileId file : withReaders(files))
    if (!failureOf(file).empty() ||
        (texts_.isSource(file) ? !isCurrent(file) : files.contains(file) && !read.contains(file)))
      gaps.push_back(file);
  return gaps;
}

FileId ProjectIndex::fileOf(const std::string& realPath) {
  FileId& file = knownFiles_[realPath];
  if (file == FileId::None)
    file = engine_.files().idOf(engine_.project().knownPathOf(realPath));
  return file;
}

Unit ProjectIndex::unitOf(const UnitJob& job, UnitReading reading) {
  Unit unit{.job = job,
            .libraryHeaders = libraryLists_.insert(reading.unit.libraryHeaders).first->getKey(),
            .missingHeaders = std::move(reading.unit.missingHeaders),
            .failure = std::move(reading.failure)};
  for (auto [file, shards] : llvm::zip(reading.unit.files, reading.shards))
    unit.files.push_back({unit.files.empty() ? job.file : fileOf(file.path), file.digest, std::move(shards),
                          std::move(file.errors), std::move(file.quotedNames)});
  if (unit.files.empty())
    unit.files.push_back({job.file, texts_.digestOf(job.file)});
  return unit;
}

void ProjectIndex::take(const UnitJob& job, UnitReading reading) {
  Slot& slot = slots_[job.file];
  slot.hasLookedOnDisk = true;
  const bool isLoaded = job.kind == Kind::Load;
  if (isLoaded && (slot.unit || reading.unit.files.empty()))
    return;
  slot = {.unit = unitOf(job, std::move(reading)),
          .hasLookedOnDisk = true,
          .readAt = isLoaded ? 0 : job.revision,
          .hasSettingsChecked = job.revision == revision_};
  // The header may have been made since that reading.
  slot.mayFindHeader = job.revision != revision_ || isLoaded;
  slot.mayFindHeader &=
      llvm::any_of(slot.unit->missingHeaders, [&](llvm::StringRef header) { return texts_.hasFileNamed(header); });
  // A header makes more sense as part of a source file than alone.
  for (const Unit::File& file : slot.unit->files)
    if (const auto alone = slots_.find(file.id);
        texts_.isSource(job.file) && !texts_.isSource(file.id) && alone != slots_.end())
      alone->second.unit.reset();
  shards_.reset();
}

std::vector<const Unit*> ProjectIndex::unitsReading(const FileSet& files) {
  std::vector<const Unit*> units;
  for (const auto& [file, slot] : slots_)
    if (slot.unit && slot.unit->readsAnyOf(files) && isCurrent(file))
      units.push_back(&*slot.unit);
  return units;
}

std::string ProjectIndex::failureOf(FileId file) const {
  const auto slot = slots_.find(file);
  return slot != slots_.end() && slot->second.unit ? slot->second.unit->failure : "";
}

const std::set<std::pair<FileId, const backend::IndexShard*>>& ProjectIndex::shards() {
  if (shards_)
    return *shards_;
  // An outdated unit still speaks for the files that no current one has read.
  const FileSet read = filesRead();
  std::set<std::pair<FileId, const backend::IndexShard*>> found;
  for (const auto& [main, slot] : slots_)
    if (slot.unit && (texts_.files().contains(main) || engine_.files().hasOverlay(main)))
      for (const Unit::File& file : slot.unit->files)
        if (slot.isCurrent || (!read.contains(file.id) && texts_.digestOf(file.id) == file.digest))
          for (const ShardPtr& shard : file.shards)
            found.emplace(file.id, shard.get());
  return shards_.emplace(std::move(found));
}

std::vector<Mention> ProjectIndex::mentionsOf(llvm::function_ref<bool(const IndexedSymbol&)> wants) {
  std::vector<Mention> mentions;
  std::vector<bool> areWanted;
  for (const auto& [file, shard] : shards()) {
    areWanted.clear();
    llvm::transform(shard->symbols, std::back_inserter(areWanted), wants);
    if (llvm::is_contained(areWanted, true))
      for (const backend::IndexedUse& use : shard->uses)
        if (areWanted[use.symbol])
          mentions.push_back({file, shard, &use});
  }
  llvm::sort(mentions, [](const Mention& left, const Mention& right) {
    return std::pair(left.place(), left.symbol().id) < std::pair(right.place(), right.symbol().id);
  });
  return mentions;
}

std::vector<Mention> ProjectIndex::mentionsIn(FileId file) {
  std::vector<Mention> mentions;
  const auto& all = shards();
  for (auto next = all.lower_bound({file, nullptr}); next != all.end() && next->first == file; ++next)
    for (const backend::IndexedUse& use : next->second->uses)
      mentions.push_back({file, next->second, &use});
  return mentions;
}

} // namespace gpuls::indexing
