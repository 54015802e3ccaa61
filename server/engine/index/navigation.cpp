#include "server/engine/index/navigation.h"

#include "analysis/fortran/ide/symbol_index.h"
#include "analysis/project/files/paths.h"
#include "server/engine/index/c_words.h"
#include "server/engine/index/hierarchy.h"
#include "server/engine/index/namesakes.h"

#include <llvm/Support/Path.h>

namespace gpuls::indexing {
namespace {

namespace paths = llvm::sys::path;

backend::HipSymbol describe(const Pointed& pointed, ProjectIndex& index) {
  const Namesakes namesakes(index, pointed.name);
  const std::vector<Mention> own = namesakes.mentionsOf(pointed.symbols);
  const std::vector<Mention> declaring = namesakes.mentionsOf(namesakes.withOverriders(pointed.symbols));
  backend::HipSymbol symbol{.name = pointed.name, .location = pointed.place};
  symbol.hasCLinkage = llvm::any_of(own, [](const Mention& each) { return each.symbol().hasCLinkage; });
  symbol.definitions = placesOf(own, UseRole::Defines);
  symbol.declarations = placesOf(declaring, [&](const Mention& each) {
    return each.has(UseRole::Declares) && !llvm::binary_search(symbol.definitions, each.place());
  });
  symbol.uses = placesOf(namesakes.mentionsOf(namesakes.withOverridden(pointed.symbols)), [&](const Mention& each) {
    return each.has(UseRole::Refers) && !llvm::binary_search(symbol.definitions, each.place()) &&
           !llvm::binary_search(symbol.declarations, each.place());
  });
  return symbol;
}

/// For a name in code that Clang does not read, such as an inactive branch: what the nearest of that name stands for.
Pointed guessAt(ProjectIndex& index, Location cursor) {
  const llvm::StringRef text = index.texts().textOf(cursor.file)->text();
  size_t begin = std::min<size_t>(cursor.span.begin, text.size());
  while (begin > 0 && isNameCharacter(text[begin - 1]))
    --begin;
  const llvm::StringRef name = text.substr(begin).take_while(isNameCharacter);
  const auto isAtCursor = [&](const Word& word) {
    return word.span.begin == begin && word.kind != Word::Kind::Literal;
  };
  if (name.empty() || llvm::none_of(findWords(text, name), isAtCursor))
    return {};
  const std::vector<Location> known = placesOf(index.mentionsIn(cursor.file), [&](const Mention& each) {
    return each.has(UseRole::Spelled) && each.symbol().name == name;
  });
  const auto distance = [&](Location place) { return std::abs(static_cast<int64_t>(place.span.begin - begin)); };
  return known.empty() ? Pointed() : pointedAt(index, std::ranges::min(known, {}, distance));
}

/// The files that declare what this one defines, or define what it declares, with how many names each.
std::map<FileId, size_t> countPartners(Lookup& lookup, FileId file) {
  ProjectTexts& texts = lookup.index.texts();
  const bool isSource = texts.isSource(file);
  if (!(isSource ? lookup.hasFile(file) : lookup.hasFiles({file})))
    return {};
  SymbolSet own;
  for (const Mention& mention : lookup.index.mentionsIn(file))
    if (mention.has(UseRole::Declares) && !mention.symbol().isLocal && mention.symbol().kind != EntityKind::Module)
      own.insert(mention.symbol().id);
  std::map<FileId, size_t> counts;
  for (const Mention& mention :
       lookup.index.mentionsOf([&](const IndexedSymbol& each) { return own.contains(each.id); }))
    if (mention.has(isSource ? UseRole::Declares : UseRole::Defines) && texts.isSource(mention.file) != isSource)
      ++counts[mention.file];
  return counts;
}

} // namespace

backend::HipSymbol findPlaces(Lookup& lookup, Location cursor) {
  if (!lookup.hasFile(cursor.file))
    return {};
  Pointed pointed = pointedAt(lookup.index, cursor);
  if (pointed.name.empty())
    pointed = guessAt(lookup.index, cursor);
  if (pointed.name.empty() || (!pointed.isLocal && !lookup.hasName(pointed.name)))
    return {};
  return describe(pointed, lookup.index);
}

backend::HipSymbol findCFunction(Lookup& lookup, llvm::StringRef name, FileId file) {
  if (!lookup.hasName(name))
    return {};
  for (const Mention& mention : lookup.index.mentionsIn(file))
    if (mention.symbol().name == name && mention.symbol().hasCLinkage)
      return describe({mention.place(), name.str(), {mention.symbol().id}}, lookup.index);
  return {};
}

std::vector<Location> findImplementations(Lookup& lookup, Location cursor) {
  const Pointed pointed = lookup.hasFile(cursor.file) ? pointedAt(lookup.index, cursor) : Pointed();
  if (pointed.name.empty() || pointed.isLocal || !lookup.hasName(pointed.name))
    return {};
  std::vector<Location> places;
  std::vector<NamedItem> derived = findSubtypes(lookup, cursor);
  while (!derived.empty() && !lookup.mustWait()) {
    const Location next = derived.back().location;
    derived.pop_back();
    if (llvm::is_contained(places, next))
      continue;
    places.push_back(next);
    llvm::append_range(derived, findSubtypes(lookup, next));
  }
  llvm::sort(places);
  if (!places.empty())
    return places;

  const Namesakes namesakes(lookup.index, pointed.name);
  for (const uint64_t method : namesakes.withOverriders(pointed.symbols)) {
    const std::vector<Mention> mentions = namesakes.mentionsOf({method});
    const std::vector<Location> definitions = placesOf(mentions, UseRole::Defines);
    if (!mentions.front().symbol().isPureVirtual)
      llvm::append_range(places, definitions.empty() ? placesOf(mentions, UseRole::Declares) : definitions);
  }
  llvm::sort(places);
  return places;
}

std::vector<fortran::ProjectSymbol> searchSymbols(Lookup& lookup, llvm::StringRef query, size_t limit) {
  const size_t colons = query.rfind("::");
  const llvm::StringRef scope = colons == llvm::StringRef::npos ? "" : query.take_front(colons).trim();
  const llvm::StringRef name = (colons == llvm::StringRef::npos ? query : query.drop_front(colons + 2)).trim();
  ProjectTexts& texts = lookup.index.texts();
  FileSet literalMatches = texts.files();
  std::erase_if(literalMatches, [&](FileId file) { return !texts.textOf(file)->text().contains_insensitive(name); });
  if (!lookup.hasFiles(literalMatches) || !lookup.hasFilesIfFew(texts.files()))
    return {};

  std::map<uint64_t, Mention> shown;
  for (const Mention& mention : lookup.index.mentionsOf([&](const IndexedSymbol& symbol) {
         return !symbol.isLocal && !symbol.isLibrary && fortran::fuzzyDistance(name, symbol.name) &&
                fortran::fuzzyDistance(scope, symbol.scope);
       }))
    if (mention.has(UseRole::Declares))
      if (Mention& first = shown.try_emplace(mention.symbol().id, mention).first->second;
          mention.has(UseRole::Defines) && !first.has(UseRole::Defines))
        first = mention;
  std::map<std::tuple<unsigned, EntityKind, llvm::StringRef, Location>, llvm::StringRef> ranked;
  for (const Mention& mention : llvm::make_second_range(shown)) {
    const IndexedSymbol& symbol = mention.symbol();
    ranked.try_emplace({*fortran::fuzzyDistance(name, symbol.name), symbol.kind, symbol.name, mention.place()},
                       symbol.scope);
  }
  std::vector<fortran::ProjectSymbol> best;
  for (const auto& [key, container] : ranked)
    if (const auto& [distance, kind, symbolName, place] = key; best.size() < limit)
      best.push_back({symbolName.str(), container.str(), kind, place});
  return best;
}

FileId findCounterpart(Lookup& lookup, FileId file) {
  ProjectTexts& texts = lookup.index.texts();
  const FileStore& store = lookup.index.engine().files();
  const std::string& path = store.pathOf(file);
  // By how near they are. A header of declarations comes before a piece with inline definitions.
  std::map<std::tuple<std::pair<size_t, size_t>, bool, llvm::StringRef>, FileId> sameStem;
  for (const FileId other : texts.files())
    if (const llvm::StringRef otherPath = store.pathOf(other);
        texts.isSource(other) != texts.isSource(file) && paths::stem(otherPath) == paths::stem(path))
      sameStem[{stepsBetween(path, otherPath), languageOfPath(otherPath) == Language::None, otherPath}] = other;
  const FileId nearest = sameStem.empty() ? FileId::None : sameStem.begin()->second;
  if (!sameStem.empty() && paths::parent_path(store.pathOf(nearest)) == paths::parent_path(path))
    return nearest;
  const std::map<FileId, size_t> partners = countPartners(lookup, file);
  return partners.empty() ? nearest : llvm::max_element(partners, llvm::less_second())->first;
}

} // namespace gpuls::indexing
