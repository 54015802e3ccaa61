#pragma once

#include "analysis/base/file_settings.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace gpuls {

/// What one source of settings says. What it leaves empty stays as the weaker sources have it.
struct SettingsLayer {
  std::vector<MacroSetting> macros;
  std::vector<std::string> includeDirs;
  std::vector<std::string> targets;
  /// Taken out of the weaker sources' targets.
  std::vector<std::string> removedTargets;
  std::vector<std::string> ignoredRules;
  std::vector<std::string> clangOptions;
  std::optional<bool> allTargets;
  std::optional<bool> pedantic;
  std::optional<bool> compile;
  std::optional<MemoryMode> memory;
  std::optional<std::string> configuration;
  std::optional<FortranCompiler> compiler;
  std::optional<bool> cuda;
  std::optional<SourceForm> form;
  std::optional<unsigned> fixedLineLength;
  std::optional<bool> openAcc;
  std::optional<bool> openMp;
  std::optional<uint8_t> defaultRealKind;
  std::optional<uint8_t> defaultIntegerKind;
  std::optional<bool> promotesReal4;
  std::optional<bool> savesLocals;
  std::optional<unsigned> maxRegisters;
  std::optional<bool> hip;

  // Each takes a value as the user wrote it. The error's message is for the user.
  /// `NAME`, which gives 1, or `NAME=VALUE`.
  llvm::Error define(llvm::StringRef definition);
  llvm::Error undefine(llvm::StringRef name);
  llvm::Error addTarget(llvm::StringRef name);
  llvm::Error ignoreRule(llvm::StringRef code);
  llvm::Error setMemory(llvm::StringRef mode);

  /// As a build names it, so it may be unknown.
  void addBuildTarget(llvm::StringRef name);

  /// Lays this over the settings of the weaker sources.
  void applyTo(FileSettings& settings) const;
};

} // namespace gpuls
