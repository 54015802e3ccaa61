#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpuls {

/// nvfortran's `-gpu=mem:` modes.
enum class MemoryMode : uint8_t { Separate, Managed, Unified };

enum class SourceForm : uint8_t { Free, Fixed };

enum class FortranCompiler : uint8_t { Nvidia, Gnu, Flang, Intel, IntelClassic, Cray, Ibm, Nag };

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
  /// Canonical names (`sm_80`, `gfx90a`) as listed; empty for the defaults. A build's may be unknown.
  std::vector<std::string> targets;
  bool allTargets = false;
  std::vector<std::string> ignoredRules;
  bool pedantic = false;
  bool compile = true;
  MemoryMode memory = MemoryMode::Separate;
  /// The one configuration of the build to check; empty for all.
  std::string configuration;
  /// The configuration compiles other files, but not this one.
  bool isLeftOut = false;
  /// Nothing has said which macros the file is built with.
  bool mayLackMacros = true;

  /// Whose macros are predefined.
  FortranCompiler compiler = FortranCompiler::Nvidia;
  std::optional<bool> cuda;
  std::optional<SourceForm> form;
  std::optional<unsigned> fixedLineLength;
  bool openAcc = false;
  bool openMp = false;
  uint8_t defaultRealKind = 4;
  uint8_t defaultIntegerKind = 4;
  /// A real of kind 4 has kind 8, even where the 4 is written out.
  bool promotesReal4 = false;
  /// The local variables of procedures keep their values, as under `-Msave`.
  bool savesLocals = false;
  /// For each thread of a kernel without launch bounds; 0 for no limit.
  unsigned maxRegisters = 0;

  /// Further options for Clang, already passed through the list of allowed ones.
  std::vector<std::string> clangOptions;
  /// The file's compile command, if it has one, shows it to be HIP.
  bool hip = false;
  bool hasCompileCommand = false;
  /// Where the file's headers and fellow sources may be. Empty for Fortran, whose workspace lists them.
  std::string projectFolder;

  /// The kind that a real or a complex has if `written` is asked for.
  uint8_t realKind(uint8_t written) const { return promotesReal4 && written == 4 ? 8 : written; }

  bool operator==(const FileSettings&) const = default;
};

} // namespace gpuls
