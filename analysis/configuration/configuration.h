#pragma once

#include "analysis/base/file_settings.h"
#include "analysis/project/build/build.h"

#include <mutex>

namespace gpuls::configuration {

/// The name of what a build does when nothing is chosen.
inline constexpr llvm::StringLiteral defaultName = "default";

/// A command, and the settings that it stands for.
struct Flags {
  std::shared_ptr<const build::Command> command;
  FileSettings settings;
  /// The options that change how a text is read. Sources that agree in them can share modules.
  std::set<std::string> flavour;
  /// The most lenient memory mode that the command's build files mention. It is looked for when first needed.
  mutable MemoryMode widestMemory = MemoryMode::Separate;
  mutable std::once_flag widestMemoryFound;
};
using FlagsPtr = std::shared_ptr<const Flags>;

FlagsPtr readFlags(std::shared_ptr<const build::Command> command, FileStore& files);

/// One way to build a set of Fortran sources.
struct Configuration {
  std::string name;
  /// The Makefile, CMakeLists.txt or fpm.toml; empty if there is none.
  std::string buildFile;
  std::map<FileId, FlagsPtr> sources;
  /// Those of `sources` that are only taken to be built, since the build's own list could not be read.
  std::set<FileId> assumed;
  /// Fortran files that only a generator reads.
  std::set<FileId> generatorInputs;
  /// By folder, and under "" for any other: what a file that is not among `sources` gets.
  std::map<std::string, FlagsPtr, std::less<>> nearby;
  /// Options that no build file gave. Each has the place in the sources that calls for it.
  std::vector<build::Word> inferred;
  /// Names that stay unresolved with the inferred macros, but that other macros may declare. In lower case.
  std::set<std::string> unsettledNames;

  /// The settings of any file, built or not.
  FileSettings settingsOf(FileId file, FileStore& files) const;
  /// Empty for a file that it does not compile.
  std::set<std::string> flavourOf(FileId file) const;
  bool anySource(llvm::function_ref<bool(const Flags&)> test) const;
  bool isWhole() const;
};
using ConfigurationPtr = std::shared_ptr<const Configuration>;

/// Adds options to the commands of the sources that `applies` accepts, and lists them as inferred.
Configuration withOptions(Configuration configuration, llvm::ArrayRef<build::Word> options, FileStore& files,
                          llvm::function_ref<bool(FileId)> applies);

/// What the user's own settings say, with which a configuration must agree.
struct Wishes {
  std::vector<MacroSetting> macros;
  std::optional<bool> cuda;

  std::string key() const;
  /// How far the configuration is from meeting them by itself; 0 if it does.
  unsigned unmetBy(const Configuration& configuration) const;
};

} // namespace gpuls::configuration
