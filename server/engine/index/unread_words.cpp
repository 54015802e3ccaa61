#include "server/engine/index/unread_words.h"

namespace gpuls::indexing {
namespace {

using Kind = Word::Kind;

struct Found : Word {
  FileId file = FileId::None;

  Location place() const { return {file, span}; }
};

class Search {
public:
  Search(ProjectIndex& index, const RenameGroup& group, llvm::ArrayRef<const Unit*> units, const LibraryWords& library)
      : index_(index), texts_(index.texts()), group_(group), library_(library),
        isMember_(group.has(&IndexedSymbol::isMember)),
        reach_(texts_.withIncluded(texts_.withIncluders(group.declaringFiles))) {
    for (const Unit* unit : units)
      for (const Unit::File& file : unit->files) {
        reach_.insert(file.id);
        if (unit->missingHeaders.empty())
          readWithAllHeaders_.insert(file.id);
      }
    llvm::copy_if(group.others, std::back_inserter(rivals_),
                  [&](const Mention& each) { return reach_.contains(each.file) && each.has(UseRole::Spelled); });
  }

  UnreadWords run(llvm::StringRef newName) && {
    for (const Found& word : unreadWords(group_.name, reach_))
      if (mayMeanGroup(word))
        take(word);
    findInOtherSources();
    findUnreadMacroUses();
    findNewName(newName);
    return std::move(result_);
  }

private:
  void doubt(const std::string& why, Location place) {
    if (result_.doubt.empty())
      result_.doubt = texts_.withPlace(why, place);
  }

  std::vector<Found> wordsIn(llvm::StringRef name, const FileSet& files) {
    std::vector<Found> found;
    for (const FileId file : files)
      for (const Word& word : findWords(texts_.textOf(file)->text(), name))
        if (word.kind != Kind::Literal)
          found.push_back({word, file});
    return found;
  }

  std::vector<Found> unreadWords(llvm::StringRef name, const FileSet& files) {
    const std::vector<Location> read =
        placesOf(index_.mentionsOf([&](const IndexedSymbol& symbol) { return symbol.name == name; }), UseRole::Spelled);
    std::vector<Found> words = wordsIn(name, files);
    std::erase_if(words, [&](const Found& word) { return llvm::binary_search(read, word.place()); });
    return words;
  }

  bool isInRegion(const Found& word) {
    if (word.macro.empty() || group_.isInRegion(word.place()))
      return group_.isInRegion(word.place());
    return llvm::any_of(wordsIn(word.macro, group_.declaringFiles),
                        [&](const Found& use) { return group_.isInRegion(use.place()); });
  }

  bool mayMeanGroup(const Found& word) {
    if (group_.isLocal)
      return (isMember_ || (word.kind != Kind::Member && word.kind != Kind::Qualified)) && isInRegion(word);
    // A class's name follows `->` as a return type, and `.` as a destructor or a qualifier.
    return word.kind != Kind::Member || isMember_ || group_.own.front().symbol().kind == EntityKind::Type;
  }

  /// Whether the word may lie where a rival that is local can be named.
  bool mayReach(const Mention& local, const Found& word) {
    if (!word.macro.empty())
      return true;
    if (local.file != word.file)
      return false;
    const auto [inFile, isNew] = mentionsByFile_.try_emplace(word.file);
    if (isNew)
      inFile->second = index_.mentionsIn(word.file);
    return llvm::any_of(inFile->second, [&](const Mention& around) {
      return local.container() && around.symbol().id == local.container()->id &&
             around.use->extent.contains(word.span) && local.use->span.begin < word.span.begin;
    });
  }

  /// A parameter hides the rival in all of its function. Another local's block may end before the word.
  bool mayShowThroughLocal(const IndexedSymbol& rival) const {
    return llvm::any_of(group_.own, [&](const Mention& each) {
      const IndexedSymbol* function = each.container();
      return each.symbol().kind != EntityKind::Parameter && (!rival.isMember || !function || function->isMember);
    });
  }

  bool hasRival(const Found& word) {
    const bool isPlain = word.kind == Kind::Plain;
    return llvm::any_of(rivals_, [&](const Mention& rival) {
      const IndexedSymbol& symbol = rival.symbol();
      if (symbol.isLocal && !symbol.isMember)
        return isPlain && mayReach(rival, word);
      if (word.kind == Kind::Member)
        return symbol.isMember;
      return !group_.isLocal || symbol.kind == EntityKind::Macro || mayShowThroughLocal(symbol);
    });
  }

  bool isQualifiedByOwnScope(const Found& word) const {
    return word.kind == Kind::Qualified && llvm::any_of(group_.own, [&](const Mention& each) {
             return llvm::StringRef("::" + each.symbol().scope).ends_with(("::" + word.qualifier).str());
           });
  }

