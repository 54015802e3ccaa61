#include "server/engine/bridge/c_sources.h"

#include "analysis/bridge/c_text.h"
#include "analysis/project/files/paths.h"

#include <llvm/Support/FileSystem.h>

namespace gpuls {

std::pair<size_t, bool> distanceBetween(FileId from, FileId to, const FileStore& files) {
  const auto [up, down] = stepsBetween(files.pathOf(from), files.pathOf(to));
  return {up, down > 0};
}

void CSources::fileChanged(FileId file) {
  if (!sources_ || !isCSource(engine_.files().pathOf(file)))
    return;
  if (const auto known = sources_->find(file); known != sources_->end())
    known->second = {};
  else if (soughtFiles_.insert(file).second)
    sources_.reset();
}

void CSources::projectChanged() {
  sources_.reset();
  soughtFiles_.clear();
}

std::map<FileId, CSources::Source>& CSources::sources() {
  FileStore& files = engine_.files();
  if (!sources_) {
    sources_.emplace();
    for (const std::string& path : engine_.project().findCSources())
      sources_->try_emplace(files.idOf(path));
    for (const SourceFilePtr& open : files.overlays())
      if (isCSource(open->path()) && !llvm::sys::fs::exists(open->path()))
        sources_->try_emplace(open->id());
  }
  for (auto& [file, source] : *sources_)
    if (!source.isHip)
      source.isHip = engine_.project().languageOf(files.pathOf(file)) == Language::Hip;
  return *sources_;
}

std::vector<FileId> CSources::hipFiles() {
  std::vector<FileId> found;
  for (const auto& [file, source] : sources())
    if (*source.isHip)
      found.push_back(file);
  return found;
}

CSources::Candidates CSources::nearestDefining(llvm::StringRef name, FileId user) {
  Candidates nearest;
  if (hipFiles().empty())
    return nearest;
  std::pair<size_t, bool> least{SIZE_MAX, true};
  for (auto& [file, source] : *sources_) {
    if (!source.names)
      source.names = bridge::namesPerhapsDefined(textOrEmpty(engine_.files(), file)->text());
    if (!source.names->contains(name))
      continue;
    const auto distance = distanceBetween(user, file, engine_.files());
    if (distance > least)
      continue;
    if (distance < std::exchange(least, distance))
      nearest = {};
    if (*source.isHip)
      nearest.hipFiles.push_back(file);
    else
      nearest.hasOthers = true;
  }
  return nearest;
}

} // namespace gpuls
