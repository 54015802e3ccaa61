#pragma once

#include "analysis/project/build/cmake/compilers.h"
#include "analysis/project/build/cmake/disk.h"

namespace gpuls::build::cmake {

inline constexpr llvm::StringLiteral presetsFileName = "CMakePresets.json";

/// A preset or a toolchain file: a whole way to configure, which a project ships and its user picks.
struct Setup {
  Choice choice;
  /// What it stands for. The environment's variables are named `ENV{NAME}`.
  std::map<std::string, std::string> variables;
  /// Null if it leaves that open.
  const Toolchain* compiler = nullptr;
};

struct Setups {
  std::vector<Setup> all;
  /// About a broken `CMakePresets.json`.
  std::optional<Diagnostic> problem;
  /// The files that all this rests on.
  std::set<std::string> buildFiles;
};

Setups findSetups(Disk& disk);

} // namespace gpuls::build::cmake
