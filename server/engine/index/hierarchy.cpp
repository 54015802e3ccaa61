#include "server/engine/index/hierarchy.h"

#include "server/engine/index/namesakes.h"

namespace gpuls::indexing {
namespace {

bool isFunction(const IndexedSymbol& symbol) {
  return llvm::is_contained({EntityKind::Function, EntityKind::Kernel, EntityKind::Method}, symbol.kind);
}

bool isType(const IndexedSymbol& symbol) { return symbol.kind == EntityKind::Type; }

/// Its name is empty if there is none, or the lookup must wait.
Pointed awaitAt(Lookup& lookup, Location cursor, bool (*wants)(const IndexedSymbol&)) {
  const Pointed pointed = lookup.hasFile(cursor.file) ? pointedAt(lookup.index, cursor, wants) : Pointed();
  return !pointed.name.empty() && lookup.hasName(pointed.name) ? pointed : Pointed();
}

std::vector<Mention> mentionsOf(const Pointed& pointed, ProjectIndex& index) {
  return pointed.name.empty() ? std::vector<Mention>() : Namesakes(index, pointed.name).mentionsOf(pointed.symbols);
}

/// At a definition if there is one: that around `near`, or else one in its file.
std::optional<NamedItem> itemOf(const IndexedSymbol& symbol, Location near, ProjectIndex& index) {
  NamedItem item{.name = symbol.name,
                 .detail = symbol.kind == EntityKind::Kernel && symbol.scope.empty() ? "kernel" : symbol.scope,
                 .kind = symbol.kind};
  std::vector<Mention> mentions = Namesakes(index, symbol.name).mentionsOf({symbol.id});
  std::erase_if(mentions, [](const Mention& each) { return !each.has(UseRole::Declares); });
  if (!mentions.empty()) {
    const Mention best = std::ranges::min(mentions, {}, [&](const Mention& each) {
      return std::tuple(!each.has(UseRole::Defines), each.file != near.file, !each.use->extent.contains(near.span));
    });
    item.location = best.place();
    item.extent = best.use->extent;
  } else if (!symbol.libraryPath.empty()) {
    item.location = {index.engine().files().idOf(symbol.libraryPath), symbol.librarySpan};
    item.extent = symbol.librarySpan;
  }
  return item.location.valid() ? std::optional(item) : std::nullopt;
}

/// One edge for each of the mentions' symbols, or for each of their containers.
std::vector<CallEdge> edgesOf(llvm::ArrayRef<Mention> mentions, bool toContainers, ProjectIndex& index) {
  std::map<Location, CallEdge> edges;
  std::map<std::pair<uint64_t, FileId>, std::optional<NamedItem>> items;
  for (const Mention& mention : mentions) {
    const IndexedSymbol* other = toContainers ? mention.container() : &mention.symbol();
    if (!other)
      continue;
    const auto [entry, isNew] = items.try_emplace({other->id, mention.file});
    if (isNew)
      entry->second = itemOf(*other, mention.place(), index);
    if (const std::optional<NamedItem>& item = entry->second)
      if (std::vector<Location>& calls = edges.try_emplace(item->location, CallEdge{*item}).first->second.calls;
          !llvm::is_contained(calls, mention.place()))
        calls.push_back(mention.place());
  }
  const auto found = llvm::make_second_range(edges);
  return {found.begin(), found.end()};
}

std::vector<NamedItem> itemsOf(llvm::ArrayRef<Mention> mentions, bool toContainers, ProjectIndex& index) {
  std::vector<NamedItem> items;
  for (CallEdge& edge : edgesOf(mentions, toContainers, index))
    items.push_back(std::move(edge.item));
  return items;
}

std::vector<NamedItem> itemsAt(Lookup& lookup, Location cursor, bool (*wants)(const IndexedSymbol&)) {
  const Pointed pointed = awaitAt(lookup, cursor, wants);
  std::vector<Mention> mentions = mentionsOf(pointed, lookup.index);
  std::erase_if(mentions, [&](const Mention& each) { return each.place() != pointed.place; });
  return itemsOf(mentions, /*toContainers=*/false, lookup.index);
}

/// The uses with that role which the entity at the cursor contains, in the cursor's file if it is defined there.
std::vector<Mention> usesWithin(Lookup& lookup, Location cursor, bool (*wants)(const IndexedSymbol&), UseRole role) {
  const std::vector<Mention> own = mentionsOf(awaitAt(lookup, cursor, wants), lookup.index);
  SymbolSet containers;
  for (const Mention& mention : own)
    containers.insert(mention.symbol().id);
  FileSet files = filesOf(placesOf(own, UseRole::Defines));
  if (files.contains(cursor.file))
    files = {cursor.file};
  std::vector<Mention> uses;
  for (const FileId file : files)
    llvm::copy_if(lookup.index.mentionsIn(file), std::back_inserter(uses), [&](const Mention& each) {
      return each.has(role) && each.container() && containers.contains(each.container()->id);
    });
  return uses;
}

/// A call in a macro's body counts where the macro is used, and not in the definition as well.
bool liesInContainer(const Mention& call, llvm::ArrayRef<Mention> inFile) {
  return call.container() && llvm::any_of(inFile, [&](const Mention& each) {
           return each.has(UseRole::Declares) && each.symbol().id == call.container()->id &&
                  each.use->extent.contains(call.use->span);
         });
}

void keepCallsInContainers(std::vector<Mention>& calls, ProjectIndex& index) {
  std::map<FileId, std::vector<Mention>> declarations;
  std::erase_if(calls, [&](const Mention& call) {
    if (!call.has(UseRole::Calls))
      return true;
    const auto [inFile, isNew] = declarations.try_emplace(call.file);
    if (isNew)
      llvm::copy_if(index.mentionsIn(call.file), std::back_inserter(inFile->second),
                    [](const Mention& each) { return each.has(UseRole::Declares) && !each.symbol().isLocal; });
    return !liesInContainer(call, inFile->second);
  });
}

/// A template that derives from another instance of itself is not its own base.
void keepOtherClasses(std::vector<Mention>& mentions) {
  std::erase_if(mentions, [](const Mention& each) {
    return !each.has(UseRole::Inherited) || !each.container() || each.container()->id == each.symbol().id;
  });
}

} // namespace

std::vector<NamedItem> findFunctionsAt(Lookup& lookup, Location cursor) { return itemsAt(lookup, cursor, isFunction); }

std::vector<CallEdge> findIncomingCalls(Lookup& lookup, Location cursor) {
  const Pointed pointed = awaitAt(lookup, cursor, isFunction);
  if (pointed.name.empty())
    return {};
  const Namesakes namesakes(lookup.index, pointed.name);
  std::vector<Mention> calls = namesakes.mentionsOf(namesakes.withOverridden(pointed.symbols));
  keepCallsInContainers(calls, lookup.index);
  return edgesOf(calls, /*toContainers=*/true, lookup.index);
}

std::vector<CallEdge> findOutgoingCalls(Lookup& lookup, Location cursor) {
  std::vector<Mention> calls = usesWithin(lookup, cursor, isFunction, UseRole::Calls);
  std::erase_if(calls, [](const Mention& each) {
    const IndexedSymbol& callee = each.symbol();
    return callee.isLocal || (callee.isLibrary && (callee.isConstructor || !each.has(UseRole::Spelled)));
  });
  keepCallsInContainers(calls, lookup.index);
  return edgesOf(calls, /*toContainers=*/false, lookup.index);
}

std::vector<NamedItem> findTypesAt(Lookup& lookup, Location cursor) { return itemsAt(lookup, cursor, isType); }

std::vector<NamedItem> findSupertypes(Lookup& lookup, Location cursor) {
  std::vector<Mention> bases = usesWithin(lookup, cursor, isType, UseRole::Inherited);
  keepOtherClasses(bases);
  return itemsOf(bases, /*toContainers=*/false, lookup.index);
}

std::vector<NamedItem> findSubtypes(Lookup& lookup, Location cursor) {
  std::vector<Mention> derivations = mentionsOf(awaitAt(lookup, cursor, isType), lookup.index);
  keepOtherClasses(derivations);
  return itemsOf(derivations, /*toContainers=*/true, lookup.index);
}

} // namespace gpuls::indexing
