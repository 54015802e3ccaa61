#pragma once

#include "analysis/fortran/ide/configurations.h"
#include "analysis/fortran/ide/file_uses.h"
#include "analysis/fortran/ide/link_names.h"
#include "analysis/fortran/ide/rename_layout.h"

namespace gpuls::fortran {

/// All that a rename needs of one file in one configuration, whichever of the entities of the name it turns out to
/// change. It holds nothing of the analysis.
struct NameSurvey {
  /// Where the name is written.
  struct Place {
    Location location;
    EntityKey entity;
    /// It lies in text that this configuration leaves out.
    bool isGuess = false;
    bool isUnbreakable = false;
  };

  /// A name that a USE gives is an entity of its own.
  struct Entity {
    EntityKey key;
    /// What a look-up of the name finds.
    EntityKey symbol;
    /// Where it is declared.
    FileId home = FileId::None;
    bool leavesFile = false;
    /// A file may name it with no USE.
    bool isGlobal = false;
    bool isCommonBlock = false;
    /// It is reached through an object or a procedure, and so through any USE.
    bool isMember = false;
    bool isKeyword = false;
    /// It is more than a sign of a procedure that is elsewhere.
    bool isDefined = false;
    Linkage linkage;
  };

  /// A declaration or a call of an external procedure.
  struct External {
    EntityKey key;
    /// It is tied to the one definition that can be meant.
    bool isCertain = false;
    std::string whyUndefined;
  };

  struct ModuleEntity {
    EntityKey key;
    Name module;
    /// The same in each file that has such a module.
    EntityKey path;
  };

  struct Obstacle {
    /// The key of an entity or of a place.
    EntityKey subject;
    std::string why;
  };

  FileId file = FileId::None;
  std::vector<SourceFilePtr> texts;
  LineLayout layout;
  TakenBranches taken;
  bool hasProgram = false;

  std::vector<Place> places;
  std::vector<Entity> entities;
  /// Keys that must keep the same name.
  std::vector<std::pair<EntityKey, EntityKey>> ties;
  /// Those of them that are entities which the file does not name, such as an overridden binding.
  std::vector<EntityKey> unnamed;
  /// Where the parser has read the name's letters, and where it found a name but no meaning.
  std::vector<Location> read;
  std::vector<Location> unresolved;

  /// Of external procedures.
  std::vector<EntityKey> definitions;
  std::vector<External> externals;
  std::vector<ModuleEntity> moduleEntities;
  /// The modules in use that several files are equally likely to supply.
  std::vector<Name> tiedModules;

  std::vector<Obstacle> obstacles;
  /// There would be a clash if every entity of the name were changed.
  bool mayClash = false;
};

/// `spelling` is the new name as it will be written.
NameSurvey surveyName(Workspace& workspace, const FileView& view, NamePair names, llvm::StringRef spelling);

/// Ties together all that one place stands for, in any file and configuration.
EntityKey keyOf(Location place);

/// Of an entity that has BIND(C) without NAME=.
std::string whyBound(Name name);

} // namespace gpuls::fortran
