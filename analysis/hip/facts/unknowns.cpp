#include "analysis/hip/facts/unknowns.h"

#include "analysis/hip/facts/declaration_texts.h"
#include "analysis/hip/parse/library_headers.h"
#include "analysis/hip/parse/text_tokens.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

using Kind = ClangMessage::Kind;
using Names = llvm::StringSet<>;

/// For each name, the undeclared one that it rests on. That is empty where Clang has named none.
using Causes = llvm::StringMap<std::string>;

bool intersect(const Names& some, const Names& others) {
  return llvm::any_of(some.keys(), [&](llvm::StringRef name) { return others.contains(name); });
}

bool isAngled(const ClangMessage& missingHeader, const Tree& tree) {
  const Location place = missingHeader.diagnostic.location;
  return textOfFile(place.file, tree).substr(place.span.begin).starts_with("<");
}

/// With the names that the branches define, and whether each is given a value.
std::map<std::string, bool> macrosDefinedIn(const ConditionalChain& chain) {
  static const llvm::Regex definition("^[ \t]*#[ \t]*define[ \t]+([[:alnum:]_]+)(.*)");
  std::map<std::string, bool> macros;
  for (const ConditionalChain::Branch& branch : chain.branches)
    for (const llvm::StringRef line : llvm::split(branch.body, '\n'))
      if (llvm::SmallVector<llvm::StringRef> parts; definition.match(line, &parts))
        macros[parts[1].str()] |= !parts[2].split("//").first.split("/*").first.trim().empty();
  return macros;
}

} // namespace

class Unknowns::State {
public:
  explicit State(Program& program) : program_(program), tree_(program.tree) {
    for (const ClangMessage& message : tree_.log.messages) {
      if (message.kind == Kind::MissingHeader)
        headers_.try_emplace(message.subject, isAngled(message, tree_));
      else if (!headers_.empty())
        pastHeader_.insert(&message);
      else if (message.kind == Kind::Undeclared && !builtinHeaderFor(message.subject, tree_).empty())
        beyondBuiltin_.insert(&message);
    }
    if (headers_.empty() && beyondBuiltin_.empty())
      return;
    for (const ClangMessage& message : tree_.log.messages)
      if (mayNeedHeader(message))
        roots_.push_back(&message);
    const std::vector<DeclarationText> declarations = declarationTextsOf(tree_);
    for (const ConditionalChain& chain : tree_.log.conditionalsPastMissingHeader)
      addChain(chain, declarations);
    spread(declarations);
    for (const FunctionDecl* function : program_.definitions())
      examine(*function);
    for (const FunctionDecl* function : program_.functions())
      examineInstantiation(*function);
  }

  bool excuses(const ClangMessage& message) const {
    if (message.kind == Kind::MissingHeader || message.fatal ||
        (roots_.empty() && names_.empty() && openTests_.empty()))
      return false;
    if (mayNeedHeader(message))
      return true;
    const Location place = message.diagnostic.location;
    if (functionAround(place))
      return true;
    const auto isBeside = [&](const ClangMessage* root) {
      return root->diagnostic.location.file == place.file && root->line == message.line;
    };
    // A template's arguments may be Clang's guesses.
    return pastHeader_.contains(&message)
               ? !message.instantiations.empty() || !message.systemHeader.empty() || !liesInBody(place)
               : llvm::any_of(roots_, isBeside);
  }

  std::string whyUnknown(const FunctionDecl& function) const {
    const auto found = causes_.find(&function);
    if (found == causes_.end())
      return {};
    const std::string& name = found->second;
    if (const llvm::StringRef builtin = builtinHeaderFor(name, tree_); !builtin.empty())
      return llvm::formatv("it needs '{0}' of '{1}', which is not installed", name, builtin);
    const std::string headers = "'" + llvm::join(llvm::make_first_range(headers_), "' or '") + "'";
    if (name.empty())
      return "it may need the missing header " + headers;
    return llvm::formatv("it depends on '{0}', which may come from the missing header {1}", name, headers);
  }

  bool isUnknown(llvm::StringRef name) const { return names_.contains(name); }

  bool isNamedInUnknownCode(llvm::StringRef name) const {
    return llvm::any_of(unknownCode_, [&](const Code& code) { return code.tokens.contains(name); });
  }

  bool mayMislead(Location place, bool wholeStatement) const {
    const Code* code = functionAround(place);
    if (!code)
      return false;
    if (mayRunOnDevice(*code->function))
      return true;
    const llvm::StringRef text = program_.places.fileText(code->function->getLocation());
    const llvm::StringRef part =
        wholeStatement ? text.slice(text.find_last_of(";{}", place.span.begin) + 1, text.find(';', place.span.end))
                       : text.slice(place.span.begin, place.span.end);
    const Names tokens = tokensOf(part.str(), tree_);
    return causeAmong(tokens) || intersect(tokens, code->doubtfulLocals);
  }

private:
  /// A function that is not known in full.
  struct Code {
    const FunctionDecl* function;
    Location place;
    Names tokens;
    Names doubtfulLocals;
  };

