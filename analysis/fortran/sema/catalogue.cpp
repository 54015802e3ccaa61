#include "analysis/fortran/sema/catalogue.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/modules/builtin_modules.h"
#include "analysis/fortran/sema/shared_skims.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/ThreadPool.h>

namespace gpuls::fortran {
namespace {

void addUnits(FileEntry& file, std::vector<UnitOutline> outlines) {
  file.units = std::vector<UnitSlot>(outlines.size());
  // Without a hint, the smallest map has room for 48.
  file.modulesByName = decltype(file.modulesByName)(llvm::count_if(outlines, std::mem_fn(&UnitOutline::isModule)));
  file.externalsByName = decltype(file.externalsByName)(outlines.size());
  for (auto [slot, outline] : llvm::zip_equal(file.units, outlines)) {
    slot.file = &file;
    slot.outline = std::move(outline);
    file.hasProgram |= slot.outline.extent.construct == Construct::Program;
    if (slot.outline.name && slot.outline.isModule())
      file.modulesByName[slot.outline.name].push_back(&slot);
    for (const Name name : slot.outline.externals)
      file.externalsByName.try_emplace(name, &slot);
  }
}

/// Of all that other files can depend on.
uint64_t digestOf(const FileEntry& file) {
  llvm::hash_code hash = llvm::hash_combine(llvm::hash_combine_range(file.sketch.includes),
                                            llvm::hash_combine_range(file.sketch.inactiveIncludes));
  for (const UnitSlot& slot : file.units) {
    hash = llvm::hash_combine(hash, slot.outline.interfaceHash, slot.outline.extent.construct);
    for (const UnitOutline::Dependency& dependency : slot.outline.dependencies)
      hash = llvm::hash_combine(hash, dependency.module.str(), dependency.intrinsic, dependency.nonIntrinsic);
    for (const Name name : slot.outline.externals)
      hash = llvm::hash_combine(hash, name.str());
  }
  return hash;
}

/// The name in the header behind a `submoduleKey`.
Name headerNameOf(Name key) { return key.str().contains(':') ? Name::of(key.str().split(':').second) : key; }

} // namespace

Catalogue::Record& Catalogue::recordOf(FileId file) {
  const std::scoped_lock lock(recordsMutex_);
  auto& record = records_[file];
  if (!record)
    record = std::make_unique<Record>(++lastVersion_);
  return *record;
}

FileEntry* Catalogue::entry(FileId file) {
  Record& record = recordOf(file);
  std::call_once(record.read, [&] {
    read(file, record);
    record.isRead = true;
  });
  return record.entry.get();
}

ParsedFilePtr Catalogue::parse(const SourceFilePtr& text, const FileSettings& settings, const ParsedFile* previous) {
  ParsedFilePtr tree = parseFile(text, settings, files_, previous);
  statementsParsed_ += tree->statementsParsed;
  return tree;
}

void Catalogue::read(FileId file, Record& record) {
  const SourceFilePtr text = elsewhere_.read(file);
  if (!text)
    return;
  auto entry = std::make_unique<FileEntry>();
  entry->id = file;
  entry->builtin = text->path().starts_with(FileStore::builtinFolder) && !ModuleSearch::isTranslation(text->path());
  if (auto settings = elsewhere_.settingsOf(file)) {
    entry->fromElsewhere = true;
    entry->settings = std::move(*settings);
  } else {
    entry->settings = entry->builtin ? FileSettings{.cuda = true, .form = SourceForm::Free} : project_.settingsOf(file);
  }
  const ParsedFilePtr tree = parse(text, entry->settings, record.tree.get());
  entry->hasUnknownBuild =
      entry->fromElsewhere && !entry->settings.hasCompileCommand && !tree->source->inactiveBranches.empty();
  const bool isOpen = files_.hasOverlay(file);
  record.tree = isOpen ? tree : nullptr;
  if (!isOpen)
    trees_.keep(tree);
  addUnits(*entry, outlineOf(*tree, entry->builtin));
  entry->cuda = tree->cuda;
  entry->sketch = sketchOf(*tree);
  struct Shared {
    std::mutex mutex;
    std::weak_ptr<const ParsedFile> tree;
    std::vector<SourceFilePtr> texts;
    FileSettings settings;
  };
  auto shared = std::make_shared<Shared>();
  shared->tree = tree;
  shared->texts = tree->source->files;
  shared->settings = entry->settings;
  entry->syntax = [this, shared, isOpen, count = tree->statements.size()] {
    const std::scoped_lock lock(shared->mutex);
    ParsedFilePtr again = shared->tree.lock();
    if (!again)
      shared->tree = again = parse(shared->texts.front(), shared->settings, nullptr);
    if (!isOpen)
      trees_.keep(again);
    return again->statements.size() == count ? again : nullptr;
  };
  record.entry = std::move(entry);
}

void Catalogue::forEachDefinition(const FileEntry& entry,
                                  llvm::function_ref<void(DefinitionIndex&, Name, uint32_t)> visit) {
  for (const auto& [ordinal, slot] : llvm::enumerate(entry.units)) {
    if (slot.outline.name && slot.outline.isModule())
      visit(modules_, slot.outline.name, ordinal);
    for (const Name name : slot.outline.externals)
      visit(externals_, name, ordinal);
    for (const Name key : slot.outline.separateProcedures)
      visit(separateProcedures_, key, ordinal);
  }
}

void Catalogue::sketch(FileId file) {
  Record& record = recordOf(file);
  if (!record.isRead && !files_.hasOverlay(file))
    if (const auto text = files_.read(file))
      record.skimmed = project_.skims ? project_.skims->of(*text, project_.settingsOf(file), files_)
                                      : skim(*text, project_.settingsOf(file), files_);
  if (record.skimmed)
    record.sketch = &*record.skimmed;
  else if (const FileEntry* whole = entry(file))
    record.sketch = &whole->sketch;
}

void Catalogue::indexSketch(FileId file, const FileSketch& sketch) {
  for (const Name name : sketch.headerNames) {
    headers_[name].files.push_back(file);
    headers_[name].areRead = false;
  }
  for (const FileId included : sketch.includes)
    includers_[included].push_back(file);
  for (const std::string& name : sketch.inactiveIncludes)
    inactiveIncluders_.add(Name::of(name).str(), {file, files_.pathOf(file)});
}

void Catalogue::addMember(FileId file) {
  if (!members_.insert(file).second)
    return;
  unindexed_.push_back(file);
  elsewhere_.forget(file);
}

std::unique_lock<std::mutex> Catalogue::lockIndex() {
  std::unique_lock lock(indexMutex_);
  if (!std::exchange(listed_, true))
    for (const FileId file : project_.listFiles())
      addMember(file);
  if (unindexed_.empty())
    return lock;
  foldersOfPieces_.reset();
  llvm::sort(unindexed_);
  unindexed_.erase(llvm::unique(unindexed_), unindexed_.end());
  constexpr size_t filesWorthThreads = 8;
  if (project_.threads > 1 && unindexed_.size() >= filesWorthThreads) {
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(project_.threads));
    for (const FileId file : unindexed_)
      pool.async([this, file] { sketch(file); });
  } else {
    for (const FileId file : unindexed_)
      sketch(file);
  }
  for (const FileId file : std::exchange(unindexed_, {}))
    if (const FileSketch* made = recordOf(file).sketch)
      indexSketch(file, *made);
  return lock;
}

