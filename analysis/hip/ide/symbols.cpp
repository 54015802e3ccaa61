#include "analysis/hip/ide/symbols.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/data_history.h"
#include "analysis/hip/ide/hover.h"
#include "analysis/hip/ide/occurrences.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Index/USRGeneration.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

using backend::HipSymbol;

struct KeyedSymbol : HipSymbol {
  /// What the name stands for, which may differ between the host's pass and the device's.
  std::vector<std::string> keys;
};

/// Clang's name for it across passes, and its side: a host and a device function may have all else in common.
std::string keyOf(const NamedDecl& declaration) {
  llvm::SmallString<128> key;
  if (index::generateUSRForDecl(&declaration, key))
    key = declaration.getLocation().printToString(declaration.getASTContext().getSourceManager());
  if (const FunctionDecl* function = declaration.getAsFunction())
    key += !mayRunOnDevice(*function) ? "#host" : mayRunOnHost(*function) ? "#both" : "#device";
  return key.str().str();
}

std::string macroKey(Location definition, const FileStore& files) {
  return "#define@" +
         (definition.valid() ? files.pathOf(definition.file) + "@" + llvm::utostr(definition.span.begin) : "");
}

bool defines(const Decl& declaration) {
  if (const FunctionDecl* function = declaration.getAsFunction())
    return function->isThisDeclarationADefinition();
  if (const auto* variable = dyn_cast<VarDecl>(&declaration))
    return variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly || spaceOf(*variable) == Space::Shared;
  const auto* tag = dyn_cast<TagDecl>(&declaration);
  return !tag || tag->isThisDeclarationADefinition();
}

void addPlace(std::vector<Location>& places, Location place) {
  if (place.valid() && !llvm::is_contained(places, place))
    places.push_back(place);
}

void addDeclarations(const NamedDecl& declaration, const Tree& tree, HipSymbol& symbol) {
  for (const Decl* each : declaration.redecls())
    addPlace(defines(*each) ? symbol.definitions : symbol.declarations, tree.places().of(each->getLocation()));
}

/// What one pass has at the cursor.
struct Spot {
  const Tree& tree;
  /// Of the file; invalid if the pass has not read it.
  SourceLocation start;
  llvm::StringRef text;
  Location word;

  llvm::StringRef name() const { return text.slice(word.span.begin, word.span.end); }
};

Spot spotAt(Location cursor, const Tree& tree, const FileStore& files) {
  const SourceManager& sources = tree.ast().getSourceManager();
  const OptionalFileEntryRef file = tree.compiler().getFileManager().getOptionalFileRef(files.pathOf(cursor.file));
  const SourceLocation start = file ? sources.getLocForStartOfFile(sources.translateFile(*file)) : SourceLocation();
  const llvm::StringRef text = start.isValid() ? tree.places().fileText(start) : "";
  const auto isWord = [](char c) { return isAsciiIdentifierContinue(c, /*AllowDollar=*/true) || !isASCII(c); };
  Span word{std::min<uint32_t>(cursor.span.begin, text.size())};
  while (word.begin > 0 && isWord(text[word.begin - 1]))
    --word.begin;
  word.end = word.begin + text.drop_front(word.begin).take_while(isWord).size();
  return {tree, start, text, {cursor.file, word}};
}

/// In a template, a call has all its candidates until it is instantiated.
void addOverload(const NamedDecl& function, KeyedSymbol& symbol) {
  constexpr size_t mostShown = 12;
  if (symbol.keys.size() >= mostShown)
    return;
  HipSymbol overload;
  describe(function, overload);
  symbol.declaration += "\n" + overload.declaration;
}

void addNameAt(const Spot& spot, FileStore& files, KeyedSymbol& symbol) {
  if (spot.name().empty())
    return;
  const Tree& tree = spot.tree;
  const bool isFirstPass = symbol.name.empty();
  std::vector<const Decl*> around;
  llvm::copy_if(tree.usersDeclarations, std::back_inserter(around), [&](const Decl* declaration) {
    const Location whole = tree.places().of(declaration->getSourceRange());
    return whole.file == spot.word.file && whole.span.touches(spot.word.span.begin);
  });
  const auto add = [&](const Occurrence& found) {
    const NamedDecl& declaration = found.declaration;
    if (found.location != spot.word)
      return;
    if (symbol.name.empty()) {
      symbol.name = declaration.getName();
      symbol.location = found.location;
      symbol.isShared = !isFromLibrary(declaration) && !declaration.getParentFunctionOrMethod();
      symbol.hasCLinkage = isa<FunctionDecl>(declaration) && hasCLinkage(cast<FunctionDecl>(declaration));
      describe(declaration, symbol);
      if (std::string history = dataHistoryOf(declaration, tree, spot.word.file, files); !history.empty())
        symbol.paragraphs.push_back(std::move(history));
    }
    if (const std::string key = keyOf(declaration); !llvm::is_contained(symbol.keys, key)) {
      if (isFirstPass && !symbol.keys.empty() && declaration.getAsFunction())
        addOverload(declaration, symbol);
      symbol.keys.push_back(key);
    }
    addDeclarations(declaration, tree, symbol);
  };
  forEachOccurrence(tree, around, add, spot.name());
}