  bool mayNeedHeader(const ClangMessage& message) const {
    return beyondBuiltin_.contains(&message) ||
           (pastHeader_.contains(&message) && message.isError() && message.mayLackDeclaration);
  }

  /// The outermost, since a lambda shares its variables.
  const Code* functionAround(Location place) const {
    const auto found = llvm::find_if(unknownCode_, [&](const Code& code) { return contains(code.place, place); });
    return found == unknownCode_.end() ? nullptr : &*found;
  }

  bool liesInBody(Location place) const {
    return llvm::any_of(program_.definitions(), [&](const FunctionDecl* function) {
      return contains(program_.places.of(function->getBody()->getSourceRange()), place);
    });
  }

  std::optional<std::string> causeAmong(const Names& tokens) const {
    std::optional<std::string> cause;
    for (const llvm::StringRef token : tokens.keys())
      if (const auto found = names_.find(token); found != names_.end() && (!cause || found->second > *cause))
        cause = found->second;
    return cause;
  }

  std::optional<std::string> causeOf(const DeclarationText& text, const Names& tokens) const {
    std::optional<std::string> cause;
    for (const ClangMessage* root : roots_)
      if (text.holds(root->diagnostic.location)) {
        if (root->kind == Kind::Undeclared)
          return root->subject;
        cause.emplace();
      }
    for (const auto& [directive, macro] : openTests_)
      if (text.holds(directive))
        return macro;
    const std::optional<std::string> named = causeAmong(tokens);
    return named ? named : cause;
  }

  /// A macro that the branch tests, that is not defined there, and that a missing header might have defined.
  std::string openMacroOf(const ConditionalChain::Branch& branch, const std::map<std::string, bool>& defined) const {
    const auto isDefinedThere = [&](llvm::StringRef name) {
      for (auto each = tree_.log.macros.lower_bound({startOf(branch.directive)});
           each != tree_.log.macros.end() && contains(branch.directive, each->location); ++each)
        if (each->name == name)
          return true;
      return false;
    };
    static const llvm::Regex guardName("_(H|HH|HPP|HXX|CUH|INCLUDED)_*$");
    if (llvm::StringRef(branch.directiveText).contains("__has_"))
      return {};
    for (const WrittenName& word : llvm::drop_begin(namesWrittenIn(branch.directiveText, tree_))) {
      const auto own = defined.find(word.name.str());
      const bool isGuard = own != defined.end() && (!own->second || guardName.match(word.name));
      if (!isGuard && !llvm::is_contained({"defined", "true", "false", "and", "or", "not"}, word.name) &&
          !isDefinedThere(word.name) && llvm::any_of(headers_, [&](const auto& header) {
            return mayDefineMacro(header.first, header.second, word.name);
          }))
        return word.name.str();
    }
    return {};
  }

  void addChain(const ConditionalChain& chain, llvm::ArrayRef<DeclarationText> declarations) {
    const std::map<std::string, bool> defined = macrosDefinedIn(chain);
    std::string macro;
    for (const ConditionalChain::Branch& branch : chain.branches)
      if (macro = openMacroOf(branch, defined); !macro.empty() || branch.taken)
        break;
    if (macro.empty())
      return;
    Location whole = chain.branches.front().directive;
    openTests_.emplace_back(whole, macro);
    for (const std::string& name : llvm::make_first_range(defined))
      names_.try_emplace(name, macro);
    // With one branch, what it declares is either as it stands or not there at all.
    if (chain.branches.size() == 1)
      return;
    whole.span.end = chain.branches.back().directive.span.end + chain.branches.back().body.size();
    for (const DeclarationText& text : declarations)
      if (contains(whole, program_.places.of(text.declaration->getLocation())))
        for (const llvm::StringRef name : text.names)
          names_.try_emplace(name, macro);
  }

  void spread(llvm::ArrayRef<DeclarationText> declarations) {
    std::vector<std::pair<const DeclarationText*, Names>> known;
    for (const DeclarationText& text : declarations)
      known.emplace_back(&text, text.tokens(tree_));
    const auto becomesUnknown = [&](const auto& entry) {
      const Decl& declaration = *entry.first->declaration;
      const std::optional<std::string> cause = causeOf(*entry.first, entry.second);
      if (!cause && !(declaration.isInvalidDecl() && !roots_.empty()))
        return false;
      for (const llvm::StringRef name : entry.first->names) {
        names_.try_emplace(name, cause.value_or(""));
        if (isa<TypedefNameDecl>(declaration))
          aliases_.insert(name);
      }
      return true;
    };
    while (std::erase_if(known, becomesUnknown) > 0) {
    }
  }

  void examine(const FunctionDecl& function) {
    const DeclarationText text = wholeTextOf(function, tree_);
    Names tokens = text.tokens(tree_);
    // An instantiation's name has its arguments, and a method's has its class.
    if (!isLambda(function))
      tokens.insert_range(tokensOf(qualifiedName(function), tree_).keys());
    for (const Decl* local : function.decls())
      if (const auto* variable = dyn_cast<VarDecl>(local); variable && variable->getIdentifier())
        tokens.erase(variable->getName());
    const std::optional<std::string> cause = causeOf(text, tokens);
    if (!cause)
      return;
    causes_.try_emplace(&function, *cause);
    if (!functionAround(program_.places.of(function.getLocation())))
      unknownCode_.push_back({&function, text.place, std::move(tokens), doubtfulLocalsOf(function)});
  }

