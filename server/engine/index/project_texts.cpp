#include "server/engine/index/project_texts.h"

#include "analysis/backend/index_messages.h"
#include "analysis/fortran/ide/name_clash.h"
#include "analysis/project/files/paths.h"
#include "server/engine/index/c_words.h"

#include <llvm/Support/Path.h>

namespace gpuls::indexing {
namespace {

namespace paths = llvm::sys::path;

FileSet closureOf(FileSet files, llvm::function_ref<llvm::ArrayRef<FileId>(FileId)> nextOf) {
  std::vector<FileId> open(files.begin(), files.end());
  for (size_t done = 0; done < open.size(); ++done)
    for (const FileId next : nextOf(open[done]))
      if (files.insert(next).second)
        open.push_back(next);
  return files;
}

} // namespace

bool isCText(llvm::StringRef path) {
  return isCSource(path) || languageOfPath(path) == Language::CxxHeader ||
         llvm::is_contained({".inl", ".ipp", ".tpp", ".tcc", ".txx", ".icc"}, paths::extension(path));
}

bool ProjectTexts::fileChanged(FileId file) {
  FileStore& store = engine_.files();
  const bool comesOrGoes = listed_ && isCText(store.pathOf(file)) && listed_->contains(file) != !!store.read(file);
  if (comesOrGoes)
    listed_.reset();
  const auto known = entries_.find(file);
  if (known == entries_.end() || known->second.text->text() == textOrEmpty(store, file)->text())
    return comesOrGoes;
  entries_.erase(known);
  includers_.reset();
  return true;
}

bool ProjectTexts::relist() {
  const std::optional<FileSet> before = std::exchange(listed_, std::nullopt);
  return before && files() != *before;
}

void ProjectTexts::projectChanged() {
  listed_.reset();
  entries_.clear();
}

const FileSet& ProjectTexts::files() {
  if (listed_)
    return *listed_;
  FileStore& store = engine_.files();
  listed_.emplace();
  for (const std::string& path : engine_.project().findSearchedFiles(isCText))
    listed_->insert(store.idOf(path));
  for (const SourceFilePtr& open : store.overlays())
    if (isCText(open->path()))
      listed_->insert(open->id());
  byFileName_.clear();
  for (const FileId file : *listed_)
    byFileName_[paths::filename(store.pathOf(file))].push_back(file);
  includers_.reset();
  for (Entry& entry : llvm::make_second_range(entries_))
    entry.included.reset();
  return *listed_;
}

bool ProjectTexts::isSource(FileId file) const { return isCSource(engine_.files().pathOf(file)); }

bool ProjectTexts::hasFileNamed(llvm::StringRef header) {
  files();
  return byFileName_.contains(paths::filename(header));
}

ProjectTexts::Entry& ProjectTexts::entryOf(FileId file) {
  Entry& entry = entries_[file];
  if (!entry.text) {
    entry.text = textOrEmpty(engine_.files(), file);
    entry.digest = backend::digestOf(entry.text->text());
  }
  return entry;
}

std::string ProjectTexts::withPlace(const std::string& sentence, Location place) {
  return fortran::withPlace(sentence, *textOf(place.file), place.span.begin);
}

/// The file beside the includer, or else each whose path ends in the name.
const std::vector<FileId>& ProjectTexts::includedBy(FileId file) {
  Entry& entry = entryOf(file);
  if (entry.included)
    return *entry.included;
  entry.included.emplace();
  for (auto [name, isQuoted] : findIncludes(entry.text->text())) {
    std::vector<FileId> candidates = byFileName_.lookup(paths::filename(name));
    if (candidates.empty())
      continue;
    const FileId beside = engine_.files().idOf(resolvePath(paths::parent_path(entry.text->path()), name));
    while (name.starts_with("./") || name.starts_with("../"))
      name = name.split('/').second;
    if (isQuoted && llvm::is_contained(candidates, beside))
      entry.included->push_back(beside);
    else
      llvm::copy_if(candidates, std::back_inserter(*entry.included),
                    [&](FileId each) { return engine_.files().pathOf(each).ends_with("/" + name.str()); });
  }
  return *entry.included;
}

FileSet ProjectTexts::withIncluders(const FileSet& included) {
  const FileSet& all = files();
  if (!includers_) {
    includers_.emplace();
    for (const FileId includer : all)
      for (const FileId header : includedBy(includer))
        (*includers_)[header].push_back(includer);
  }
  return closureOf(included, [&](FileId file) { return llvm::ArrayRef((*includers_)[file]); });
}

FileSet ProjectTexts::withIncluded(const FileSet& includers) {
  files();
  return closureOf(includers, [&](FileId file) { return llvm::ArrayRef(includedBy(file)); });
}

} // namespace gpuls::indexing
