#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/source_file.h"
#include "analysis/project/files/path_pattern.h"
#include "analysis/project/settings/settings_layer.h"

namespace gpuls {

/// What gpuls takes from the settings of fortls.
struct FortlsSettings {
  std::string folder;
  SettingsLayer layer;
  std::vector<PathPattern> excludedPaths;
  /// Empty for the whole folder.
  std::vector<PathPattern> sourceDirs;
  /// Source folders that lie outside `folder`.
  std::vector<std::string> outsideDirs;
  std::vector<std::string> includedSuffixes;
  std::vector<std::string> excludedSuffixes;

  bool excludesSource(llvm::StringRef path) const;
  bool addsSource(llvm::StringRef path) const;
};

/// In the order in which fortls looks for them.
inline constexpr llvm::StringLiteral fortlsFileNames[] = {".fortlsrc", ".fortls.json", ".fortls"};

/// The file is another tool's, so a mistake in it is only a note, and keys that we do not use are passed over.
std::optional<FortlsSettings> readFortlsSettings(const SourceFile& file, std::vector<Diagnostic>& problems);

} // namespace gpuls
