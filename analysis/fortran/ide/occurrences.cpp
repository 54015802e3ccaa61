#include "analysis/fortran/ide/occurrences.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/inactive_statements.h"
#include "analysis/fortran/ide/loose_text.h"
#include "analysis/fortran/ide/macro_text.h"
#include "analysis/fortran/ide/variable_formats.h"
#include "analysis/fortran/source/characters.h"

#include <set>

namespace gpuls::fortran {
namespace {

using Role = Occurrence::Role;
using Kind = StatementKind;

/// Whether a word that has a symbol's name is more likely one of the language's own.
bool readsAsKeyword(llvm::StringRef text, const LooseText& loose, const LooseText::Word& word) {
  if (word.head) {
    static constexpr llvm::StringLiteral takeKeywords[] = {"intent", "attributes", "bind", "default", "proc_bind"};
    const LooseText::Word& head = loose.words[*word.head];
    static constexpr llvm::StringLiteral takeModifiers[] = {"map",    "depend",  "defaultmap",
                                                            "copyin", "copyout", "create"};
    const bool isModifier =
        text.drop_front(word.span.end).ltrim().starts_with(":") && llvm::is_contained(takeModifiers, head.name.str());
    return llvm::is_contained(takeKeywords, head.name.str()) || (head.name == "schedule" && &head + 1 == &word) ||
           isModifier;
  }
  const llvm::StringRef after = text.drop_front(word.span.end).ltrim();
  if (word.depth > 0 || word.isMember)
    return false;
  if (word.span.end <= loose.lastDoubleColon)
    return true;
  const size_t close = after.starts_with("(") ? findClosingParenthesis(after, 0) : llvm::StringRef::npos;
  const llvm::StringRef next = close == llvm::StringRef::npos ? after : after.drop_front(close + 1).ltrim();
  // A statement starts with a keyword, unless it assigns or began ahead of its inactive branch.
  return text.take_front(word.span.begin).rtrim().empty() &&
         (next.empty() || !llvm::StringRef("=%,)+-").contains(next.front()));
}

/// As the name of a COMMON block stands in a directive's list.
bool isBetweenSlashes(llvm::StringRef text, Span word) {
  llvm::StringRef before = text.take_front(word.begin).rtrim();
  return text.drop_front(word.end).ltrim().starts_with("/") && before.consume_back("/") &&
         (before.rtrim().ends_with("(") || before.rtrim().ends_with(","));
}

class OccurrenceFinder {
public:
  OccurrenceFinder(const FileView& view, llvm::ArrayRef<Name> only)
      : view_(view), source_(*view.syntax.source), only_(only) {}

  std::vector<Occurrence> run() {
    for (const Facts* facts : view_.analysis.allFacts()) {
      for (const auto& [location, symbol] : facts->references)
        add(location, *symbol);
      for (const Fault& fault : facts->faults)
        if (fault.kind == Fault::Kind::DuplicateDeclaration)
          repeatedDeclarations_.insert(fault.site.statement);
    }
    for (const Body& body : view_.analysis.bodies)
      for (const Action* action : body.all)
        forEachCall(*action, [&](const Value& value) { addCall(*action, *value.call); });
    for (StatementIndex index = 0; index < view_.syntax.statements.size(); ++index)
      addStatement(index);
    addMacros();
    addInactiveText();
    const auto key = [](const Occurrence& item) {
      // A function comes ahead of its result, and an entity ahead of the variable that only gives its type.
      return std::tuple(item.location, item.role, item.symbol && item.symbol->isData(), item.entity, item.name.str());
    };
    // Nearly all differ in their place, so that is compared before a whole key is made.
    std::ranges::sort(found_, [&](const Occurrence& left, const Occurrence& right) {
      return left.location != right.location ? left.location < right.location : key(left) < key(right);
    });
    const auto isRepeat = [&](const Occurrence& left, const Occurrence& right) {
      return left.location == right.location && key(left) == key(right);
    };
    found_.erase(llvm::unique(found_, isRepeat), found_.end());
    return std::move(found_);
  }

private:
  bool isWanted(Location location, const Symbol& symbol) const {
    return only_.empty() || llvm::any_of(only_, [&](Name name) {
             return symbol.name == name || (location.span.size() == name.str().size() &&
                                            view_.textAt(location).equals_insensitive(name.str()));
           });
  }

  bool mayHaveWanted(llvm::StringRef text) const {
    return only_.empty() || llvm::any_of(only_, [&](Name name) { return text.contains_insensitive(name.str()); });
  }

  void add(Location location, const Symbol& symbol, Role role = Role::Written) {
    if (!symbol.name || location.span.empty() || !isWanted(location, symbol))
      return;
    if (const MacroUse* use = role == Role::Written ? macroUseAt(location) : nullptr) {
      role = Role::Expanded;
      addInReplacement(use->definition, symbol);
    }
    found_.push_back({location, symbol.location, symbol.name, &symbol, role});
  }

