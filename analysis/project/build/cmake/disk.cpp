#include "analysis/project/build/cmake/disk.h"

#include "analysis/project/build/cmake/paths.h"
#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::cmake {

using Entry = DiskCache::Entry;

const std::string& Disk::buildFolder() {
  if (buildFolder_.empty()) {
    buildFolder_ = resolvePath(top_, "build");
    // A project may keep files of its own under that name.
    if (cache_.entryAt(buildFolder_) != Entry::Missing && !cache_.isFile(buildFolder_ + "/CMakeCache.txt"))
      buildFolder_ = resolvePath(top_, "_build");
  }
  return buildFolder_;
}

const Script& Disk::script(llvm::StringRef path) {
  usedFiles_.insert(path);
  std::unique_ptr<Script>& script = scripts_[path];
  if (script)
    return *script;
  const DiskCache::Content& content = cache_.contentOf(path);
  if (content.source)
    return *(script = parseScript(content.source));
  const bool isMissing = content.whyUnreadable.empty();
  script = std::make_unique<Script>();
  script->state = isMissing ? Script::State::Missing : Script::State::Broken;
  script->problem = {unreadableBuildFile, cache_.startOf(path),
                     "this file's flags are unknown: " + (isMissing ? "it is missing" : content.whyUnreadable)};
  return *script;
}

SourceFilePtr Disk::ownText(llvm::StringRef path) {
  const auto [isOwn, isNew] = isOwn_.try_emplace(path);
  if (isNew)
    isOwn->second = isWithin(realPath(top_), cache_.isFile(path) ? realPath(path) : realPath(folderOf(path)));
  if (!isOwn->second)
    return nullptr;
  usedFiles_.insert(path);
  return cache_.contentOf(path).source;
}

const std::vector<std::string>& Disk::namesIn(llvm::StringRef folder) {
  usedFolders_.insert(folder);
  return cache_.namesIn(folder);
}

Entry Disk::entryAt(llvm::StringRef path) {
  if (!path.starts_with("/"))
    return Entry::Missing;
  if (!isWithin(path, top_))
    usedFolders_.insert(folderOf(path));
  return cache_.entryAt(path);
}

bool Disk::isInAbsentSubmodule(llvm::StringRef path) {
  llvm::StringRef existing = path;
  while (existing.size() > 1 && entryAt(existing) == Entry::Missing)
    existing = folderOf(existing);
  if (isFolder(existing) && namesIn(existing).empty())
    return true;
  return llvm::any_of(submodules(),
                      [&](const std::string& folder) { return isWithin(folder, path) && namesIn(folder).empty(); });
}

const std::vector<std::string>& Disk::submodules() {
  if (submodules_)
    return *submodules_;
  submodules_.emplace();
  const SourceFilePtr list = ownText(resolvePath(top_, ".gitmodules"));
  for (const llvm::StringRef line : llvm::split(list ? list->text() : "", '\n'))
    if (const auto [key, value] = line.split('='); key.trim() == "path" && submodules_->size() < maxFolders)
      submodules_->push_back(absolutePath(top_, value.trim()));
  return *submodules_;
}

bool Disk::isInBuildFiles(llvm::StringRef text, Budget& budget) const {
  return llvm::any_of(usedFiles_.keys(), [&](llvm::StringRef path) {
    const auto script = scripts_.find(path);
    if (script == scripts_.end() || !script->second->source)
      return false;
    // A search skips ahead by about the length of a file's name.
    budget.spend(1 + script->second->source->text().size() / 16);
    return script->second->source->text().contains(text);
  });
}

void Disk::provide(llvm::StringRef path, llvm::StringRef text) {
  if (const FileId file = files_.idOf(path); !files_.hasOverlay(file))
    files_.setOverlay(file, text.str());
}

void Disk::checkLimits() const {
  if (usedFiles_.size() > maxFiles)
    throw LimitReached{"it reads too many files"};
  if (usedFolders_.size() > maxFolders)
    throw LimitReached{"it looks into too many folders"};
}

std::set<std::string> Disk::takeUsedFiles() {
  std::set<std::string> used;
  for (const llvm::StringRef file : usedFiles_.keys())
    used.emplace(file);
  usedFiles_.clear();
  usedFolders_.clear();
  return used;
}

} // namespace gpuls::build::cmake