  bool mayBeLibrarys(const Found& word) const {
    if (group_.isLocal || isQualifiedByOwnScope(word))
      return false;
    if (word.kind == Kind::Plain)
      return word.isBeforeParenthesis && library_.isUsedAsInterface;
    return !readWithAllHeaders_.contains(word.file) || !library_.headers.empty() ||
           (word.kind == Kind::Qualified && !isMember_ && !word.qualifier.empty() &&
            isNameCharacter(word.qualifier[0]));
  }

  void take(const Found& word) {
    const bool isClear = word.kind != Kind::Macro && word.kind != Kind::Clause && !hasRival(word) &&
                         !mayBeLibrarys(word) && (word.macro.empty() || !group_.isLocal);
    if (isClear) {
      result_.places.push_back(word.place());
    } else if (!word.isDisabled) {
      result_.isAboutMember |= word.kind == Kind::Member || word.kind == Kind::Qualified;
      doubt(inQuotes(group_.name) +
                (word.kind == Kind::Macro
                     ? " is a macro in some build"
                     : " may mean this or something else in code that Clang does not resolve, such as an inactive "
                       "branch or an unused template"),
            word.place());
    }
  }

  /// A file that includes no header for it may declare it for itself, in a branch that is not read.
  void findInOtherSources() {
    const auto isLinked = [](const Mention& each) {
      return each.symbol().linkName != 0 && each.symbol().kind != EntityKind::Type &&
             each.symbol().kind != EntityKind::Module;
    };
    if (llvm::none_of(group_.own, isLinked))
      return;
    const auto hasMain = [&](FileId file) { return definesMain(texts_.textOf(file)->text()); };
    // What is defined beside a `main` and declared nowhere else is that program's own.
    if (!group_.definingFiles.empty() && group_.declaringFiles == group_.definingFiles &&
        llvm::all_of(group_.definingFiles, hasMain))
      return;
    FileSet files = texts_.files();
    const FileSet withOwnMeaning = filesOf(placesOf(group_.others, UseRole::Spelled));
    std::erase_if(files, [&](FileId file) { return reach_.contains(file) || withOwnMeaning.contains(file); });
    for (const Found& word : unreadWords(group_.name, files))
      if (word.kind == Kind::Plain && !word.isDisabled)
        doubt(inQuotes(group_.name) + " may be declared again in code that Clang does not read", word.place());
  }

  /// A name in a macro's body means whatever it finds where the macro is used.
  void findUnreadMacroUses() {
    if (!group_.isLocal && rivals_.empty())
      return;
    const auto declaresIt = [&](llvm::StringRef macro, llvm::ArrayRef<Found> words) {
      const std::vector<Location> declarations = placesOf(group_.own, UseRole::Declares);
      return llvm::any_of(words, [&](const Found& word) {
        return word.macro == macro && llvm::binary_search(declarations, word.place());
      });
    };
    const std::vector<Found> words = wordsIn(group_.name, filesOf(group_.places));
    std::set<llvm::StringRef> macros;
    for (const Found& word : words)
      if (!word.macro.empty() && llvm::binary_search(group_.places, word.place()) && !declaresIt(word.macro, words))
        macros.insert(word.macro);
    for (const llvm::StringRef macro : macros)
      for (const Found& use : unreadWords(macro, reach_))
        if (use.kind != Kind::Macro && !use.isDisabled && !group_.isInRegion(use.place()))
          doubt("the macro " + inQuotes(macro) + " names " + inQuotes(group_.name) +
                    ", and is used in code that Clang does not read",
                use.place());
  }

  /// Reading the renamed code shows clashes only where Clang reads.
  void findNewName(llvm::StringRef newName) {
    const std::string why = inQuotes(newName) + " is in use, and code that Clang does not read may confuse the two";
    const auto mayMeet = [&](const Found& word) {
      return !word.isDisabled && (word.kind != Kind::Member || isMember_) &&
             (!group_.isLocal || word.kind == Kind::Macro || isInRegion(word));
    };
    for (const Found& word : wordsIn(newName, reach_))
      if (word.kind == Kind::Macro && !word.isDisabled)
        doubt(inQuotes(newName) + " is a macro in some build", word.place());
    for (const Found& word : result_.places.empty() ? unreadWords(newName, reach_) : wordsIn(newName, reach_))
      if (mayMeet(word))
        doubt(why, word.place());
  }

  ProjectIndex& index_;
  ProjectTexts& texts_;
  const RenameGroup& group_;
  const LibraryWords& library_;
  bool isMember_;
  /// The files that some build may read together with a declaration.
  FileSet reach_;
  /// In any other file, a member may be that of a library whose header is missing.
  FileSet readWithAllHeaders_;
  std::vector<Mention> rivals_;
  std::map<FileId, std::vector<Mention>> mentionsByFile_;
  UnreadWords result_;
};

} // namespace

UnreadWords findUnreadWords(ProjectIndex& index, const RenameGroup& group, llvm::StringRef newName,
                            llvm::ArrayRef<const Unit*> units, const LibraryWords& library) {
  return Search(index, group, units, library).run(newName);
}

} // namespace gpuls::indexing
