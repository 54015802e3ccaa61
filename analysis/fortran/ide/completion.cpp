#include "analysis/fortran/ide/completion.h"

#include "analysis/fortran/ide/call_snippets.h"
#include "analysis/fortran/ide/completion_directives.h"
#include "analysis/fortran/ide/completion_expectation.h"
#include "analysis/fortran/ide/completion_filters.h"
#include "analysis/fortran/ide/completion_imports.h"
#include "analysis/fortran/ide/completion_ranking.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/doc_comments.h"
#include "analysis/fortran/ide/intrinsic_docs.h"
#include "analysis/fortran/ide/keywords.h"
#include "analysis/fortran/modules/builtin_modules.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace gpuls::fortran {
namespace {

using Place = CompletionPlace;

/// Describing a symbol may mean parsing its file again.
constexpr size_t mostDescribed = 100;

class Completer {
public:
  Completer(const Query& query, SymbolIndex& index, Span word, const TypedStatement& typed)
      : query_(query), view_(query.view), index_(index), typed_(typed), scope_(typed.scope),
        prefix_(view_.text().text(word)), loose_(typed.text, view_, scope_), place_(placeOfCursor(typed, loose_)),
        space_(spaceAtCursor()), result_{word} {
    // `end` has closed the scope that it is being typed in.
    if (place_ == Place::Closing)
      scope_ = view_.scopeOf(view_.statementAt({view_.analysis.file, word}));
  }

  Completions run() {
    for (Completion& keyword : keywordsAt(place_, view_.syntax.cuda, space_))
      if (keyword.rank = Keyword; fits(keyword.label))
        result_.items.push_back(std::move(keyword));
    addDirectiveWords();
    addSnippets();
    if (place_ == Place::Module)
      addModules();
    else if (scope_ && place_ != Place::Nothing)
      addNames();
    if (symbols_.size() <= mostDescribed)
      for (const auto& [item, symbol] : symbols_) {
        result_.items[item].detail = declarationOf(*symbol);
        result_.items[item].documentation = documentationOf(*symbol);
      }
    rankCompletions(result_.items, symbols_, {view_, scope_, result_.replaced, typed_.text, loose_});
    return std::move(result_);
  }

private:
  Space spaceAtCursor() const {
    const StatementIndex index = view_.statementAt({view_.analysis.file, {query_.offset, query_.offset}});
    if (!scope_)
      return Space::Host;
    llvm::SmallVector<StatementIndex> openers = openersAround(view_.syntax, index);
    openers.push_back(index);
    const auto isCufLoop = [&](StatementIndex opener) {
      return opener > 0 && view_.syntax.statements[opener - 1]->kind == StatementKind::CufKernel;
    };
    return index != noStatement && llvm::any_of(openers, isCufLoop) ? Space::Device : scope_->space;
  }

  bool fits(llvm::StringRef name) const { return fuzzyDistance(prefix_, name).has_value(); }

  /// Null if it does not fit, or the name has been offered.
  Completion* add(llvm::StringRef label, EntityKind kind, uint8_t rank, std::string detail = "") {
    if (label.empty() || label.ends_with(")") || !fits(label) || !offered_.insert(label.lower()).second)
      return nullptr;
    return &result_.items.emplace_back(
        Completion{.label = label.str(), .kind = kind, .detail = std::move(detail), .rank = rank});
  }

  Completion* add(Name name, const Symbol& symbol, uint8_t rank) {
    Completion* item =
        add(name == symbol.name ? symbol.spelling : name.str(), kindOf(symbol), rank, spellingOf(symbol.type));
    if (item)
      symbols_[result_.items.size() - 1] = &symbol;
    return item;
  }

  /// A snippet is a whole statement, so it takes the rest of the line. Its label's later words find nothing.
  void addSnippets() {
    const llvm::StringRef rest = view_.text().text().drop_front(query_.offset).ltrim(" \t");
    if (!rest.empty() && !llvm::StringRef("\r\n!").contains(rest.front()))
      return;
    const Statements allowed =
        place_ == Place::StatementStart ? statementsAllowedAt(view_, result_.replaced.begin) : Statements::None;
    for (Completion& snippet : snippetsAt(place_, allowed, view_.syntax.cuda, space_))
      if (snippet.rank = Keyword; llvm::StringRef(snippet.label).starts_with_insensitive(prefix_))
        result_.items.push_back(std::move(snippet));
  }