void Catalogue::adopt(FileId file) {
  const std::scoped_lock lock(indexMutex_);
  addMember(file);
}

Catalogue::Found Catalogue::find(const DefinitionIndex& definitions, Name name, const FileEntry& user) {
  auto lock = lockIndex();
  const Name headerName = headerNameOf(name);
  if (const auto headers = headers_.find(headerName); headers != headers_.end() && !headers->second.areRead) {
    const auto candidates = headers->second.files;
    lock.unlock();
    for (const FileId file : candidates)
      entry(file);
    lock.lock();
    for (const FileId file : candidates)
      if (const FileEntry* whole = entry(file); whole && !std::exchange(recordOf(file).hasDefinitionsIndexed, true))
        forEachDefinition(*whole, [&](DefinitionIndex& index, Name defined, uint32_t ordinal) {
          index.add(defined.str(), {file, files_.pathOf(file), ordinal, whole->hasProgram, whole->cuda});
        });
    headers_[headerName].areRead = true;
  }
  const auto choice = definitions.nearest(name.str(), user.sketch.texts.front()->path(), user.cuda,
                                          [&](FileId other) { return project_.areBuiltTogether(user.id, other); });
  if (!choice)
    return {};
  assert(choice->definition.ordinal < entry(choice->definition.file)->units.size() &&
         "a changed file leaves the index");
  return {&entry(choice->definition.file)->units[choice->definition.ordinal], choice->guessed, choice->tied};
}

