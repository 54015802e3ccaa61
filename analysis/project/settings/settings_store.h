#pragma once

#include "analysis/project/settings/compile_database.h"
#include "analysis/project/settings/fortls_file.h"
#include "analysis/project/settings/settings_file.h"

#include <functional>

namespace gpuls {

/// The settings files that reach a folder: of each kind, the nearest at or above it.
struct FolderSettings {
  std::shared_ptr<const Settings> settings;
  /// Where `settings` is from; empty if there is no `.gpuls.json`.
  std::string settingsPath;
  std::shared_ptr<const CompileDatabase> database;
  std::shared_ptr<const FortlsSettings> fortls;
  /// The nearest folder that has one of those or a `.git`; empty if there is none.
  std::string projectFolder;
};

/// Finds settings files, reads each once, and keeps the last good version of one that breaks. Thread-safe.
class SettingsStore {
public:
  /// `onLookIn` hears of each folder before a settings file is looked for in it.
  SettingsStore(FileStore& files, std::function<void(llvm::StringRef)> onLookIn)
      : files_(files), onLookIn_(std::move(onLookIn)) {}

  /// Whether a file or folder of this name can bring settings.
  static bool isSettingsName(llvm::StringRef name);

  std::shared_ptr<const FolderSettings> of(llvm::StringRef folder);
  /// The compile commands of a folder that the user named. It is a problem if it has none.
  std::shared_ptr<const CompileDatabase> databaseIn(llvm::StringRef buildDir);

  /// The mistakes in the files read since the last `reload`. One without a location is about a missing file.
  std::vector<Diagnostic> problems() const;
  /// Everything will be read anew.
  void reload();

private:
  template <typename T>
  struct Loaded {
    std::shared_ptr<const T> value;
    bool exists = false;
    bool isCurrent = false;
  };

  template <typename T, typename Read>
  const Loaded<T>& load(llvm::StringMap<Loaded<T>>& cache, const std::string& path, Read read);
  const Loaded<CompileDatabase>& loadDatabase(llvm::StringRef folder);
  std::shared_ptr<const FolderSettings> lookUp(llvm::StringRef folder);

  FileStore& files_;
  std::function<void(llvm::StringRef)> onLookIn_;
  mutable std::mutex mutex_;
  llvm::StringMap<std::shared_ptr<const FolderSettings>> folders_;
  llvm::StringMap<Loaded<Settings>> settings_;
  llvm::StringMap<Loaded<CompileDatabase>> databases_;
  llvm::StringMap<Loaded<FortlsSettings>> fortls_;
  std::vector<Diagnostic> problems_;
};

} // namespace gpuls