  void addDirectiveWords() {
    std::optional<DirectiveOffers> offers = offersInDirective(view_, result_.replaced, typed_, loose_);
    if (!offers)
      return;
    place_ = offers->names;
    for (Completion& word : offers->words)
      if (fits(word.label))
        result_.items.push_back(std::move(word));
    // What the clause lists already.
    for (const LooseText::Word& word :
         place_ == Place::Variable ? llvm::ArrayRef(loose_.words) : llvm::ArrayRef<LooseText::Word>())
      if (word.head == loose_.open.back().head && word.found.first() && !word.isMember &&
          !word.found.first()->type.derived)
        offered_.insert(word.name.str());
  }

  void addNames() {
    callsFunctions_ = (place_ == Place::Expression || place_ == Place::Member) && typed_.role == StatementRole::Code &&
                      !takesProcedure(view_, typed_.text, loose_);
    switch (place_) {
    case Place::Member: return addMembers();
    case Place::ExportedName: return addExported();
    case Place::Closing: return addClosing();
    case Place::Then:
    case Place::AfterElse:
    case Place::AfterImplicit:
    case Place::Header:
    case Place::Attribute:
    case Place::CudaAttribute:
    case Place::CufStart:
    case Place::CufLoop:
    case Place::CufClause:
    case Place::Intent: return;
    default:
      addArgumentKeywords();
      addVisible();
      addIntrinsics();
      addNeedingUse();
      addUnresolved();
    }
  }

  void addModules() {
    const bool intrinsicOnly = loose_.words.size() > 1 && loose_.words[1].name == "intrinsic";
    if (!intrinsicOnly)
      index_.forEachUsable("", query_.cancellation, [&](const ProjectSymbol& symbol) {
        if (symbol.kind == EntityKind::Module && symbol.isExported && !(scope_ && isOwnUnit(*scope_, symbol.name)))
          add(symbol.name, EntityKind::Module, Visible);
      });
    for (const EmbeddedFile& file : builtinModuleFiles())
      if (llvm::StringRef name = file.name;
          name.consume_back(".f90") && !name.starts_with("gpuls_") && (!intrinsicOnly || isStandardModule(name)))
        add(name, EntityKind::Module, BuiltIn);
  }

  void addExported() {
    const size_t named = llvm::StringRef(typed_.text).ltrim().drop_front(3).ltrim().starts_with(",") ? 2 : 1;
    const bool hasOnly = loose_.words.size() > named + 1 && loose_.words[named + 1].name == "only";
    if (!hasOnly)
      add("only: ", EntityKind::Keyword, Best);
    for (const LooseText::Word& listed : llvm::drop_begin(loose_.words, named + 1))
      offered_.insert(listed.name.str());
    if (const UnitPtr module = scope_->unit->links.lookup(loose_.words[named].name).unit)
      forEachExported(*module->scope, [&](Name name, const Symbol& symbol) { add(name, symbol, Visible); });
  }

  void addClosing() {
    const StatementIndex index = view_.statementAt({view_.analysis.file, {query_.offset, query_.offset}});
    // The nesting is of no use here, since it takes the bare END for that of the procedure.
    llvm::SmallVector<StatementIndex> openers;
    for (StatementIndex at = scope_->enclosingUnit().begin; at < index; ++at)
      if (view_.syntax.statements[at]->opens != Construct::None)
        openers.push_back(at);
      else if (view_.syntax.statements[at]->kind == StatementKind::End && !openers.empty())
        openers.pop_back();
    if (openers.empty())
      return;
    const Statement& opener = *view_.syntax.statements[openers.back()];
    const llvm::StringRef name = opener.name ? view_.textAt(view_.syntax.locate(openers.back(), opener.name.span)) : "";
    add((spellingOf(opener.opens) + (name.empty() ? "" : " ") + name).str(), EntityKind::Keyword, Best);
  }

  void addMembers() {
    if (!loose_.object)
      return;
    const bool isCalled = followsCall(loose_);
    forEachMember(*loose_.object, [&](Name name, const Symbol& member) {
      const bool isBinding = member.kind == SymbolKind::Binding || member.kind == SymbolKind::Generic;
      const Scope& type = *member.owner;
      // A bare PRIVATE among the components says nothing of the bindings.
      const bool isPublic = isBinding ? type.isPublic.lookup_or(name, true) : type.exports(name);
      if ((!isPublic && !scope_->isWithin(*type.unit->scope)) || !isCallableFrom(member, space_) ||
          (isCalled ? !isSubroutine(member) && !member.type.derived : isSubroutine(member) && isBinding))
        return;
      if (Completion* item = add(name, member, Local); item && (isCalled || isFunctionReference(member)))
        addCallSnippet(*item, member);
    });
    for (const Symbol* parent = loose_.object->parentType; parent; parent = parent->parentType)
      add(parent->spelling, EntityKind::Field, Visible, "the parent type's part");
  }

