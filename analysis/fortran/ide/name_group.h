#pragma once

#include "analysis/fortran/ide/name_survey.h"

#include <llvm/ADT/EquivalenceClasses.h>

#include <set>

namespace gpuls::fortran {

/// The entities and places that must change their name together with one place, as far as some surveys show.
class NameGroup {
public:
  NameGroup(llvm::ArrayRef<const NameSurvey*> surveys, Location start);

  bool contains(EntityKey key) const { return key == start_ || classes_.isEquivalent(key, start_); }
  /// Whether any of the entities has the trait.
  bool has(bool NameSurvey::Entity::* trait) const {
    return llvm::any_of(entities, [&](const NameSurvey::Entity* entity) { return entity->*trait; });
  }

  std::set<Location> places;
  std::vector<const NameSurvey::Entity*> entities;
  /// Of those that supply a module of the group's, several are equally likely to be built.
  std::vector<Name> tiedModules;
  /// Those that tie the group to an entity which no survey has shown, and which one of their modules must have.
  std::vector<FileId> looseEnds;

private:
  void tiePlaces(llvm::ArrayRef<const NameSurvey*> surveys);
  void tieExternals(llvm::ArrayRef<const NameSurvey*> surveys);
  void tieModules(llvm::ArrayRef<const NameSurvey*> surveys);

  EntityKey start_;
  llvm::EquivalenceClasses<EntityKey> classes_;
};

} // namespace gpuls::fortran