  const MacroUse* macroUseAt(Location location) const {
    const auto use = llvm::partition_point(source_.macroUses, [&](const MacroUse& earlier) {
      return std::pair(earlier.name.file, earlier.name.span.begin) < std::pair(location.file, location.span.begin);
    });
    const bool startsThere = use != source_.macroUses.end() && use->name.file == location.file &&
                             use->name.span.begin == location.span.begin;
    return startsThere ? &*use : nullptr;
  }

  void addInReplacement(Location definition, const Symbol& symbol) {
    if (searched_.insert({definition, &symbol}).second)
      for (const Location& place : placesInMacro(view_, definition, symbol.name))
        found_.push_back({place, symbol.location, symbol.name, &symbol});
  }

  void addCall(const Action& action, const Call& call) {
    const Location name = view_.syntax.locate(action.index, call.name.span);
    if (call.procedure) {
      const bool isBinding = call.procedure->kind == SymbolKind::Binding;
      for (const Symbol* selected : {call.procedure, isBinding ? call.procedure->interface : nullptr})
        if (selected && selected != call.named)
          add(name, *selected, Role::Selected);
      return;
    }
    // The specific is not known, so a keyword stands for the dummy of each.
    for (const Argument& argument : call.arguments)
      for (const Symbol* specific : calleesOf(call.named && argument.keyword ? Lookup{{call.named}} : Lookup()))
        for (const Symbol* dummy : specific->interface->dummies)
          if (dummy && dummy->name == argument.keyword.name)
            add(view_.syntax.locate(action.index, argument.keyword.span), *dummy);
  }

  void addStatement(StatementIndex index) {
    const Statement& statement = *view_.syntax.statements[index];
    const SourceStatement& text = source_.statements[index];
    const bool listsNames = statement.kind == Kind::IgnoreTkr;
    if (statement.kind == Kind::ProcedureDeclaration)
      addPassedObjects(index, *statement.as<Declaration>());
    if (const auto* declaration = statement.as<Declaration>())
      addTypeParameters(index, *declaration);
    if (statement.kind == Kind::AttributeStatement || statement.kind == Kind::Offload)
      addCommonBlocks(text);
    if (const auto* submodule = statement.as<Submodule>(); submodule && submodule->parent)
      addAncestor(index, submodule->ancestor);
    if (isExecutable(statement.opens) && statement.name)
      addConstructName(index);
    addVariableFormats(index);
    const bool isOtherDirective = statement.kind == Kind::Ignored && text.role == StatementRole::CompilerDirective;
    const bool isPassedOver = statement.kind == Kind::TypeDeclaration && repeatedDeclarations_.contains(index);
    if (!(statement.error || text.damaged || isPassedOver || statement.kind == Kind::Offload || listsNames ||
          isOtherDirective) ||
        !mayHaveWanted(text.text))
      return;
    const LooseText loose(text.text, view_, view_.scopeOf(index));
    for (const LooseText::Word& word : loose.words) {
      const bool mayBeName = listsNames         ? word.depth == 0
                             : isOtherDirective ? word.depth > 0 || loose.lastDoubleColon > 0
                                                : word.depth > 0 || statement.kind != Kind::Offload;
      if (mayBeName && !isBetweenSlashes(text.text, word.span) && !readsAsKeyword(text.text, loose, word))
        for (const Symbol* symbol : word.found.symbols)
          add(text.locate(word.span), *symbol);
    }
  }

  void addVariableFormats(StatementIndex index) {
    const SourceStatement& text = source_.statements[index];
    for (const Span expression : variableFormatExpressions(*view_.syntax.statements[index], text)) {
      const LooseText loose(text.text.slice(expression.begin, expression.end), view_, view_.scopeOf(index));
      for (const LooseText::Word& word : loose.words)
        for (const Symbol* symbol : word.found.symbols)
          add(text.locate({expression.begin + word.span.begin, expression.begin + word.span.end}), *symbol);
    }
  }

  void addPassedObjects(StatementIndex index, const Declaration& declaration) {
    const Scope* scope = view_.scopeOf(index);
    for (const AttributeSpec& spec : declaration.attributes) {
      if (spec.attribute != Attribute::Pass || spec.arguments.empty() || !scope)
        continue;
      const Ident& passed = spec.arguments.front()->name;
      for (const Entity& entity : declaration.entities)
        if (const Symbol* binding = scope->symbols.lookup(entity.name.name); binding && binding->interface)
          for (const Symbol* dummy : binding->interface->dummies)
            if (dummy && dummy->name == passed.name)
              add(view_.syntax.locate(index, passed.span), *dummy);
    }
  }

  void addTypeParameters(StatementIndex index, const Declaration& declaration) {
    const Scope* scope = view_.scopeOf(index);
    const auto addMember = [&](const Symbol* type, const Ident& name) {
      if (const Symbol* parameter = type && name ? lookupMember(*type, name.name).first() : nullptr)
        add(view_.syntax.locate(index, name.span), *parameter);
    };
    if (scope && declaration.kind == Kind::TypeDefinition && scope->kind == ScopeKind::DerivedType)
      for (const Entity& entity : declaration.entities)
        addMember(scope->symbol, entity.name);
    for (const Expr* parameter : scope&& declaration.type ? declaration.type->parameters : ExprList())
      if (parameter->kind == ExprKind::Keyword)
        addMember(lookup(*scope, declaration.type->derived.name).ofKind(SymbolKind::DerivedType), parameter->name);
  }