  void addArgumentKeywords() {
    const llvm::StringRef text = llvm::StringRef(typed_.text).rtrim();
    const LooseText::Word* head = loose_.openHead();
    if (!head || loose_.open.back().isChevron)
      return;
    const Symbol* callee = head->found.first();
    inLaunch_ = callee && llvm::any_of(calleesOf(head->found), [](const Symbol* specific) {
                  return specific->interface->space == Space::Kernel;
                });
    if (!text.ends_with("(") && !text.ends_with(","))
      return;
    const llvm::ArrayRef<Name> given = llvm::ArrayRef(loose_.open.back().keywords).drop_back();
    const size_t positional = llvm::count(given, Name());
    for (const ParameterList& list : parameterListsOf(view_, *head))
      for (const auto& [name, symbol] :
           llvm::ArrayRef(list.parameters).drop_front(std::min(positional, list.parameters.size())))
        if (!llvm::is_contained(given, Name::of(name)) && name != "*")
          add(name.str() + "=", EntityKind::Parameter, ArgumentKeyword, symbol ? declarationOf(*symbol) : "");
  }

  bool suitsPlace(const Symbol& symbol) const {
    const Symbol* type = symbol.kind == SymbolKind::Generic ? symbol.shadowed : &symbol;
    const bool reachable = isReachable(symbol, *scope_, space_, view_.analysis.settings.memory);
    switch (place_) {
    case Place::AnyName: return true;
    case Place::Type: return type && type->kind == SymbolKind::DerivedType;
    case Place::Procedure: return type && type->kind == SymbolKind::Procedure;
    case Place::Subroutine:
      return (isSubroutine(symbol) && !symbol.has(Attribute::Abstract) && isCallableFrom(symbol, space_)) ||
             (symbol.isData() && symbol.type.derived);
    case Place::Variable: return symbol.isData() && symbol.kind != SymbolKind::Constant && !symbol.isBuiltin();
    case Place::Guarded:
    case Place::StatementStart: return symbol.isData() && symbol.kind != SymbolKind::Constant && reachable;
    default:
      // A subroutine can only be passed on.
      return symbol.kind != SymbolKind::Unit && reachable && isCallableFrom(symbol, space_) &&
             (!isSubroutine(symbol) || (!loose_.open.empty() && !symbol.isBuiltin()));
    }
  }

  void addSymbol(Name name, const Symbol& symbol) {
    // Half a name declares a variable under implicit typing.
    const bool isTheWord = symbol.location == Location{view_.analysis.file, result_.replaced};
    if (isTheWord || !suitsPlace(symbol))
      return;
    const bool isLocal = symbol.owner && !symbol.owner->isModule();
    const bool comesFirst = inLaunch_ ? symbol.isData() && hasAttribute(symbol.memory) && !isHostOnly(symbol.memory)
                                      : place_ == Place::Subroutine && kindOf(symbol) == EntityKind::Kernel;
    Completion* item = add(name, symbol, comesFirst ? Best : isLocal ? Local : symbol.isBuiltin() ? BuiltIn : Visible);
    if (item && (place_ == Place::Subroutine || isFunctionReference(symbol)))
      addCallSnippet(*item, symbol);
  }

  bool isFunctionReference(const Symbol& symbol) const {
    const bool isFunction = (symbol.kind == SymbolKind::Generic || symbol.interface) && !isSubroutine(symbol);
    return isFunction && callsFunctions_;
  }

  void addVisible() {
    const auto visit = [&](Name name, const Symbol& symbol) { addSymbol(name, symbol); };
    const auto wanted = [&](Name name) { return fits(name.str()); };
    forEachVisible(*scope_, visit, wanted);
    for (const Scope* level = scope_; level; level = level->host)
      for (const Symbol* symbol : view_.implicitVariables(*level))
        addSymbol(symbol->name, *symbol);
    if (const Scope* device = scope_->unit->deviceModule(); device && runsOnDevice(space_))
      forEachExported(*device, visit, wanted);
  }

  bool argumentsFollow() const {
    const llvm::StringRef rest = view_.text().text().drop_front(query_.offset).drop_while(isNameCharacter).ltrim(" \t");
    return rest.starts_with("(") || rest.starts_with("<<<");
  }

  void addCallSnippet(Completion& item, const Symbol& symbol) const {
    if (!symbol.isData())
      addArguments(item, {.found = {{&symbol}}, .isMember = true});
  }

