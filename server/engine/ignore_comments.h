#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"
#include "analysis/project/files/language.h"

#include <map>

namespace gpuls {

/// The `gpuls: ignore CODE, CODE` comments of one file.
class IgnoreComments {
public:
  IgnoreComments(SourceFilePtr file, Language language);

  /// For a finding in that file.
  bool silences(const Diagnostic& finding) const;

private:
  SourceFilePtr file_;
  /// By a rule's code and the last line that a comment speaks of, the first such line.
  std::map<std::pair<std::string, uint32_t>, uint32_t> ignored_;
};

} // namespace gpuls
