#pragma once

#include "analysis/configuration/coverage.h"

namespace gpuls::configuration {

/// Finds sets of macros that make GPU code live and leave the fewest names unresolved, where no build gives them.
class MacroInference {
public:
  MacroInference(ConfigurationPtr base, Coverage& coverage);

  /// The base itself if no macro brings GPU code to life.
  ConfigurationPtr findMain();
  /// After `findMain`: the base, and those with the GPU code that the main one leaves out, if they hold together as
  /// well.
  std::vector<ConfigurationPtr> findOthers(size_t most);

private:
  /// Each `NAME` or `NAME=VALUE` with the directive that asks for it.
  using Macros = std::map<std::string, Location>;
  struct Guess {
    Macros macros;
    Configuration configuration;
    /// Filled in by `tryOut`.
    size_t faults = 0;
  };

  Guess guess(Macros macros);
  void tryOut(Guess& guess);
  void repair(Guess& guess);
  /// Each way in which few changes to the macros make one of the inactive regions live.
  std::vector<Guess> stepsFrom(const Guess& from, llvm::function_ref<bool(const Region&)> isWanted);
  std::optional<Macros> enable(const Guess& from, FileId file, const Region& region);
  bool isForGpu(const Region& region) const;

  ConfigurationPtr base_;
  Coverage& coverage_;
  /// Analyses of all the sources that may still be made.
  size_t trialsLeft_;
  /// Ids depend on the order in which threads met the files, and the result must not.
  std::vector<FileId> inOrderOfPath_;
  bool hasCudaLines_ = false;
  llvm::StringSet<> kernels_;
  Guess main_;
};

} // namespace gpuls::configuration
