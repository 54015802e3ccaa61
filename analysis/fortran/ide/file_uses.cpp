#include "analysis/fortran/ide/file_uses.h"

#include "analysis/fortran/ide/name_at.h"

#include <llvm/ADT/Hashing.h>

namespace gpuls::fortran {
namespace {

using Role = Occurrence::Role;
using TieKind = FileUses::Tie::Kind;

const void* orderOf(Name name) { return name.str().data(); }

EntityKey keyOfPlace(Location place, Name name) {
  return keyOfHash(llvm::hash_combine(place.file, place.span.begin, place.span.end, orderOf(name)));
}

/// Whether no other file can name it, short of including the same text.
bool isLocal(const Symbol& symbol) {
  // The body of a separate module procedure may take its result from the interface.
  const bool isSharedResult = symbol.isResult && symbol.owner->symbol->has(Attribute::Module);
  return symbol.isData() && !symbol.owner->isModule() && !symbol.isDummy && !symbol.isComponent() && !isSharedResult;
}

class Gatherer {
public:
  Gatherer(const FileView& view, Name only) : view_(view), only_(only) { uses_.mainFile = view.syntax.mainFile().id(); }

  FileUses run(llvm::ArrayRef<Occurrence> occurrences) {
    for (const Occurrence& occurrence : occurrences)
      add(occurrence);
    view_.analysis.forEachScope([this](const Scope& scope) { addScope(scope); });
    arrange();
    return std::move(uses_);
  }

private:
  void add(const Occurrence& occurrence) {
    const uint32_t index = entityOf(occurrence);
    FileUses::Entity& entity = uses_.entities[index];
    ++entity.placeCount;
    entity.leavesFile |= occurrence.location.file != uses_.mainFile;
    places_.push_back({index, {occurrence.location, occurrence.role, occurrence.location == occurrence.entity}});
    if (occurrence.role != Role::Written || occurrence.isMacro)
      return;
    Name written = occurrence.name;
    if (!view_.textAt(occurrence.location).equals_insensitive(written.str()))
      written = writtenName(view_, occurrence);
    if (written != occurrence.name && renamed_.insert({index, written}).second)
      uses_.otherNames.push_back({entity.key, written});
    if (!atSamePlace_.empty() && atSamePlace_.front()->location != occurrence.location)
      atSamePlace_.clear();
    for (const Occurrence* other : atSamePlace_)
      if (other->name == occurrence.name)
        tie(entity.name, TieKind::SameEntity, entity.key, keyOf(*other));
    atSamePlace_.push_back(&occurrence);
    if (occurrence.symbol && occurrence.symbol->kind == SymbolKind::Generic)
      tieGenerics(occurrence, written);
  }

  uint32_t entityOf(const Occurrence& occurrence) {
    const Symbol* symbol = occurrence.symbol;
    if (const auto known = bySymbol_.find(symbol); known != bySymbol_.end())
      return known->second;
    const EntityKey key = keyOf(occurrence);
    const auto [entry, added] = byKey_.try_emplace(key, uses_.entities.size());
    if (added)
      uses_.entities.push_back({.name = occurrence.name, .key = key, .isMacro = occurrence.isMacro});
    FileUses::Entity& entity = uses_.entities[entry->second];
    entity.leavesFile |= symbol ? !isLocal(*symbol) : !occurrence.isConstruct();
    if (!symbol)
      return entry->second;
    entity.isDefinedElsewhere |=
        isDeclaredOnly(*symbol) && !symbol->has(Attribute::Module) && symbol->owner->unit->file == uses_.mainFile;
    // A function and its result, or a variable and a type guard's view of it, have one declaration.
    tie(entity.name, TieKind::SameEntity, key,
        byDeclaration_.try_emplace(keyOfPlace(symbol->location, symbol->name), key).first->second);
    if (const Symbol* shadowed = symbol->shadowed)
      tie(shadowed->kind == SymbolKind::DerivedType ? TieKind::SameEntity : TieKind::Namesake, *symbol, shadowed);
    return bySymbol_[symbol] = entry->second;
  }

  void tie(Name name, TieKind kind, EntityKey left, EntityKey right) {
    if (left != right && tied_.insert({left, right, static_cast<uint8_t>(kind)}).second)
      uses_.ties.push_back({name, kind, left, right});
  }

  void tie(TieKind kind, const Symbol& symbol, const Symbol* other) {
    if (other && other != &symbol && other->name == symbol.name && (!only_ || symbol.name == only_))
      tie(symbol.name, kind, keyOf(symbol), keyOf(*other));
  }

  /// Generics of one name add to each other where both are visible.
  void tieGenerics(const Occurrence& occurrence, Name written) {
    const Symbol& generic = *occurrence.symbol;
    const Scope* scope = view_.scopeAt(occurrence.location);
    if (!lookedUp_.insert({&generic, scope, written}).second)
      return;
    const Lookup found = generic.isComponent() ? lookupMember(*generic.owner->symbol, generic.name)
                         : scope               ? lookup(*scope, written)
                                               : Lookup();
    if (llvm::is_contained(found.symbols, &generic))
      for (const Symbol* other : found.symbols)
        tie(TieKind::SameEntity, generic, other);
  }

  void addOtherName(const Symbol* symbol, Name name) {
    if (symbol && symbol->name != name && (!only_ || symbol->name == only_))
      uses_.otherNames.push_back({keyOf(*symbol), name});
  }

