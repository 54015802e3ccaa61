#include "analysis/fortran/ide/entity_search.h"

#include "analysis/fortran/ide/use_index.h"
#include "analysis/fortran/sema/file_queue.h"

#include <llvm/ADT/SetVector.h>

#include <map>

namespace gpuls::fortran {
namespace {

using TieKind = FileUses::Tie::Kind;

/// Gathers the entities of one name, and the ties between them. Those that the ties lead to from the start are the
/// answer.
class Search {
public:
  Search(const Query& query, llvm::ArrayRef<Occurrence> start, Reach reach)
      : query_(query), reach_(reach), name_(start.front().name), own_(usesOfName(query.view, name_)),
        ownIndex_(query.workspace), index_(query.uses ? *query.uses : ownIndex_) {
    for (const Occurrence& occurrence : start) {
      if (occurrence.name != name_ || occurrence.isMacro != start.front().isMacro)
        continue;
      members_.insert(keyOf(occurrence));
      if (occurrence.symbol && occurrence.symbol->kind == SymbolKind::Binding)
        loosestTie_ = TieKind::Override;
    }
  }

  EntityUses run() {
    take(query_.view.analysis.file, own_);
    spread();
    const auto leavesFile = [&](const FileUses::Entity& entity) {
      return members_.contains(entity.key) && entity.leavesFile;
    };
    if (reach_ != Reach::File && llvm::any_of(own_.entities, leavesFile))
      searchProject();
    EntityUses result{.name = name_};
    for (const auto& [file, uses] : taken_)
      for (const FileUses::Entity& entity : uses->entitiesNamed(name_))
        if (members_.contains(entity.key))
          addPlaces(file, uses->placesOf(entity), result);
    std::ranges::sort(result.uses, {}, [](const auto& use) { return std::tie(use.location, use.role, use.analysed); });
    return result;
  }

private:
  static void addPlaces(FileId file, llvm::ArrayRef<FileUses::Place> places, EntityUses& result) {
    for (const FileUses::Place& place : places) {
      result.uses.push_back({place.location, place.role, file});
      if (place.isDeclaration)
        result.declarations.insert(place.location);
    }
  }

  void searchProject() {
    std::vector<FileId> unindexed;
    for (const FileId file : query_.workspace.projectFiles())
      if (file != query_.view.analysis.file && !takeIndexed(file))
        unindexed.push_back(file);
    spread();
    // Of the rest, only those are analysed whose text has a name that leads to the entity.
    llvm::SetVector<Name> names;
    names.insert(name_);
    for (size_t next = 0; next < names.size() && !unindexed.empty(); ++next) {
      // An operator is spelled in too many ways to look for.
      const llvm::StringRef text = names[next].str().ends_with(")") ? "" : names[next].str();
      const std::vector<FileId> files = query_.workspace.filesMentioning(text, unindexed);
      FileQueue(query_.workspace, files)
          .visitAll([&](FileId file) { index_.add(file, query_.cancellation); }, query_.cancellation);
      std::erase_if(unindexed, [&](FileId file) { return takeIndexed(file); });
      spread();
      addOtherNames(names);
    }
  }

  void addOtherNames(llvm::SetVector<Name>& names) const {
    for (const auto& [file, uses] : taken_)
      for (const auto& [entity, other] : uses->otherNames)
        if (members_.contains(entity))
          names.insert(other);
    // A generic that leads to the entity may have been renamed in turn.
    for (const auto& [file, uses] : taken_)
      for (const auto& [remote, local] : uses->renames)
        if (remote != name_ && names.contains(remote))
          names.insert(local);
  }

  bool takeIndexed(FileId file) {
    const FileUses* uses = index_.find(file);
    if (uses)
      take(file, *uses);
    return uses != nullptr;
  }

  void take(FileId file, const FileUses& uses) {
    taken_.emplace_back(file, &uses);
    for (const FileUses::Tie& next : uses.ties)
      if (next.name == name_ && next.kind <= loosestTie_)
        tie(next.left, next.right);
    for (const FileUses::Entity& entity : uses.entitiesNamed(name_)) {
      if (entity.isDefinedElsewhere && reach_ != Reach::File)
        if (const Symbol* definition = query_.workspace.externalNamed(name_, uses.mainFile).symbol)
          tie(entity.key, keyOf(*definition));
      // One place in an included file stands for an entity of each file that includes it.
      for (const FileUses::Place& place : uses.placesOf(entity))
        if (place.role == Occurrence::Role::Written && !entity.isMacro &&
            (place.isDeclaration || place.location.file != uses.mainFile))
          tie(entity.key, firstAt_.try_emplace(place.location, entity.key).first->second);
    }
  }

  void spread() {
    std::vector<EntityKey> waiting(members_.begin(), members_.end());
    while (!waiting.empty()) {
      const auto [first, last] = ties_.equal_range(waiting.back());
      waiting.pop_back();
      for (auto tie = first; tie != last; ++tie)
        if (members_.insert(tie->second).second)
          waiting.push_back(tie->second);
    }
  }

  void tie(EntityKey left, EntityKey right) {
    if (left == right)
      return;
    ties_.emplace(left, right);
    ties_.emplace(right, left);
  }

  const Query& query_;
  Reach reach_;
  Name name_;
  FileUses own_;
  UseIndex ownIndex_;
  UseIndex& index_;
  TieKind loosestTie_ = TieKind::SameEntity;
  std::vector<std::pair<FileId, const FileUses*>> taken_;
  std::set<EntityKey> members_;
  std::multimap<EntityKey, EntityKey> ties_;
  std::map<Location, EntityKey> firstAt_;
};

} // namespace

EntityUses findUses(const Query& query, llvm::ArrayRef<Occurrence> start, Reach reach) {
  return Search(query, start, reach).run();
}

} // namespace gpuls::fortran
