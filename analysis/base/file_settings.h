#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpuls {

/// nvfortran's `-gpu=mem:` modes.
enum class MemoryMode : uint8_t { Separate, Managed, Unified };

enum class SourceForm : uint8_t { Free, Fixed };

/// A `-D` or, without a value, a `-U`.
struct MacroSetting {
  /// May carry a parameter list, as in `-D'F(x)=x'`.
  std::string name;
  std::optional<std::string> value;

  bool operator==(const MacroSetting&) const = default;
};

/// What holds for one file, once every source of settings is merged. An empty optional is decided from the file.
struct FileSettings {
  /// In order: a later one wins.
  std::vector<MacroSetting> macros;
  /// Absolute.
  std::vector<std::string> includeDirs;
  /// Canonical names (`sm_80`, `gfx90a`) as listed; empty for the defaults.
  std::vector<std::string> targets;
  bool allTargets = false;
  std::vector<std::string> ignoredRules;
  bool pedantic = false;
  bool compile = true;
  MemoryMode memory = MemoryMode::Separate;

  std::optional<bool> cuda;
  std::optional<SourceForm> form;
  std::optional<unsigned> fixedLineLength;
  bool openAcc = false;
  bool openMp = false;
  uint8_t defaultRealKind = 4;
  uint8_t defaultIntegerKind = 4;

  /// Further options for Clang, already passed through the list of allowed ones.
  std::vector<std::string> clangOptions;
  /// The file's compile command, if it has one, shows it to be HIP.
  bool hip = false;
  bool hasCompileCommand = false;
  /// Where the file's headers and fellow sources may be. Empty for Fortran, whose workspace lists them.
  std::string projectFolder;

  bool operator==(const FileSettings&) const = default;
};

} // namespace gpuls