UnitSlot* Catalogue::builtinModule(Name name) {
  const SourceFilePtr text = readBuiltinModule(name.str(), files_);
  return text ? &entry(text->id())->units.front() : nullptr;
}

Catalogue::Found Catalogue::findElsewhere(Name module, const UnitSlot& user) {
  const auto firstAmong = [&](llvm::ArrayRef<FileId> files) -> Found {
    for (const FileId file : files)
      if (const FileEntry* whole = entry(file); whole && whole->modulesByName.contains(module))
        return {.slot = whole->modulesByName.at(module).front(), .tied = whole->hasUnknownBuild};
    return {};
  };
  const ModuleSearch::User asker{user.file->id, user.file->settings, members()};
  const Found source = firstAmong(elsewhere_.sourcesOf(headerNameOf(module), asker));
  // A submodule sees its parent's private names too, which a `.mod` file need not have.
  const bool isParent =
      user.outline.extent.construct == Construct::Submodule && user.outline.dependencies.front().module == module;
  return source.slot || isParent ? source : firstAmong(elsewhere_.translationsOf(module, asker));
}

Catalogue::Found Catalogue::findModule(const UnitOutline::Dependency& dependency, const UnitSlot& user) {
  const Name name = dependency.module;
  if (dependency.intrinsic || user.file->builtin)
    return {builtinModule(name)};
  // Of several in one file, the latest one ahead of the user.
  if (const auto local = user.file->modulesByName.find(name); local != user.file->modulesByName.end()) {
    const auto* after = llvm::partition_point(llvm::drop_begin(local->second), [&](const UnitSlot* slot) {
      return slot->outline.extent.begin < user.outline.extent.begin;
    });
    return {*std::prev(after)};
  }
  Found found = isStandardModule(name.str()) && !dependency.nonIntrinsic ? Found() : find(modules_, name, *user.file);
  if (!found.slot && !ModuleSearch::prefersBuiltin(name.str()))
    found = findElsewhere(name, user);
  return found.slot ? found : Found{builtinModule(name)};
}

Catalogue::Found Catalogue::findExternal(Name name, FileEntry& user) {
  if (UnitSlot* local = user.externalsByName.lookup(name))
    return {local};
  const Found found = find(externals_, name, user);
  // What stands beside another main program is not linked with this one.
  return found.slot && found.slot->file->hasProgram && user.hasProgram ? Found() : found;
}

const std::vector<FileId>& Catalogue::members() {
  const auto lock = lockIndex();
  if (membersByPath_.size() != members_.size()) {
    membersByPath_.assign(members_.begin(), members_.end());
    llvm::sort(membersByPath_, [&](FileId left, FileId right) { return files_.pathOf(left) < files_.pathOf(right); });
  }
  return membersByPath_;
}

std::vector<FileId> Catalogue::filesMentioning(llvm::StringRef name, llvm::ArrayRef<FileId> among) {
  const auto lock = lockIndex();
  const auto mentions = [&](const SourceFilePtr& file) { return containsInAnyCase(file->text(), name); };
  std::vector<FileId> found;
  for (const FileId file : among)
    if (const FileSketch* made = recordOf(file).sketch; made && llvm::any_of(made->texts, mentions))
      found.push_back(file);
  return found;
}

std::vector<FileId> Catalogue::filesWithHeader(Name name) {
  const auto lock = lockIndex();
  const HeaderFiles headers = headers_.lookup(name);
  std::vector<FileId> found(headers.files.begin(), headers.files.end());
  llvm::sort(found, [&](FileId left, FileId right) { return files_.pathOf(left) < files_.pathOf(right); });
  return found;
}

FileId Catalogue::includerOf(FileId file) {
  const auto lock = lockIndex();
  const auto all = includers_.lookup(file);
  const auto* first =
      llvm::min_element(all, [&](FileId left, FileId right) { return files_.pathOf(left) < files_.pathOf(right); });
  return first != all.end() ? *first : FileId::None;
}

bool Catalogue::isIncludedInactively(FileId file) {
  const auto lock = lockIndex();
  const llvm::StringRef path = files_.pathOf(file);
  return inactiveIncluders_.nearest(llvm::sys::path::filename(path).lower(), path, false).has_value();
}