  void addArguments(Completion& item, const LooseText::Word& callee) const {
    if (!argumentsFollow())
      item.snippet = callSnippet(item.label, parameterListsOf(view_, callee));
  }

  void addIntrinsics() {
    if (place_ != Place::Expression && place_ != Place::Subroutine)
      return;
    static constexpr llvm::StringLiteral hostOnly[] = {"command_argument_count", "is_iostat_end", "is_iostat_eor",
                                                       "num_images", "this_image"};
    for (const Intrinsic& intrinsic : allIntrinsics()) {
      const bool isCalled = intrinsic.result == Intrinsic::Result::Subroutine;
      const bool needsHost = isCalled ? intrinsic.name != "mvbits" : llvm::is_contained(hostOnly, intrinsic.name);
      if (!isDocumented(intrinsic) || isCalled != (place_ == Place::Subroutine) || (needsHost && runsOnDevice(space_)))
        continue;
      Completion* item = add(intrinsic.name, EntityKind::Function, BuiltIn, headerOf(intrinsic));
      if (!item)
        continue;
      item->documentation = summaryOf(intrinsic);
      if (isCalled || callsFunctions_)
        addArguments(*item, {.name = Name::of(intrinsic.name)});
    }
  }

  /// What the file takes from modules that are missing, or calls as an external.
  void addUnresolved() {
    using Role = UnresolvedName::Role;
    if (prefix_.empty() || (place_ != Place::Expression && place_ != Place::Subroutine))
      return;
    for (const Completion& item : result_.items)
      offered_.insert(llvm::StringRef(item.label).lower());
    // Where nothing is missing, such a variable is a slip.
    bool lacksSource = llvm::is_contained(
        llvm::map_range(view_.syntax.source->inclusions, std::mem_fn(&Inclusion::file)), FileId::None);
    for (const Scope* level = scope_; level; level = level->host)
      lacksSource |= llvm::any_of(level->uses, [](const UsedModule& used) { return !used.module; });
    for (const UnresolvedName& use : view_.analysis.facts.unresolved) {
      const bool isCalled = use.role == Role::Subroutine;
      if ((use.role == Role::Plain && !lacksSource) || isCalled != (place_ == Place::Subroutine) ||
          !use.name.str().starts_with_insensitive(prefix_) || use.name.str().size() == prefix_.size())
        continue;
      const llvm::StringRef statement = view_.syntax.source->statements[use.site.statement].text;
      if (!view_.syntax.locate(use.site.statement, use.site.span).span.touches(query_.offset))
        add(statement.substr(use.site.span.begin).take_while(isNameCharacter),
            isCalled ? EntityKind::Function : EntityKind::Variable, BuiltIn, "not declared in sight");
    }
  }

  void addNeedingUse() {
    Completions found = namesFromElsewhere(query_, index_, {*scope_, result_.replaced, place_, space_}, offered_);
    result_.incomplete = found.incomplete;
    for (Completion& item : found.items) {
      const bool isFunction = item.kind == EntityKind::Function || item.kind == EntityKind::Interface;
      if ((place_ == Place::Subroutine || (callsFunctions_ && isFunction)) && !argumentsFollow())
        item.snippet = callSnippet(item.label, item.kind == EntityKind::Kernel);
      result_.items.push_back(std::move(item));
    }
  }

  const Query& query_;
  const FileView& view_;
  SymbolIndex& index_;
  const TypedStatement& typed_;
  const Scope* scope_;
  llvm::StringRef prefix_;
  LooseText loose_;
  Place place_;
  Space space_;
  bool inLaunch_ = false;
  /// A function's name here gets its arguments.
  bool callsFunctions_ = false;
  Completions result_;
  llvm::StringSet<> offered_;
  OfferedSymbols symbols_;
};

} // namespace

Completions complete(const Query& query, SymbolIndex& index) {
  const llvm::StringRef text = query.view.text().text();
  Span word{wordStart(text, query.offset), query.offset};
  if (!word.empty() && llvm::isDigit(text[word.begin])) {
    // Only the kind of a number is a name.
    const size_t underscore = query.view.text().text(word).find('_');
    if (underscore == llvm::StringRef::npos)
      return {word};
    word.begin += underscore + 1;
  }
  auto typed = typedBefore(query.view, query.offset);
  if (!typed || typed->text.size() < word.size())
    return {word};
  typed->text.resize(typed->text.size() - word.size());
  return Completer(query, index, word, *typed).run();
}

} // namespace gpuls::fortran
