#pragma once

#include "analysis/base/code_style.h"
#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"
#include "analysis/project/files/language.h"
#include "analysis/project/files/path_pattern.h"
#include "analysis/project/settings/settings_layer.h"

#include <map>

namespace gpuls {

/// What the user has chosen for some rules, by code.
using Severities = std::map<std::string, Severity>;

/// The top level of a settings file, or one of its overrides.
struct SettingsSection {
  /// Empty for every file.
  std::vector<PathPattern> files;
  std::vector<PathPattern> exclude;
  /// Absolute; empty if not set.
  std::string buildDir;
  /// `flags`, as each language's compiler would take them.
  SettingsLayer fortranFlags;
  SettingsLayer hipFlags;
  SettingsLayer keys;
  Severities severities;
  CodeStyle style;

  bool covers(llvm::StringRef path) const { return files.empty() || matchesAny(files, path); }
  void applyTo(FileSettings& settings, Language language) const;
};

/// From the weakest section to the strongest.
using Settings = std::vector<SettingsSection>;

inline constexpr llvm::StringLiteral settingsFileName = ".gpuls.json";

/// The keys that the top level and an override have in common.
inline constexpr llvm::StringRef settingsKeys[] = {"targets", "defines",  "ignore", "includeDirs", "exclude",
                                                   "flags",   "pedantic", "cuda",   "compile",     "allTargets",
                                                   "memory",  "buildDir", "config", "severity",    "format"};

/// Reads `.gpuls.json`, or editor settings of that form, with paths relative to `folder`. Null if it has a mistake.
std::optional<Settings> readSettings(const SourceFile& file, llvm::StringRef folder, FileStore& files,
                                     std::vector<Diagnostic>& problems);

} // namespace gpuls
