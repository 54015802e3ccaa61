#pragma once

#include "analysis/project/settings/settings_file.h"

namespace gpuls {

enum class ExitStatus : uint8_t { Clean = 0, ErrorsFound = 1, Failure = 2 };

enum class OutputFormat : uint8_t { Text, Json, Sarif, Github };

struct CheckOptions {
  /// The real path of the working directory.
  std::string folder;
  /// Absolute.
  std::vector<std::string> paths;
  SettingsSection settings;
  OutputFormat format = OutputFormat::Text;
  bool showKernels = false;
  /// Absolute, or empty: the baseline to compare with, and the one to write.
  std::string baseline;
  std::string newBaseline;
  /// The same for the findings that are not to be reported.
  std::string known;
  std::string newKnown;
  /// Which fixes to apply, if any.
  std::optional<Safety> fixes;
  /// Print the changes as a patch, and write nothing.
  bool diff = false;
  bool warningsAsErrors = false;
  /// Zero for the default.
  unsigned threads = 0;
};

/// `gpuls --check`.
ExitStatus runCheck(const CheckOptions& options);

} // namespace gpuls
