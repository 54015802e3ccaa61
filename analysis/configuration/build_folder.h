#pragma once

#include "analysis/configuration/configuration.h"

#include <functional>

namespace gpuls::configuration {

/// One of a folder's builds, and what is chosen for it.
struct Invocation {
  size_t build = 0;
  std::vector<build::Choice> choices;

  Invocation with(const build::Choice& choice) const { return {build, build::withChoice(choices, choice)}; }
  auto operator<=>(const Invocation&) const = default;
};

struct Outcome {
  Invocation invocation;
  build::Plan plan;
  /// Several if a source is compiled in several ways; none if the build stops, or compiles no Fortran.
  std::vector<ConfigurationPtr> configurations;
};

/// Whether the text of a build file has that very name.
bool namesOutsideComments(llvm::StringRef text, llvm::StringRef name);

/// The Makefiles, CMake project and fpm package of one folder, and each way of running them that has been tried.
class BuildFolder {
public:
  /// `listSources` gives the Fortran files below the folder.
  BuildFolder(std::string folder, FileStore& files, std::function<std::vector<FileId>()> listSources);

  /// Whether a file of that name can be part of a build.
  static bool isBuildFileName(llvm::StringRef name);

  size_t buildCount() const { return builds_.size(); }
  const std::string& pathOf(size_t build) const { return builds_[build]->path(); }
  const Outcome& tryOut(const Invocation& invocation);
  const std::map<Invocation, Outcome>& outcomes() const { return outcomes_; }
  /// The reverse of a configuration's name. Null if the builds have no such choices.
  ConfigurationPtr named(llvm::StringRef name);

private:
  FlagsPtr flagsOf(const std::shared_ptr<const build::Command>& command);
  std::string nameOf(const Invocation& invocation) const;
  std::vector<ConfigurationPtr> configurationsOf(const Invocation& invocation, const build::Plan& plan);
  void addUnlisted(const build::Plan& plan, Configuration& configuration);

  std::string folder_;
  FileStore& files_;
  std::function<std::vector<FileId>()> listSources_;
  build::Builds builds_;
  std::map<Invocation, Outcome> outcomes_;
  llvm::DenseMap<const build::Command*, FlagsPtr> flags_;
};

} // namespace gpuls::configuration