  /// Clang takes an unknown type for `int`, and instantiates templates with that.
  void examineInstantiation(const FunctionDecl& function) {
    const Code* user = functionAround(program_.places.of(function.getPointOfInstantiation()));
    if (user && function.isTemplateInstantiation())
      for (const llvm::StringRef alias : aliases_.keys())
        if (user->tokens.contains(alias))
          causes_.try_emplace(&function, names_.lookup(alias));
  }

  /// Clang has dropped its initialiser, or has put a near name in the place of an unknown one there.
  bool hasGuessedStart(const VarDecl& variable) const {
    const Location whole = program_.places.of(variable.getSourceRange());
    const llvm::StringRef after = program_.places.fileText(variable.getLocation()).substr(whole.span.end).ltrim();
    return variable.isInvalidDecl() || (!variable.hasInit() && after.find_first_of("=({") == 0) ||
           llvm::any_of(roots_, [&](const ClangMessage* root) { return contains(whole, root->diagnostic.location); });
  }

  /// Those that a dropped statement may have changed, and those computed from them or from unknown names.
  Names doubtfulLocalsOf(const FunctionDecl& function) const {
    const Places& places = program_.places;
    std::set<uint32_t> inTree;
    Names doubtful;
    Names changeable;
    std::vector<std::pair<llvm::StringRef, Names>> sources;
    const auto addSource = [&](const VarDecl* variable, SourceRange value) {
      if (variable && variable->getIdentifier())
        sources.emplace_back(variable->getName(), tokensOf(places.text(value), tree_));
    };
    anyPartOf(function.getBody(), [&](const Stmt& node) {
      if (const auto* reference = dyn_cast<DeclRefExpr>(&node))
        inTree.insert(places.of(reference->getLocation()).span.begin);
      if (const auto* operation = dyn_cast<BinaryOperator>(&node); operation && operation->isAssignmentOp())
        addSource(variableOf(operation->getLHS()), operation->getSourceRange());
      if (const auto* statement = dyn_cast<DeclStmt>(&node))
        for (const Decl* declared : statement->decls())
          if (const auto* variable = dyn_cast<VarDecl>(declared); variable && variable->getIdentifier()) {
            inTree.insert(places.of(variable->getLocation()).span.begin);
            addSource(variable, variable->getSourceRange());
            if (hasGuessedStart(*variable))
              doubtful.insert(variable->getName());
            if (!variable->getType().isConstQualified())
              changeable.insert(variable->getName());
          }
      return false;
    });

    const Span body = places.of(function.getBody()->getSourceRange()).span;
    const std::string text = places.fileText(function.getLocation()).slice(body.begin, body.end).str();
    for (const WrittenName& word : namesWrittenIn(text, tree_))
      if (changeable.contains(word.name) && !inTree.contains(body.begin + word.offset))
        doubtful.insert(word.name);
    while (std::erase_if(sources, [&](const auto& source) {
             const bool follows = causeAmong(source.second) || intersect(source.second, doubtful);
             if (follows)
               doubtful.insert(source.first);
             return follows;
           }) > 0) {
    }
    return doubtful;
  }

  Program& program_;
  const Tree& tree_;
  /// With whether each is included with `<>`.
  std::map<std::string, bool> headers_;
  llvm::DenseSet<const ClangMessage*> pastHeader_;
  /// Names of MPI or OpenMP that our own declarations lack.
  llvm::DenseSet<const ClangMessage*> beyondBuiltin_;
  /// The errors that a header could have taken away.
  std::vector<const ClangMessage*> roots_;
  /// Each `#if` whose outcome is not known, with the macro that it hangs on.
  std::vector<std::pair<Location, std::string>> openTests_;
  Causes names_;
  /// The `typedef`s among them.
  Names aliases_;
  llvm::DenseMap<const FunctionDecl*, std::string> causes_;
  std::vector<Code> unknownCode_;
};

Unknowns::Unknowns(Program& program) : state_(std::make_unique<State>(program)) {}
Unknowns::~Unknowns() = default;

bool Unknowns::excuses(const ClangMessage& message) const { return state_->excuses(message); }
std::string Unknowns::whyUnknown(const FunctionDecl& function) const { return state_->whyUnknown(function); }
bool Unknowns::isUnknown(llvm::StringRef name) const { return state_->isUnknown(name); }
bool Unknowns::isNamedInUnknownCode(llvm::StringRef name) const { return state_->isNamedInUnknownCode(name); }
bool Unknowns::mayMislead(Location finding) const { return state_->mayMislead(finding, /*wholeStatement=*/true); }

bool Unknowns::mayMisleadAboutValue(Location expression) const {
  return state_->mayMislead(expression, /*wholeStatement=*/false);
}

} // namespace gpuls::hip
