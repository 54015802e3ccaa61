#pragma once

#include "analysis/base/file_settings.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace gpuls::fortran {

/// Outcomes that are laid down for tests of the preprocessor, whatever the macros are. They show a file as another
/// build reads it, with no need to find macros that lead there. A test is what a condition joins with `&&`, `||` and
/// `!`, such as `defined(GPU)`, `KIND == 8` or `0`.
class Assumptions {
public:
  Assumptions() = default;
  /// Those that `applyTo` has put there.
  explicit Assumptions(const FileSettings& settings);

  /// Also turns CUDA, OpenMP and OpenACC on or off with their macros.
  void applyTo(FileSettings& settings) const;

  bool empty() const { return outcomes_.empty(); }
  /// Adds what it takes for the condition to have that value. False, and no change, if that goes against what is here.
  bool require(llvm::StringRef condition, bool holds);
  /// `evaluate` is given each part of the text for which nothing is laid down.
  bool decide(llvm::StringRef condition, llvm::function_ref<bool(llvm::StringRef)> evaluate) const;
  /// Whether no macros could have these outcomes, as with `#if 0`.
  bool isImpossible() const;

  /// Each is a condition itself. Constants are left out.
  static std::vector<std::string> testsIn(llvm::StringRef condition);

private:
  bool assume(const std::string& test, bool holds);

  std::map<std::string, bool> outcomes_;
};

} // namespace gpuls::fortran
