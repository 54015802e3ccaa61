#pragma once

#include "analysis/fortran/ide/occurrences.h"

namespace gpuls::fortran {

/// Tells an entity from any other in the project. For one that other files can name, it stays the same when text moves.
enum class EntityKey : uint64_t {};

inline EntityKey keyOfHash(size_t hash) { return EntityKey{hash}; }
EntityKey keyOf(const Symbol& symbol);
EntityKey keyOf(const Occurrence& occurrence);

/// Where one file names each entity. It holds nothing of the analysis that it was made from.
struct FileUses {
  struct Place {
    Location location;
    Occurrence::Role role;
    bool isDeclaration;
  };

  struct Entity {
    Name name;
    EntityKey key;
    uint32_t firstPlace = 0;
    uint32_t placeCount = 0;
    /// Other files may have places of it.
    bool leavesFile = false;
    bool isMacro = false;
    /// This file declares it as an external procedure.
    bool isDefinedElsewhere = false;
  };

  /// Two declarations under one name that belong together.
  struct Tie {
    enum class Kind : uint8_t { SameEntity, Override, Namesake };
    Name name;
    Kind kind;
    EntityKey left;
    EntityKey right;
  };

  /// A name under which a file may reach the entity without spelling its own.
  struct OtherName {
    EntityKey entity;
    Name name;
  };

  struct Rename {
    Name remote;
    Name local;
  };

  llvm::ArrayRef<Entity> entitiesNamed(Name name) const;
  llvm::ArrayRef<Place> placesOf(const Entity& entity) const {
    return llvm::ArrayRef(places).slice(entity.firstPlace, entity.placeCount);
  }

  /// The file that was parsed, which may include the one that was asked for.
  FileId mainFile = FileId::None;
  std::vector<Entity> entities;
  std::vector<Place> places;
  std::vector<Tie> ties;
  std::vector<OtherName> otherNames;
  std::vector<Rename> renames;
};

/// Of the entities of one name.
FileUses usesOfName(const FileView& view, Name name);
/// Of all the entities that a search from another file can reach.
FileUses sharedUses(const FileView& view);

/// An interface body or an EXTERNAL that stands for a procedure whose code is elsewhere.
bool isDeclaredOnly(const Symbol& symbol);

} // namespace gpuls::fortran