llvm::StringSet<> Catalogue::findFoldersOfPieces() {
  const auto folderOf = [&](FileId file) { return llvm::sys::path::parent_path(files_.pathOf(file)); };
  llvm::StringMap<int> piecesAhead;
  for (const auto& [file, includers] : includers_) {
    const FileSketch* made = members_.contains(file) ? recordOf(file).sketch : nullptr;
    if (made && !made->headerNames.empty() &&
        llvm::any_of(includers, [&](FileId includer) { return folderOf(includer) != folderOf(file); }))
      piecesAhead[folderOf(file)] += 2;
  }
  llvm::StringSet<> folders;
  if (piecesAhead.empty())
    return folders;
  for (const FileId file : members_)
    --piecesAhead[folderOf(file)];
  for (const auto& [folder, lead] : piecesAhead)
    if (lead >= 0)
      folders.insert(folder);
  return folders;
}

bool Catalogue::liesAmongPieces(FileId file) {
  const auto lock = lockIndex();
  if (!foldersOfPieces_)
    foldersOfPieces_ = findFoldersOfPieces();
  return foldersOfPieces_->contains(llvm::sys::path::parent_path(files_.pathOf(file)));
}

void Catalogue::drop(FileId file) {
  auto& record = records_[file];
  if (record && record->sketch) {
    for (const Name name : record->sketch->headerNames)
      llvm::erase(headers_[name].files, file);
    for (const FileId included : record->sketch->includes)
      llvm::erase(includers_[included], file);
    for (const std::string& name : record->sketch->inactiveIncludes)
      inactiveIncluders_.remove(Name::of(name).str(), file);
  }
  if (record && record->hasDefinitionsIndexed)
    forEachDefinition(*record->entry,
                      [&](DefinitionIndex& index, Name name, uint32_t) { index.remove(name.str(), file); });
  earlierDigests_.try_emplace(file, record && record->entry ? std::optional(digestOf(*record->entry)) : std::nullopt);
  trees_.release(file);
  if (project_.skims)
    project_.skims->forget(file);
  auto next = std::make_unique<Record>(++lastVersion_);
  next->tree = record && files_.hasOverlay(file) ? record->tree : nullptr;
  record = std::move(next);
  if (members_.contains(file))
    unindexed_.push_back(file);
}

void Catalogue::fileChanged(FileId file) {
  files_.forgetDiskText(file);
  const llvm::StringRef name = llvm::sys::path::filename(files_.pathOf(file));
  std::vector<FileId> affected{file};
  if (const FileId translation = elsewhere_.fileChanged(file); translation != FileId::None)
    affected.push_back(translation);
  for (const auto& [id, record] : records_)
    if (const FileSketch* made = record->entry ? &record->entry->sketch : record->sketch;
        made && (llvm::is_contained(made->includes, file) || llvm::is_contained(made->missingIncludes, name)))
      affected.push_back(id);
  for (const FileId id : affected)
    drop(id);
  // It may be new.
  if (!members_.contains(file) && everChanged_.insert(file).second)
    listed_ = false;
}

bool Catalogue::takeInterfaceChange() {
  if (earlierDigests_.empty())
    return false;
  const auto earlierDigests = std::move(earlierDigests_);
  earlierDigests_.clear();
  return llvm::any_of(earlierDigests, [&](const auto& earlier) {
    const FileEntry* now = earlier.second ? entry(earlier.first) : nullptr;
    return !now || digestOf(*now) != earlier.second;
  });
}

void Catalogue::clear() {
  for (const auto& [id, record] : records_) {
    files_.forgetDiskText(id);
    if (project_.skims)
      project_.skims->forget(id);
    if (const FileSketch* made = record->entry ? &record->entry->sketch : record->sketch)
      for (const FileId included : made->includes)
        files_.forgetDiskText(included);
  }
  records_.clear();
  trees_.clear();
  elsewhere_.clear();
  listed_ = false;
  members_.clear();
  membersByPath_.clear();
  unindexed_.clear();
  headers_.clear();
  modules_ = {};
  inactiveIncluders_ = {};
  externals_ = {};
  separateProcedures_ = {};
  includers_.clear();
  foldersOfPieces_.reset();
}

} // namespace gpuls::fortran
