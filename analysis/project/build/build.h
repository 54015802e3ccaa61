#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"

#include <map>
#include <set>

namespace gpuls::build {

inline constexpr Rule unreadableBuildFile{"unreadable-build-file", Severity::Note};

/// One argument of a command, as the compiler would get it, and the place in a build file that gave it.
struct Word {
  std::string text;
  Location origin;
};

/// How a source is compiled. Sources that are compiled alike share one.
struct Command {
  /// Absolute. Relative paths among the words start here.
  std::string folder;
  /// The compiler, if it is known, and then its options, without the source and the output.
  std::vector<Word> words;
  /// False if some options are missing, because they rest on something that could not be read.
  bool isWhole = true;
};

/// Something that the user can choose when building.
struct Choice {
  enum class Kind : uint8_t {
    /// `make NAME=VALUE`, or `cmake -DNAME=VALUE`.
    Variable,
    /// `make VALUE`, a feature or a profile. `name` is empty.
    Goal,
    /// The template `value` is copied to the missing file `name`. Both are relative to the build's folder.
    Template,
  };

  Kind kind = Kind::Variable;
  std::string name;
  std::string value;

  std::string spelling() const;
  auto operator<=>(const Choice&) const = default;
};

/// `choices` are sorted, and stay so. The new one replaces an earlier one of its kind and name.
std::vector<Choice> withChoice(std::vector<Choice> choices, const Choice& choice);

/// What a build would compile, under one set of choices. Paths are absolute.
struct Plan {
  /// The Fortran, C, C++ and HIP sources that exist. Each has its different commands, in the build's order.
  std::map<std::string, std::vector<std::shared_ptr<const Command>>> sources;
  /// What a Fortran source that is not listed would most likely get. May be null.
  std::shared_ptr<const Command> usualCommand;
  /// Files that a generator reads, and no compiler.
  std::set<std::string> generatorInputs;
  /// Whether a file that is neither in `sources` nor named in one of `buildFiles` is surely not compiled by this run.
  bool listsAllSources = false;
  /// The build stops with an error of its own under these choices, whatever is installed.
  bool isRefused = false;
  /// The work on it took all that one plan may.
  bool isPastLimit = false;
  /// Each would change the outcome of a test that this run met, or select another goal or template. In the order met.
  /// One replaces an earlier choice of the same kind and name.
  std::vector<Choice> furtherChoices;
  /// The build files that this run read, and those that it looked for in vain.
  std::set<std::string> buildFiles;
  /// At most one for each build file that is broken, recursive or too large.
  std::vector<Diagnostic> problems;
};

/// A Makefile, a CMake project or an fpm package. Its files are read once and kept, and nothing in them is run.
class Build {
public:
  virtual ~Build() = default;

  /// The absolute path of the file that the tool is given.
  virtual const std::string& path() const = 0;
  virtual Plan plan(llvm::ArrayRef<Choice> choices) = 0;
};

using Builds = std::vector<std::unique_ptr<Build>>;

} // namespace gpuls::build
