#pragma once

#include "server/engine/index/namesakes.h"

namespace gpuls::indexing {

/// What is at the cursor, with all that must keep the same name.
struct RenameGroup {
  RenameGroup(ProjectIndex& index, const Pointed& pointed);

  bool has(bool IndexedSymbol::* trait) const {
    return llvm::any_of(own, [&](const Mention& each) { return each.symbol().*trait; });
  }
  /// For a local: whether the place lies in a function or template that has it.
  bool isInRegion(Location place) const {
    return llvm::any_of(regions,
                        [&](Location each) { return each.file == place.file && each.span.contains(place.span); });
  }

  std::string name;
  std::vector<Mention> own;
  /// The mentions of everything else with that name, in the whole project.
  std::vector<Mention> others;
  /// Where Clang has found the name written, in order.
  std::vector<Location> places;
  FileSet declaringFiles;
  FileSet definingFiles;
  bool isLocal = false;
  /// For a local: from its declaration to the end of the declaration around it.
  std::vector<Location> regions;
};

inline std::string inQuotes(llvm::StringRef name) { return "'" + name.str() + "'"; }

} // namespace gpuls::indexing
