#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/fortran/ide/query.h"

namespace gpuls::fortran {

/// The name under the cursor, and why it cannot be renamed whatever the new name. No name: an empty span.
struct RenameTarget {
  Span span;
  std::string refusal;
};

/// Lists the paths of the project's C and C++ files, which may know an entity by its name for the linker.
using CSources = std::function<std::vector<std::string>()>;

RenameTarget prepareRename(const Query& query);
/// A name that a USE gave is renamed alone; otherwise the entity is, with all that must keep the same name,
/// in every configuration.
Renaming rename(const Query& query, llvm::StringRef newName, const CSources& cSources = {});

} // namespace gpuls::fortran