void addHeaderAt(const Spot& spot, FileStore& files, HipSymbol& symbol) {
  static const llvm::Regex directive("^[ \t]*#[ \t]*include[ \t]*([\"<])([^\">]+)[\">]");
  const auto& [tree, start, text, cursor] = spot;
  llvm::StringRef line = text.slice(text.rfind('\n', cursor.span.begin) + 1, text.find('\n', cursor.span.begin));
  line.consume_front("\xEF\xBB\xBF");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!directive.match(line, &parts))
    return;
  const SourceManager& sources = tree.ast().getSourceManager();
  const FileEntryRef includer = *sources.getFileEntryRefForID(sources.getFileID(start));
  const OptionalFileEntryRef header = tree.compiler().getPreprocessor().getHeaderSearchInfo().LookupFile(
      parts[2], start, parts[1] == "<", nullptr, nullptr, {{includer, includer.getDir()}}, nullptr, nullptr, nullptr,
      nullptr, nullptr, nullptr);
  if (!header)
    return;
  const auto begin = static_cast<uint32_t>(parts[2].data() - text.data());
  symbol.name = parts[2];
  symbol.location = {cursor.file, {begin, static_cast<uint32_t>(begin + parts[2].size())}};
  symbol.definitions = {{files.idOf(header->getName()), {}}};
  symbol.declaration = files.pathOf(symbol.definitions[0].file);
}

void addMacroAt(const Spot& spot, const FileStore& files, KeyedSymbol& symbol) {
  const auto& [tree, start, text, word] = spot;
  const SourceManager& sources = tree.ast().getSourceManager();
  Preprocessor& preprocessor = tree.compiler().getPreprocessor();
  const llvm::StringRef name = spot.name();
  if (name.empty())
    return;
  const MacroInfo* macro =
      preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(name), start.getLocWithOffset(word.span.end))
          .getMacroInfo();
  if (!macro || macro->isBuiltinMacro())
    return;
  const Location definition = tree.places().of(macro->getDefinitionLoc());
  if (symbol.name.empty()) {
    symbol.name = name;
    symbol.location = word;
    symbol.isShared =
        tree.places().isUsers(macro->getDefinitionLoc()) && !sources.isInMainFile(macro->getDefinitionLoc());
    symbol.declaration = "#define " + tree.places().text({macro->getDefinitionLoc(), macro->getDefinitionEndLoc()});
  }
  symbol.keys.push_back(macroKey(definition, files));
  addPlace(symbol.definitions, definition);
}

void addOccurrences(const Tree& tree, const FileStore& files, KeyedSymbol& symbol) {
  const auto add = [&](const Occurrence& found) {
    if (!llvm::is_contained(symbol.keys, keyOf(found.declaration)))
      return;
    if (found.declares)
      addDeclarations(found.declaration, tree, symbol);
    else
      addPlace(symbol.uses, found.location);
    if (found.writes)
      addPlace(symbol.writes, found.location);
  };
  forEachOccurrence(tree, tree.usersDeclarations, add, symbol.name);
  for (const MacroMention& mention : tree.log.macros)
    if (mention.name == symbol.name && llvm::is_contained(symbol.keys, macroKey(mention.definition, files)))
      addPlace(mention.location == mention.definition ? symbol.definitions : symbol.uses, mention.location);
}

} // namespace

HipSymbol findSymbol(llvm::ArrayRef<const Tree*> trees, const backend::HipSymbolQuery& query, FileStore& files) {
  KeyedSymbol symbol;
  for (const Tree* tree : trees)
    addNameAt(spotAt(query.cursor, *tree, files), files, symbol);
  if (symbol.name.empty())
    addHeaderAt(spotAt(query.cursor, *trees.front(), files), files, symbol);
  if (symbol.name.empty())
    for (const Tree* tree : trees)
      addMacroAt(spotAt(query.cursor, *tree, files), files, symbol);
  if (!symbol.keys.empty() && query.findsUses)
    for (const Tree* tree : trees)
      addOccurrences(*tree, files, symbol);
  return symbol;
}

} // namespace gpuls::hip
