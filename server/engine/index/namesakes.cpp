#include "server/engine/index/namesakes.h"

#include "server/engine/bridge/c_sources.h"
#include "server/engine/index/c_words.h"

namespace gpuls::indexing {
namespace {

/// What the linker sees of an entity.
struct Linked {
  uint64_t symbol = 0;
  FileSet declaredIn;
  FileSet definedIn;
  bool isUsed = false;
  bool isCodeOrData = false;
};

/// Those among `others` that lie nearest to `from`.
std::vector<const Linked*> nearest(const FileSet& from, const std::map<uint64_t, Linked>& others,
                                   llvm::function_ref<FileSet(const Linked&)> filesOf, const FileStore& store) {
  std::map<std::pair<size_t, bool>, std::vector<const Linked*>> byDistance;
  for (const Linked& other : llvm::make_second_range(others))
    for (const FileId to : filesOf(other))
      for (const FileId file : from)
        byDistance[distanceBetween(file, to, store)].push_back(&other);
  return byDistance.empty() ? std::vector<const Linked*>() : byDistance.begin()->second;
}

} // namespace

Pointed pointedAt(ProjectIndex& index, Location cursor, llvm::function_ref<bool(const IndexedSymbol&)> wants) {
  std::vector<Mention> here = index.mentionsIn(cursor.file);
  std::erase_if(here, [&](const Mention& each) {
    return !each.use->span.touches(cursor.span.begin) || !(each.has(UseRole::Refers) || each.has(UseRole::Declares)) ||
           (wants && !wants(each.symbol()));
  });
  if (here.empty())
    return {};
  // A constructor's declaration names its class too.
  const auto rankOf = [&](const Mention& each) {
    return std::tuple(!each.has(UseRole::Spelled), each.use->span.end == cursor.span.begin,
                      !each.has(UseRole::Declares), llvm::StringRef(each.symbol().name));
  };
  const Mention best = std::ranges::min(here, {}, rankOf);
  Pointed pointed{best.place(), best.symbol().name, {}, /*isLocal=*/true};
  for (const Mention& each : here)
    if (rankOf(each) == rankOf(best)) {
      pointed.symbols.insert(each.symbol().id);
      pointed.isLocal &= each.symbol().isLocal;
    }
  return pointed;
}

Namesakes::Namesakes(ProjectIndex& index, llvm::StringRef name)
    : index_(index), mentions_(index.mentionsOf([&](const IndexedSymbol& symbol) { return symbol.name == name; })) {
  for (const Mention& mention : mentions_)
    entities_.insert(mention.symbol().id);
  joinAtOnePlace(/*onlyDeclarations=*/true);
  joinAsLinker();
}

void Namesakes::joinAtOnePlace(bool onlyDeclarations) {
  const Mention* previous = nullptr;
  for (const Mention& mention : mentions_) {
    if (!mention.has(UseRole::Spelled) || (onlyDeclarations && !mention.has(UseRole::Declares)))
      continue;
    if (previous && previous->place() == mention.place())
      entities_.unionSets(previous->symbol().id, mention.symbol().id);
    previous = &mention;
  }
}

void Namesakes::joinAsLinker() {
  std::map<uint64_t, std::map<uint64_t, Linked>> byLinkName;
  for (const Mention& mention : mentions_) {
    const IndexedSymbol& symbol = mention.symbol();
    if (symbol.linkName == 0)
      continue;
    Linked& entity = byLinkName[symbol.linkName][entities_.getLeaderValue(symbol.id)];
    entity.symbol = symbol.id;
    entity.isUsed |= mention.has(UseRole::Refers);
    entity.isCodeOrData = symbol.kind != EntityKind::Type;
    if (mention.has(UseRole::Defines) && symbol.kind != EntityKind::Module)
      entity.definedIn.insert(mention.file);
    else if (mention.has(UseRole::Declares))
      entity.declaredIn.insert(mention.file);
  }
  ProjectTexts& texts = index_.texts();
  const auto servesOthers = [&](FileId file) {
    return texts.isSource(file) && !definesMain(texts.textOf(file)->text());
  };
  const FileStore& store = index_.engine().files();
  for (const auto& entities : llvm::make_second_range(byLinkName)) {
    const bool isDefined = llvm::any_of(entities, [](const auto& each) { return !each.second.definedIn.empty(); });
    for (const Linked& entity : llvm::make_second_range(entities)) {
      std::vector<const Linked*> partners;
      if (!isDefined)
        partners = {&entities.begin()->second};
      else if (entity.definedIn.empty())
        partners = nearest(entity.declaredIn, entities, std::mem_fn(&Linked::definedIn), store);
      // Another version of a function, which a build may choose, in a file that does without the header.
      else if (entity.isCodeOrData && !entity.isUsed && entity.declaredIn.empty() &&
               llvm::all_of(entity.definedIn, servesOthers))
        partners = nearest(entity.definedIn, entities, std::mem_fn(&Linked::declaredIn), store);
      for (const Linked* partner : partners)
        entities_.unionSets(entity.symbol, partner->symbol);
    }
  }
}

void Namesakes::joinForRenaming() {
  joinAtOnePlace(/*onlyDeclarations=*/false);
  std::map<uint64_t, uint64_t> firstOfFamily;
  for (const Mention& mention : mentions_) {
    const IndexedSymbol& symbol = mention.symbol();
    if (symbol.family != 0)
      entities_.unionSets(symbol.id, firstOfFamily.try_emplace(symbol.family, symbol.id).first->second);
    if (mention.has(UseRole::Overridden) && mention.container())
      entities_.unionSets(symbol.id, mention.container()->id);
  }
}

SymbolSet Namesakes::leadersOf(const SymbolSet& symbols) const {
  SymbolSet leaders;
  for (const uint64_t symbol : symbols)
    if (entities_.contains(symbol))
      leaders.insert(entities_.getLeaderValue(symbol));
  return leaders;
}

std::vector<Mention> Namesakes::mentionsOf(const SymbolSet& symbols) const {
  const SymbolSet leaders = leadersOf(symbols);
  std::vector<Mention> found;
  llvm::copy_if(mentions_, std::back_inserter(found),
                [&](const Mention& each) { return leaders.contains(entities_.getLeaderValue(each.symbol().id)); });
  return found;
}

SymbolSet Namesakes::follow(SymbolSet methods, bool upwards) const {
  methods = leadersOf(methods);
  for (size_t known = 0; std::exchange(known, methods.size()) < methods.size();)
    for (const Mention& mention : mentions_) {
      const IndexedSymbol* overrider = mention.container();
      if (!mention.has(UseRole::Overridden) || !overrider || !entities_.contains(overrider->id))
        continue;
      const uint64_t above = entities_.getLeaderValue(mention.symbol().id);
      const uint64_t below = entities_.getLeaderValue(overrider->id);
      if (methods.contains(upwards ? below : above))
        methods.insert(upwards ? above : below);
    }
  return methods;
}

std::vector<Location> placesOf(llvm::ArrayRef<Mention> mentions, llvm::function_ref<bool(const Mention&)> wants) {
  std::set<Location> places;
  for (const Mention& mention : mentions)
    if (wants(mention))
      places.insert(mention.place());
  return {places.begin(), places.end()};
}

std::vector<Location> placesOf(llvm::ArrayRef<Mention> mentions, UseRole role) {
  return placesOf(mentions, [&](const Mention& each) { return each.has(role); });
}

FileSet filesOf(llvm::ArrayRef<Location> places) {
  FileSet files;
  for (const Location place : places)
    files.insert(place.file);
  return files;
}

} // namespace gpuls::indexing
