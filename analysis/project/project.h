#pragma once

#include "analysis/project/files/source_walk.h"
#include "analysis/project/hip_builds.h"
#include "analysis/project/settings/settings_store.h"

#include <map>

namespace gpuls {

/// Which files there are, and which settings hold for each. Paths are absolute.
/// Queries may run side by side; a change needs the project to itself.
class Project {
public:
  /// Hear of each folder before it is read, so that a watch set there misses nothing. Thread-safe.
  struct Observers {
    std::function<void(llvm::StringRef)> settingsFolder;
    std::function<void(llvm::StringRef)> sourceFolder;
  };

  explicit Project(FileStore& files, Observers observers = {});

  /// The command line's or the editor's, which beat all others.
  void setUserSettings(Settings settings) { user_ = std::move(settings); }
  /// The folders that the user works in. One is taken for a file's project if nothing else marks that.
  void setWorkingFolders(std::vector<std::string> folders) { workingFolders_ = std::move(folders); }
  /// Modules will be looked for in the project of this folder. False if they already are.
  bool searchProjectOf(llvm::StringRef folder);
  void searchNothing() { searched_.clear(); }
  void reloadSettings();
  /// Whether a file that came, went or changed may change what a build gives a HIP source.
  bool hipBuildsRestOn(llvm::StringRef path) { return hipBuilds_.restOn(path); }

  /// Lays what the user and the compile commands say over `settings`, which are those of a Fortran file's build. A
  /// HIP or C++ source's build is read here.
  FileSettings settingsOf(llvm::StringRef path, FileSettings settings = {});
  Severities severitiesOf(llvm::StringRef path);
  /// The `format` setting, over what other tools' files say.
  CodeStyle styleOf(llvm::StringRef path);
  /// Whether the user listed the file's targets, as opposed to a compile command or the defaults.
  bool namesTargets(llvm::StringRef path);
  /// `Fortran`, `Hip` or `None`. It may read the file.
  Language languageOf(llvm::StringRef path);

  /// The Fortran and HIP files below the folders.
  FoundFiles findSources(llvm::ArrayRef<std::string> folders);
  std::string projectFolderOf(llvm::StringRef folder);
  /// The Fortran files of the project in that folder.
  std::vector<std::string> findFortranSources(const std::string& projectFolder);
  /// The Fortran files of the searched projects.
  std::vector<std::string> findModuleSources();
  /// Their C, C++ and HIP source files.
  std::vector<std::string> findCSources();
  /// Their files of any kind, but for the excluded ones.
  std::vector<std::string> findSearchedFiles(llvm::function_ref<bool(llvm::StringRef)> wants);
  /// Whether the file lies in a searched project, with all links followed.
  bool contains(llvm::StringRef path) const;

  /// The path by which the searched projects know a file that links may give several. As given if they have none.
  std::string knownPathOf(llvm::StringRef path);

  /// The `.gpuls.json` that holds for the file, or where a new one belongs.
  std::string settingsPathOf(llvm::StringRef path);
  std::vector<Diagnostic> settingsProblems() const { return store_.problems(); }

private:
  using Sections = llvm::SmallVector<const SettingsSection*, 4>;

  std::shared_ptr<const FolderSettings> around(llvm::StringRef path);
  /// Those of `.gpuls.json` and the user that cover the path, the weakest first.
  Sections sectionsOf(llvm::StringRef path, const FolderSettings& folder) const;
  bool isExcluded(llvm::StringRef path);
  bool isFortranSource(llvm::StringRef path);
  bool dependsOnItsName(llvm::StringRef link, llvm::StringRef target);
  bool search(const std::string& folder);
  bool enter(llvm::StringRef folder);
  std::vector<std::string> findIn(llvm::ArrayRef<std::string> tops, llvm::function_ref<bool(llvm::StringRef)> wants);

  FileStore& files_;
  SettingsStore store_;
  HipBuilds hipBuilds_;
  std::function<void(llvm::StringRef)> onSourceFolder_;
  Settings user_;
  std::vector<std::string> workingFolders_;
  /// Each with its real path.
  std::map<std::string, std::string> searched_;
};

} // namespace gpuls
