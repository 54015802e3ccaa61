#include "analysis/fortran/ide/name_group.h"

namespace gpuls::fortran {

NameGroup::NameGroup(llvm::ArrayRef<const NameSurvey*> surveys, Location start) : start_(keyOf(start)) {
  classes_.insert(start_);
  for (const NameSurvey* survey : surveys)
    for (const auto& [left, right] : survey->ties)
      classes_.unionSets(left, right);
  tiePlaces(surveys);
  tieExternals(surveys);
  tieModules(surveys);
  for (const NameSurvey* survey : surveys) {
    for (const NameSurvey::Place& place : survey->places)
      if (contains(keyOf(place.location)) && contains(place.entity))
        places.insert(place.location);
    for (const NameSurvey::Entity& entity : survey->entities)
      if (contains(entity.key))
        entities.push_back(&entity);
  }
  const auto isLoose = [&](EntityKey key) {
    return contains(key) &&
           llvm::none_of(entities, [&](const NameSurvey::Entity* entity) { return entity->key == key; });
  };
  for (const NameSurvey* survey : surveys)
    if (llvm::any_of(survey->unnamed, isLoose))
      looseEnds.push_back(survey->texts.front()->id());
}

/// A guess counts only where no configuration has shown what the word is.
void NameGroup::tiePlaces(llvm::ArrayRef<const NameSurvey*> surveys) {
  llvm::DenseSet<EntityKey> explained;
  for (const NameSurvey* survey : surveys) {
    for (const Location& place : survey->read)
      if (!llvm::is_contained(survey->unresolved, place))
        explained.insert(keyOf(place));
  }
  for (const NameSurvey* survey : surveys)
    for (const NameSurvey::Place& place : survey->places)
      if (!place.isGuess || !explained.contains(keyOf(place.location)))
        classes_.unionSets(place.entity, keyOf(place.location));
}

/// Where the project leaves doubt about a call, it may reach each definition that can be linked with it.
void NameGroup::tieExternals(llvm::ArrayRef<const NameSurvey*> surveys) {
  for (const NameSurvey* definer : surveys)
    for (const EntityKey definition : definer->definitions)
      for (const NameSurvey* user : surveys)
        for (const NameSurvey::External& external : user->externals)
          if (!external.isCertain && (user->file == definer->file || !user->hasProgram || !definer->hasProgram))
            classes_.unionSets(external.key, definition);
}

void NameGroup::tieModules(llvm::ArrayRef<const NameSurvey*> surveys) {
  llvm::DenseSet<Name> tied;
  for (const NameSurvey* survey : surveys)
    tied.insert_range(survey->tiedModules);
  for (const NameSurvey* survey : surveys)
    for (const NameSurvey::ModuleEntity& entity : survey->moduleEntities)
      if (tied.contains(entity.module))
        classes_.unionSets(entity.key, entity.path);
  for (const NameSurvey* survey : surveys)
    for (const NameSurvey::ModuleEntity& entity : survey->moduleEntities)
      if (tied.contains(entity.module) && contains(entity.key))
        tiedModules.push_back(entity.module);
}

} // namespace gpuls::fortran
