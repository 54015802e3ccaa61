#pragma once

#include "server/engine/index/project_index.h"

#include <llvm/ADT/EquivalenceClasses.h>

namespace gpuls::indexing {

using SymbolSet = std::set<uint64_t>;

/// The symbols at a cursor, preferring a name to what is used there unnamed. All have one name.
struct Pointed {
  Location place;
  std::string name;
  SymbolSet symbols;
  bool isLocal = false;
};
/// Its name is empty if there are none.
Pointed pointedAt(ProjectIndex& index, Location cursor, llvm::function_ref<bool(const IndexedSymbol&)> wants = nullptr);

/// The symbols of one name, and which of them are one entity. A folder may hold many programs, so the same name and
/// type are not enough: declarations are one entity if a unit sees both, or the linker would have to join them.
class Namesakes {
public:
  Namesakes(ProjectIndex& index, llvm::StringRef name);

  /// Also joins what must keep the same name: all that one written name stands for, overrides, and each `family`.
  void joinForRenaming();

  /// In order of place.
  llvm::ArrayRef<Mention> all() const { return mentions_; }
  /// Those of the entities that the symbols belong to.
  std::vector<Mention> mentionsOf(const SymbolSet& symbols) const;
  /// The methods with all that they override, or with all that override them, however indirectly.
  SymbolSet withOverridden(SymbolSet methods) const { return follow(std::move(methods), /*upwards=*/true); }
  SymbolSet withOverriders(SymbolSet methods) const { return follow(std::move(methods), /*upwards=*/false); }

private:
  void joinAtOnePlace(bool onlyDeclarations);
  void joinAsLinker();
  SymbolSet leadersOf(const SymbolSet& symbols) const;
  SymbolSet follow(SymbolSet methods, bool upwards) const;

  ProjectIndex& index_;
  std::vector<Mention> mentions_;
  llvm::EquivalenceClasses<uint64_t> entities_;
};

/// In order, and each once.
std::vector<Location> placesOf(llvm::ArrayRef<Mention> mentions, llvm::function_ref<bool(const Mention&)> wants);
std::vector<Location> placesOf(llvm::ArrayRef<Mention> mentions, UseRole role);
FileSet filesOf(llvm::ArrayRef<Location> places);

} // namespace gpuls::indexing
