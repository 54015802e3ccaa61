#pragma once

#include "server/engine/index/library_words.h"
#include "server/engine/index/rename_group.h"

namespace gpuls::indexing {

/// The places where a group's name is written but Clang has given it no meaning: in a branch that neither pass reads,
/// a pragma, an argument that a macro drops, a template with no instance, or code with errors. Such a word is renamed
/// only if nothing else could be meant.
struct UnreadWords {
  std::vector<Location> places;
  /// Why the rename must be refused, with the place.
  std::string doubt;
  /// The doubt is about a member's name, which reading the libraries' templates may settle.
  bool isAboutMember = false;
};

/// `units` are those that read the group's places.
UnreadWords findUnreadWords(ProjectIndex& index, const RenameGroup& group, llvm::StringRef newName,
                            llvm::ArrayRef<const Unit*> units, const LibraryWords& library);

} // namespace gpuls::indexing
