#include "server/engine/index/rename_trial.h"

#include "server/engine/index/c_words.h"
#include "server/engine/index/library_words.h"

namespace gpuls::indexing {
namespace {

/// What each use means, as the place of a use and a hash of where its symbol is declared. A rename changes ids, but not
/// those places.
std::set<std::pair<Location, size_t>> meaningsIn(const Unit& unit,
                                                 llvm::function_ref<Location(FileId, uint32_t)> originOf) {
  std::vector<Mention> mentions;
  for (const Unit::File& file : unit.files)
    for (const ShardPtr& shard : file.shards)
      for (const backend::IndexedUse& use : shard->uses)
        mentions.push_back({file.id, shard.get(), &use});
  std::map<uint64_t, std::set<std::pair<FileId, uint32_t>>> declarations;
  for (const Mention& mention : mentions)
    if (mention.has(UseRole::Declares))
      declarations[mention.symbol().id].emplace(mention.file,
                                                originOf(mention.file, mention.use->span.begin).span.begin);
  std::set<std::pair<Location, size_t>> meanings;
  for (const Mention& mention : mentions) {
    const IndexedSymbol& symbol = mention.symbol();
    meanings.emplace(originOf(mention.file, mention.use->span.begin),
                     llvm::hash_combine(llvm::hash_combine_range(declarations[symbol.id]), symbol.libraryPath,
                                        symbol.librarySpan.begin));
  }
  return meanings;
}

} // namespace

std::vector<const Unit*> chooseTrialUnits(ProjectIndex& index, llvm::ArrayRef<const Unit*> units,
                                          llvm::ArrayRef<llvm::StringRef> names,
                                          const std::set<llvm::StringRef>& libraryHeaders) {
  std::map<FileId, bool> hasName;
  // What a unit has read that bears on the names: each shard, and each library header.
  std::vector<std::pair<std::set<const void*>, const Unit*>> candidates;
  for (const Unit* unit : units) {
    std::set<const void*>& parts = candidates.emplace_back(std::set<const void*>(), unit).first;
    for (const Unit::File& file : unit->files) {
      const auto [entry, isNew] = hasName.try_emplace(file.id);
      if (isNew)
        entry->second = llvm::any_of(
            names, [&](llvm::StringRef name) { return hasWord(index.texts().textOf(file.id)->text(), name); });
      const auto isNamed = [&](const IndexedSymbol& symbol) { return llvm::is_contained(names, symbol.name); };
      for (const ShardPtr& shard : file.shards)
        if (entry->second || llvm::any_of(shard->symbols, isNamed))
          parts.insert(shard.get());
    }
    for (const llvm::StringRef header : libraryHeadersOf(unit))
      if (const auto found = libraryHeaders.find(header); found != libraryHeaders.end())
        parts.insert(&*found);
  }
  std::ranges::sort(candidates, {},
                    [](const auto& each) { return std::pair(SIZE_MAX - each.first.size(), each.second->job.file); });
  std::vector<const Unit*> chosen;
  for (auto next = candidates.begin(); next != candidates.end(); ++next)
    if (std::none_of(candidates.begin(), next,
                     [&](const auto& larger) { return std::ranges::includes(larger.first, next->first); }))
      chosen.push_back(next->second);
  return chosen;
}

RenameTrial::RenameTrial(ProjectIndex& index, llvm::ArrayRef<const Unit*> units, llvm::ArrayRef<Location> places,
                         llvm::StringRef newName)
    : newName_(newName) {
  for (const Location place : places)
    places_[place.file].push_back(place.span);
  std::map<FileId, std::string> renamed;
  for (const auto& [file, spans] : places_) {
    std::string& text = renamed[file] = index.texts().textOf(file)->text();
    for (const Span span : llvm::reverse(spans))
      text.replace(span.begin, span.size(), newName);
    digests_[file] = backend::digestOf(text);
  }
  for (const Unit* unit : units) {
    before_.push_back(*unit);
    UnitJob& job = jobs_.emplace_back(unit->job);
    if (job.kind == UnitJob::Kind::Load)
      job.kind = UnitJob::Kind::Read;
    for (const Unit::File& file : unit->files)
      if (renamed.contains(file.id))
        job.trialTexts[index.engine().files().pathOf(file.id)] = renamed[file.id];
  }
}

Location RenameTrial::originOf(FileId file, uint32_t offset) const {
  if (const auto found = places_.find(file); found != places_.end()) {
    const std::vector<Span>& spans = found->second;
    const int64_t growth = std::ssize(newName_) - spans.front().size();
    const auto after = llvm::partition_point(
        spans, [&](const Span& span) { return span.begin + (&span - spans.data()) * growth < offset; });
    offset -= (after - spans.begin()) * growth;
  }
  return {file, {offset, offset}};
}

std::string RenameTrial::compare(const Unit& before, const Unit& after, ProjectTexts& texts) const {
  if (!after.failure.empty())
    return texts.withPlace("the renamed code could not be checked: " + after.failure, {before.job.file, {}});
  std::multiset<Location> knownErrors;
  for (const Unit::File& file : before.files)
    for (const backend::IndexedError& error : file.errors)
      knownErrors.insert({file.id, {error.offset, error.offset}});
  for (const Unit::File& file : after.files) {
    if (const auto expected = digests_.find(file.id); expected != digests_.end() && expected->second != file.digest)
      return texts.withPlace("the renamed code could not be checked, since it is included through a link",
                             {file.id, {}});
    for (const backend::IndexedError& error : file.errors)
      if (const auto known = knownErrors.find(originOf(file.id, error.offset)); known != knownErrors.end())
        knownErrors.erase(known);
      else
        return texts.withPlace("the renamed code would not compile: " + error.message, originOf(file.id, error.offset));
  }
  const auto now = meaningsIn(before, [](FileId file, uint32_t offset) { return Location{file, {offset, offset}}; });
  const auto then = meaningsIn(after, [&](FileId file, uint32_t offset) { return originOf(file, offset); });
  std::vector<std::pair<Location, size_t>> changed;
  std::ranges::set_symmetric_difference(now, then, std::back_inserter(changed));
  if (changed.empty())
    return "";
  return texts.withPlace("with the name '" + newName_ + "', a name would refer to something else than it does now",
                         changed.front().first);
}

std::string RenameTrial::judge(ProjectIndex& index, std::vector<UnitReading> readings) const {
  for (auto [before, job, reading] : llvm::zip_equal(before_, jobs_, readings))
    if (std::string why = compare(before, index.unitOf(job, std::move(reading)), index.texts()); !why.empty())
      return why;
  return "";
}

} // namespace gpuls::indexing