  void addScope(const Scope& scope) {
    for (const Symbol* symbol : scope.declared) {
      if (symbol->kind == SymbolKind::Binding)
        addBinding(*symbol);
      for (const Symbol* specific : symbol->specifics) {
        addOtherName(specific, symbol->name);
        if (const Symbol& procedure = boundProcedure(*specific); &procedure != specific)
          addOtherName(&procedure, symbol->name);
      }
    }
    for (const auto& [local, imports] : scope.imported)
      if (const Name remote = imports.front().remote; remote != local)
        uses_.renames.push_back({remote, local});
    // A separate module procedure may repeat its dummies.
    if (scope.kind == ScopeKind::Procedure && scope.host && scope.symbol->has(Attribute::Module))
      tieDummies(TieKind::SameEntity, *scope.symbol,
                 lookup(*scope.host, scope.symbol->name).ofKind(SymbolKind::Procedure));
  }

  void addBinding(const Symbol& binding) {
    addOtherName(binding.interface, binding.name);
    const Symbol* parent = binding.owner->symbol->parentType;
    const Symbol* overridden = parent ? lookupMember(*parent, binding.name).ofKind(SymbolKind::Binding) : nullptr;
    tie(TieKind::Override, binding, overridden);
    tieDummies(TieKind::Namesake, binding, overridden);
  }

  void tieDummies(TieKind kind, const Symbol& left, const Symbol* right) {
    if (!right || !left.interface || !right->interface)
      return;
    for (const auto [first, second] : llvm::zip(left.interface->dummies, right->interface->dummies))
      if (first)
        tie(kind, *first, second);
  }

  /// Puts each entity's places together, and orders the entities for look-up by name.
  void arrange() {
    for (const FileUses::Tie& tie : only_ ? llvm::ArrayRef<FileUses::Tie>() : llvm::ArrayRef(uses_.ties))
      for (const EntityKey key : {tie.left, tie.right})
        if (const auto known = byKey_.find(key); known != byKey_.end())
          uses_.entities[known->second].leavesFile = true;
    const auto isLeftOut = [&](const FileUses::Entity& entity) { return !only_ && !entity.leavesFile; };
    uint32_t total = 0;
    for (FileUses::Entity& entity : uses_.entities) {
      entity.firstPlace = total;
      total += isLeftOut(entity) ? 0 : entity.placeCount;
      entity.placeCount = 0;
    }
    uses_.places.resize(total);
    for (const auto& [index, place] : places_)
      if (FileUses::Entity& entity = uses_.entities[index]; !isLeftOut(entity))
        uses_.places[entity.firstPlace + entity.placeCount++] = place;
    std::erase_if(uses_.entities, isLeftOut);
    uses_.entities.shrink_to_fit();
    std::ranges::sort(uses_.entities, {}, [](const FileUses::Entity& entity) { return orderOf(entity.name); });
  }

  const FileView& view_;
  Name only_;
  FileUses uses_;
  /// Each with the index of its entity.
  std::vector<std::pair<uint32_t, FileUses::Place>> places_;
  llvm::DenseMap<const Symbol*, uint32_t> bySymbol_;
  llvm::DenseMap<EntityKey, uint32_t> byKey_;
  llvm::DenseMap<EntityKey, EntityKey> byDeclaration_;
  llvm::SmallVector<const Occurrence*> atSamePlace_;
  llvm::DenseSet<std::tuple<EntityKey, EntityKey, uint8_t>> tied_;
  llvm::DenseSet<std::tuple<const Symbol*, const Scope*, Name>> lookedUp_;
  llvm::DenseSet<std::pair<uint32_t, Name>> renamed_;
};

} // namespace

EntityKey keyOf(const Symbol& symbol) {
  const Unit* unit = &symbol.unit();
  // Several files may include one declaration.
  if (isLocal(symbol) || symbol.kind == SymbolKind::StatementFunction || symbol.location.file != unit->file ||
      unit->scope->kind == ScopeKind::Program)
    return keyOfPlace(symbol.location, symbol.name);
  llvm::hash_code path = llvm::hash_combine(unit->file, orderOf(symbol.name), symbol.kind);
  for (const Scope* scope = symbol.owner; scope && scope->unit == unit; scope = scope->host) {
    if (!scope->symbol)
      return keyOfPlace(symbol.location, symbol.name);
    path = llvm::hash_combine(path, orderOf(scope->symbol->name), scope->kind);
  }
  return keyOfHash(path);
}

EntityKey keyOf(const Occurrence& occurrence) {
  return occurrence.symbol ? keyOf(*occurrence.symbol) : keyOfPlace(occurrence.entity, occurrence.name);
}

llvm::ArrayRef<FileUses::Entity> FileUses::entitiesNamed(Name name) const {
  const auto found =
      std::ranges::equal_range(entities, orderOf(name), {}, [](const Entity& entity) { return orderOf(entity.name); });
  return {std::to_address(found.begin()), found.size()};
}

FileUses usesOfName(const FileView& view, Name name) { return Gatherer(view, name).run(occurrencesOf(view, name)); }

FileUses sharedUses(const FileView& view) { return Gatherer(view, Name()).run(occurrencesIn(view)); }

bool isDeclaredOnly(const Symbol& symbol) {
  if (symbol.kind != SymbolKind::Procedure || symbol.isDummy || symbol.isComponent() ||
      symbol.attributes.hasAny({Attribute::Abstract, Attribute::Pointer, Attribute::Intrinsic}))
    return false;
  // An ENTRY has no scope, but is its own interface.
  return symbol.scope ? symbol.scope->kind == ScopeKind::InterfaceBody : symbol.interface != &symbol;
}

} // namespace gpuls::fortran
