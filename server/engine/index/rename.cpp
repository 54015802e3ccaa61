#include "server/engine/index/rename.h"

#include "server/engine/index/label_edits.h"
#include "server/engine/index/unread_words.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::indexing {
namespace {

constexpr llvm::StringLiteral keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline "
    "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor "
    "xor_eq";

std::string whyNoName(llvm::StringRef name) {
  if (name.empty() || llvm::isDigit(name.front()) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return inQuotes(name) + " is no C++ name: a letter or '_' must come first, then letters, digits or '_'";
  return hasWord(keywords, name) ? inQuotes(name) + " is a keyword of C++" : "";
}

Pointed writtenNameAt(Lookup& lookup, Location cursor) {
  if (!lookup.hasFile(cursor.file))
    return {};
  const Pointed pointed = pointedAt(lookup.index, cursor);
  const llvm::StringRef written = lookup.index.texts().textOf(cursor.file)->text(pointed.place.span);
  return written == pointed.name ? pointed : Pointed();
}

std::string findGap(const Lookup& lookup) {
  if (lookup.gaps().empty())
    return "";
  const FileId file = *lookup.gaps().begin();
  const std::string failure = lookup.index.failureOf(file);
  return inQuotes(lookup.index.engine().files().pathOf(file)) + " could not be read" +
         (failure.empty() ? "" : ": " + failure);
}

/// What stops the group from having any other name.
std::string findObstacle(const RenameGroup& group, ProjectIndex& index) {
  const std::string name = inQuotes(group.name);
  const IndexedSymbol& first = group.own.front().symbol();
  if (first.kind == EntityKind::Macro)
    return name + " is a macro, which other builds may define or test too";
  if (group.has(&IndexedSymbol::isLibrary))
    return name + " belongs to the compiler or a system header, or must have the name of something that does";
  if (group.name == "main" && first.kind == EntityKind::Function && first.scope.empty())
    return "a program starts at 'main'";
  if (const std::vector<Location> pasted = placesOf(group.own, UseRole::Pasted); !pasted.empty())
    return index.texts().withPlace("a macro makes the name " + name + ", which is not written out there",
                                   pasted.front());
  Engine& engine = index.engine();
  for (const FileId file : filesOf(group.places))
    if (!engine.files().hasOverlay(file) && !engine.project().contains(engine.files().pathOf(file)))
      return name + " is also in " + engine.files().pathOf(file) + ", which lies outside the project";
  return "";
}

bool isDeclaredOnly(const RenameGroup& group) {
  return !group.isLocal && group.definingFiles.empty() && !group.has(&IndexedSymbol::isPureVirtual) &&
         llvm::any_of(group.own, [](const Mention& each) {
           return each.symbol().kind != EntityKind::Module &&
                  (each.symbol().linkName != 0 || each.symbol().kind == EntityKind::Method);
         });
}

class Planner {
public:
  Planner(Lookup& lookup, const RenameGroup& group, llvm::StringRef newName)
      : lookup_(lookup), index_(lookup.index), texts_(index_.texts()), group_(group), newName_(newName),
        units_(index_.unitsReading(filesOf(group.places))) {}

  RenamePlan run(Bridge& bridge) {
    for (const std::string& why : {findGap(lookup_), findClash(), findUseInString()})
      if (!why.empty())
        return {{.refusal = why}};
    const LabelEdits labels =
        group_.has(&IndexedSymbol::hasCLinkage) ? renameLabels(index_, bridge, group_, newName_) : LabelEdits();
    if (!labels.renaming.refusal.empty())
      return {labels.renaming};
    if (isDeclaredOnly(group_) && !labels.isDefinedInFortran)
      return {{.refusal = inQuotes(group_.name) + " is declared here, but the project does not define it"}};

    const std::vector<LibraryWords> libraries = findLibraryWords(units_, {group_.name, newName_});
    const LibraryWords& library = libraries[0];
    const LibraryWords& libraryOfNew = libraries[1];
    const UnreadWords unread = findUnreadWords(index_, group_, newName_, units_, library);
    std::set<llvm::StringRef> headers = library.headers;
    headers.insert(libraryOfNew.headers.begin(), libraryOfNew.headers.end());
    const std::vector<const Unit*> tried = chooseTrialUnits(index_, units_, {group_.name, newName_}, headers);
    const bool concernsLibraries = (!group_.isLocal || group_.has(&IndexedSymbol::isMember)) &&
                                   (library.isUsedAsInterface || libraryOfNew.isUsedAsInterface);
    if ((unread.isAboutMember || (concernsLibraries && unread.doubt.empty())) && !lookup_.hasReadThoroughly(tried))
      return {};
    if (!unread.doubt.empty())
      return {{.refusal = unread.doubt}};

    std::vector<Location> places = group_.places;
    llvm::append_range(places, unread.places);
    llvm::sort(places);
    if (std::string why = findQuoted(places); !why.empty())
      return {{.refusal = std::move(why)}};
    RenamePlan plan{labels.renaming, RenameTrial(index_, tried, places, newName_)};
    for (const Location place : places)
      plan.renaming.edits.push_back({place, newName_.str()});
    return plan;
  }

private:
  bool isProgram(const FileSet& files) const {
    return !files.empty() && llvm::all_of(files, [&](FileId file) { return definesMain(texts_.textOf(file)->text()); });
  }

  /// The trial would let a new overload through, and cannot see what only the linker brings together.
  std::string findClash() const {
    const auto isNamed = [&](const IndexedSymbol& symbol) {
      return symbol.name == newName_ && !symbol.isLocal && symbol.kind != EntityKind::Macro;
    };
    for (const Mention& other : group_.isLocal ? std::vector<Mention>() : index_.mentionsOf(isNamed)) {
      if (!other.has(UseRole::Declares))
        continue;
      const bool isSeen = llvm::any_of(units_, [&](const Unit* unit) { return unit->readsAnyOf({other.file}); });
      const bool mayBeLinked =
          other.symbol().linkName != 0 && !(isProgram({other.file}) && isProgram(group_.definingFiles));
      const auto meets = [&](const Mention& own) {
        return !own.symbol().isLocal && own.symbol().scope == other.symbol().scope &&
               (isSeen || (mayBeLinked && own.symbol().linkName != 0));
      };
      if (llvm::any_of(group_.own, meets))
        return texts_.withPlace(inQuotes(newName_) + " is already declared in the same scope", other.place());
    }
    return "";
  }

  /// As for `hipModuleGetFunction` or `dlsym`.
  std::string findUseInString() const {
    for (const FileId file : group_.has(&IndexedSymbol::hasCLinkage) ? texts_.files() : FileSet())
      for (const Word& word : findWords(texts_.textOf(file)->text(), group_.name))
        if (word.kind == Word::Kind::Literal && !word.isDisabled)
          return texts_.withPlace("a string has the name " + inQuotes(group_.name) + ", by which it may be looked up",
                                  {file, word.span});
    return "";
  }

  std::string findQuoted(llvm::ArrayRef<Location> places) const {
    for (const Unit* unit : units_)
      for (const Unit::File& file : unit->files)
        for (const uint32_t offset : file.quotedNames)
          if (const Location place{file.id, {offset, static_cast<uint32_t>(offset + group_.name.size())}};
              llvm::binary_search(places, place))
            return texts_.withPlace("a macro turns " + inQuotes(group_.name) + " into a string, which would change too",
                                    place);
    return "";
  }

  Lookup& lookup_;
  ProjectIndex& index_;
  ProjectTexts& texts_;
  const RenameGroup& group_;
  llvm::StringRef newName_;
  /// Those that read a place of the group.
  std::vector<const Unit*> units_;
};

} // namespace

RenameTarget prepareRename(Lookup& lookup, Location cursor) {
  const Pointed pointed = writtenNameAt(lookup, cursor);
  if (pointed.name.empty())
    return {.refusal = findGap(lookup)};
  return {pointed.place, findObstacle(RenameGroup(lookup.index, pointed), lookup.index)};
}

RenamePlan planRename(Lookup& lookup, Bridge& bridge, Location cursor, llvm::StringRef newName) {
  if (std::string why = whyNoName(newName); !why.empty())
    return {{.refusal = std::move(why)}};
  const Pointed pointed = writtenNameAt(lookup, cursor);
  if (pointed.name.empty())
    return {{.refusal = lookup.gaps().empty() ? "there is no name here that can be renamed" : findGap(lookup)}};
  const RenameGroup group(lookup.index, pointed);
  if (std::string why = findObstacle(group, lookup.index); !why.empty() || newName == group.name)
    return {{.refusal = std::move(why)}};
  // A local that a macro's body names may have fellows wherever that macro is used.
  const bool isConfined =
      group.isLocal && llvm::all_of(group.places, [&](Location each) { return group.isInRegion(each); });
  if (!isConfined && (!lookup.hasNameFully(group.name) || !lookup.hasNameFully(newName)))
    return {};
  return Planner(lookup, group, newName).run(bridge);
}

} // namespace gpuls::indexing