  /// Each `/name/` that stands where an item of a list could. All blocks of one name are one, and none is the first.
  void addCommonBlocks(const SourceStatement& statement) {
    constexpr Location everywhere{FileId::None, {1, 1}};
    const llvm::StringRef text = statement.text;
    const bool isDirective = statement.role != StatementRole::Code;
    int depth = 0;
    for (size_t at = 0; at < text.size(); at = skipConstantOrCharacter(text, at)) {
      depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
      if (text[at] != '/' ||
          (isDirective ? text.take_front(at).rtrim().take_back().find_first_of("(,") != 0 : depth > 0))
        continue;
      const size_t close = std::min(text.find('/', at + 1), text.size() - 1);
      const llvm::StringRef name = text.slice(at + 1, close).trim();
      const auto begin = static_cast<uint32_t>(name.data() - text.data());
      if (text[close] == '/' && !name.empty() && llvm::all_of(name, isNameCharacter))
        found_.push_back({.location = statement.locate({begin, begin + static_cast<uint32_t>(name.size())}),
                          .entity = everywhere,
                          .name = Name::of(name),
                          .isCommonBlock = true});
      at = close;
    }
  }

  void addAncestor(StatementIndex index, const Ident& name) {
    for (const Scope* scope = view_.scopeOf(index); scope; scope = scope->host)
      if (scope->kind == ScopeKind::Module)
        add(view_.syntax.locate(index, name.span), *scope->symbol);
  }

  void addConstructName(StatementIndex opener) {
    const Ident& name = view_.syntax.statements[opener]->name;
    for (StatementIndex index = opener; index < view_.syntax.nesting.next[opener]; ++index) {
      const Statement* statement = view_.syntax.statements[index];
      if (const auto* guard = statement->as<Executable>(); guard && guard->action)
        statement = guard->action;
      if (statement->name.name == name.name && (statement->as<Executable>() || statement->as<End>()))
        found_.push_back(
            {view_.syntax.locate(index, statement->name.span), view_.syntax.locate(opener, name.span), name.name});
    }
  }

  void addMacros() {
    const auto addMacro = [&](Location location, Location definition) {
      found_.push_back(
          {.location = location, .entity = definition, .name = Name::of(view_.textAt(location)), .isMacro = true});
    };
    for (const Location& definition : source_.macroDefinitions)
      addMacro(definition, definition);
    for (const MacroUse& use : source_.macroUses)
      addMacro(use.name, use.definition);
  }

  void addInactiveText() {
    for (const auto& [line, text, isDirective] : inactiveStatementsIn(view_)) {
      if (!mayHaveWanted(text))
        continue;
      const uint32_t begin = line.span.begin;
      const LooseText loose(text, view_, view_.scopeAt(line));
      for (const LooseText::Word& word : loose.words)
        if (word.found.first() && (word.depth > 0 || !isDirective) && !readsAsKeyword(text, loose, word))
          add({line.file, {begin + word.span.begin, begin + word.span.end}}, *word.found.first(), Role::Inactive);
    }
  }

  const FileView& view_;
  const LogicalSource& source_;
  llvm::ArrayRef<Name> only_;
  std::vector<Occurrence> found_;
  /// Analysis does not read the type and the bounds of a name that is declared again.
  llvm::DenseSet<StatementIndex> repeatedDeclarations_;
  std::set<std::pair<Location, const Symbol*>> searched_;
};

} // namespace

const std::vector<Occurrence>& occurrencesIn(const FileView& view) {
  if (!view.occurrences)
    view.occurrences = std::make_shared<std::vector<Occurrence>>(OccurrenceFinder(view, {}).run());
  return *view.occurrences;
}

void narrowOccurrences(FileView& view, llvm::ArrayRef<Name> names) {
  view.occurrences = std::make_shared<std::vector<Occurrence>>(OccurrenceFinder(view, names).run());
}

std::vector<Occurrence> occurrencesOf(const FileView& view, Name name) {
  std::vector<Occurrence> named;
  llvm::copy_if(occurrencesIn(view), std::back_inserter(named),
                [&](const Occurrence& next) { return next.name == name; });
  return named;
}

Name writtenName(const FileView& view, const Occurrence& occurrence) {
  const llvm::StringRef text = view.textAt(occurrence.location);
  // An operator, or a name that a continuation or blanks have split, is taken for the entity's own.
  const bool standsThere = occurrence.role == Role::Written || occurrence.role == Role::Inactive;
  return standsThere && llvm::all_of(text, isNameCharacter) ? Name::of(text) : occurrence.name;
}

bool isWrittenAs(const FileView& view, const Occurrence& occurrence, Name name) {
  return (occurrence.name == name || occurrence.location.span.size() == name.str().size()) &&
         writtenName(view, occurrence) == name;
}

} // namespace gpuls::fortran
