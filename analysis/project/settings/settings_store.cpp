#include "analysis/project/settings/settings_store.h"

#include "analysis/base/file_system.h"
#include "analysis/project/files/paths.h"
#include "analysis/project/settings/json_document.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

constexpr llvm::StringLiteral usualBuildDir = "build";

} // namespace

bool SettingsStore::isSettingsName(llvm::StringRef name) {
  return name == settingsFileName || name == CompileDatabase::fileName || name == usualBuildDir ||
         llvm::is_contained(fortlsFileNames, name);
}

template <typename T, typename Read>
const SettingsStore::Loaded<T>& SettingsStore::load(llvm::StringMap<Loaded<T>>& cache, const std::string& path,
                                                    Read read) {
  Loaded<T>& loaded = cache[path];
  if (std::exchange(loaded.isCurrent, true))
    return loaded;
  const FileId id = files_.idOf(path);
  files_.forgetDiskText(id);
  loaded.exists = files_.hasOverlay(id) || llvm::sys::fs::exists(path);
  if (!loaded.exists)
    loaded.value = nullptr;
  else if (const auto file = files_.read(id); !file)
    problems_.emplace_back(invalidSettings, Location{id, {}},
                           "the file cannot be read: " + whyUnreadable(file.getError()));
  else if (std::optional<T> value = read(**file))
    loaded.value = std::make_shared<const T>(std::move(*value));
  return loaded;
}

const SettingsStore::Loaded<CompileDatabase>& SettingsStore::loadDatabase(llvm::StringRef folder) {
  const std::string path = resolvePath(folder, CompileDatabase::fileName);
  if (onLookIn_ && !databases_[path].isCurrent)
    onLookIn_(folder);
  return load(databases_, path, [&](const SourceFile& file) { return CompileDatabase::read(file, problems_); });
}

std::shared_ptr<const FolderSettings> SettingsStore::lookUp(llvm::StringRef folder) {
  if (folder.empty())
    return std::make_shared<const FolderSettings>();
  if (auto known = folders_.lookup(folder))
    return known;

  // Files that a nearer one hides are not read, so that a mistake in them costs nothing.
  FolderSettings found;
  found.projectFolder = folder;
  bool hasDatabase = false;
  bool hasFortls = false;
  for (llvm::StringRef here = folder; !here.empty(); here = llvm::sys::path::parent_path(here)) {
    if (onLookIn_)
      onLookIn_(here);
    if (found.settingsPath.empty()) {
      const std::string path = resolvePath(here, settingsFileName);
      const auto& loaded =
          load(settings_, path, [&](const SourceFile& file) { return readSettings(file, here, files_, problems_); });
      found.settings = loaded.value;
      found.settingsPath = loaded.exists ? path : "";
    }
    for (const std::string& place : {here.str(), resolvePath(here, usualBuildDir)}) {
      if (hasDatabase)
        break;
      const auto& loaded = loadDatabase(place);
      std::tie(found.database, hasDatabase) = std::pair(loaded.value, loaded.exists);
    }
    for (const llvm::StringRef name : fortlsFileNames) {
      if (hasFortls)
        break;
      const auto& loaded = load(fortls_, resolvePath(here, name),
                                [&](const SourceFile& file) { return readFortlsSettings(file, problems_); });
      std::tie(found.fortls, hasFortls) = std::pair(loaded.value, loaded.exists);
    }
    if (here == folder && found.settingsPath.empty() && !hasDatabase && !hasFortls &&
        !llvm::sys::fs::exists(here + "/.git")) {
      auto inherited = lookUp(llvm::sys::path::parent_path(here));
      return folders_[folder] = std::move(inherited);
    }
  }
  return folders_[folder] = std::make_shared<const FolderSettings>(std::move(found));
}

std::shared_ptr<const FolderSettings> SettingsStore::of(llvm::StringRef folder) {
  const std::scoped_lock lock(mutex_);
  return lookUp(folder);
}

std::shared_ptr<const CompileDatabase> SettingsStore::databaseIn(llvm::StringRef buildDir) {
  const std::scoped_lock lock(mutex_);
  const auto& loaded = loadDatabase(buildDir);
  if (loaded.exists)
    return loaded.value;
  std::string message = ("there is no " + CompileDatabase::fileName + " in '" + buildDir +
                         "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
                            .str();
  if (llvm::none_of(problems_, [&](const Diagnostic& problem) { return problem.message == message; }))
    problems_.emplace_back(invalidSettings, Location(), std::move(message));
  return nullptr;
}

std::vector<Diagnostic> SettingsStore::problems() const {
  const std::scoped_lock lock(mutex_);
  return problems_;
}

void SettingsStore::reload() {
  const std::scoped_lock lock(mutex_);
  const auto expire = [](auto& cache) {
    for (auto& entry : cache)
      entry.second.isCurrent = false;
  };
  expire(settings_);
  expire(databases_);
  expire(fortls_);
  folders_.clear();
  problems_.clear();
}

} // namespace gpuls
