#include "analysis/fortran/sema/collector.h"

#include "analysis/fortran/syntax/offload_directive.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

ScopeKind scopeKindOf(Construct construct) {
  switch (construct) {
  case Construct::Module: return ScopeKind::Module;
  case Construct::Submodule: return ScopeKind::Submodule;
  case Construct::Program: return ScopeKind::Program;
  case Construct::BlockData: return ScopeKind::BlockData;
  default: return ScopeKind::Procedure;
  }
}

IgnoredChecks checksNamedBy(llvm::StringRef letters) {
  const bool all = letters.empty() || letters.contains('a');
  return {.type = all || letters.contains('t'),
          .kind = all || letters.contains('k'),
          .rank = all || letters.contains('r'),
          .memory = all || letters.contains('d') || letters.contains('m'),
          .contiguity = all || letters.contains('c')};
}

} // namespace

const Scope& Collector::collectUnit(Resolver& resolver, const UnitExtent& extent) {
  const Statement& header = *resolver.file.statements[extent.begin];
  Scope& scope = resolver.newScope(scopeKindOf(extent.construct), nullptr, extent.begin, extent.end);
  scope.open = extent.damaged || resolver.file.lacksMacros || extent.construct == Construct::SeparateProcedure ||
               resolver.file.source->statements[extent.end - 1].mayUseUnknownMacros;
  Collector collector(resolver, scope);
  const auto* procedureHeader = extent.hasHeader ? header.as<ProcedureHeader>() : nullptr;
  Draft& draft = resolver.newDraft(procedureHeader ? SymbolKind::Procedure : SymbolKind::Unit, nullptr, extent.begin,
                                   extent.hasHeader ? header.name : Ident());
  draft.symbol->scope = &scope;
  scope.symbol = draft.symbol;
  if (draft.symbol->name)
    resolver.refer(extent.begin, header.name.span, *draft.symbol);
  if (const auto* submodule = header.as<Submodule>()) {
    const ModuleLink& parent = collector.link(submoduleKey(submodule->ancestor.name, submodule->parent.name),
                                              submodule->parent ? submodule->parent : submodule->ancestor);
    scope.host = parent.unit ? parent.unit->scope : nullptr;
    scope.open |= !parent.unit || parent.guessed;
  }
  if (procedureHeader)
    collector.collectProcedure(draft, *procedureHeader);
  else
    collector.collect(extent.begin + (extent.hasHeader ? 1 : 0));
  return scope;
}

const Scope& Collector::collectBlock(Resolver& resolver, const Scope& host, StatementIndex opener) {
  Scope& scope = resolver.newScope(ScopeKind::Block, &host, opener, resolver.file.nesting.next[opener]);
  if (resolver.inCufLoop && scope.space == Space::Host)
    scope.space = Space::Device;
  Collector(resolver, scope).collect(opener + 1);
  return scope;
}

void Collector::collect(StatementIndex first) {
  for (const StatementIndex index : Children(file_.nesting, first, scope_.end)) {
    at_ = index;
    const Statement& next = *file_.statements[index];
    statement(next);
    at_ = index;
    if (next.error || file_.source->statements[index].damaged)
      noteBroken(next);
  }
  finish();
}

void Collector::statement(const Statement& statement) {
  const auto* declaration = statement.as<Declaration>();
  switch (statement.kind) {
  case Kind::TypeDeclaration: return typeDeclaration(*declaration);
  case Kind::AttributeStatement: return attributeStatement(*declaration);
  case Kind::ProcedureDeclaration: return procedureDeclaration(*declaration);
  case Kind::CrayPointer: return crayPointers(*declaration);
  case Kind::Enum: return enumerators(at_);
  case Kind::Implicit: return implicitStatement(*statement.as<Implicit>());
  case Kind::Use: return useStatement(*statement.as<Use>());
  case Kind::Interface: return interfaceBlock(*declaration);
  case Kind::TypeDefinition: return typeDefinition(*declaration);
  case Kind::ModuleProcedure: return separateProcedure(statement);
  case Kind::Entry: return entry(*statement.as<ProcedureHeader>());
  case Kind::Data:
  case Kind::Equivalence:
  case Kind::Namelist: return storageStatement(*statement.as<Executable>());
  case Kind::Procedure: procedure(*statement.as<ProcedureHeader>(), ScopeKind::Procedure); return;
  case Kind::Generic:
    if (statement.name) {
      Draft& draft = generic(statement.name);
      describe(draft, *declaration, {});
      addSpecifics(draft, *declaration);
    }
    return;
  case Kind::Import:
  case Kind::Final:
    for (const Entity& entity : declaration->entities)
      resolver_.defer([&resolver = resolver_, host = scope_.host, at = at_, name = entity.name] {
        if (const Symbol* symbol = host ? lookup(*host, name.name).first() : nullptr)
          resolver.refer(at, name.span, *symbol);
      });
    return;
  case Kind::End:
    if (statement.name && scope_.symbol && statement.name.name == scope_.symbol->name)
      resolver_.refer(at_, statement.name.span, *scope_.symbol);
    return;
  case Kind::Contains: afterContains_ = true; return;
  case Kind::MissingInclude: return missingInclude();
  case Kind::Overlay: scope_.open = true; return;
  default:
    if (Draft* type = scope_.kind == ScopeKind::DerivedType ? resolver_.draftOf(scope_.symbol) : nullptr;
        type && file_.source->statements[at_].text.equals_insensitive("sequence"))
      type->symbol->attributes.add(Attribute::Sequence);
    if (const auto* line = statement.as<Directive>())
      directive(*line);
    afterExecutable_ |= statement.kind >= Kind::Assignment;
  }
}

/// The names that the statement may have been meant to declare become unknown, but no others.
void Collector::noteBroken(const Statement& statement) {
  const llvm::StringRef text = file_.source->statements[at_].text;
  const bool unrecognised = statement.kind == Kind::Unrecognised;
  if (statement.kind == Kind::Use || statement.kind == Kind::Implicit ||
      (unrecognised && !afterExecutable_ && !text.contains("::"))) {
    scope_.open = true;
    return;
  }
  if (statement.as<Executable>() || statement.as<End>() || statement.opens != Construct::None ||
      (unrecognised && !text.contains("::")))
    return;
  // With an unknown first word, it may have been adding attributes to names that are declared elsewhere.
  const bool altersDeclared = unrecognised || statement.kind == Kind::AttributeStatement;
  const size_t colons = text.find("::");
  forEachWord(text.substr(colons != llvm::StringRef::npos ? colons : statement.keyword.end), [&](llvm::StringRef word) {
    const Name name = Name::of(word);
    scope_.doubtfulNames.insert(name);
    if (Draft* draft = ownDraft(name); draft && (altersDeclared || draft->symbol->site.statement == at_))
      draft->symbol->doubtful = true;
  });
}

void Collector::directive(const Directive& directive) {
  if (directive.kind == Kind::IgnoreTkr) {
    llvm::append_range(ignoredChecks_, directive.clauses);
  } else if (directive.kind == Kind::PartialModule && resolver_.unit.builtin) {
    for (const Clause& pattern : directive.clauses)
      scope_.partialPatterns.push_back(pattern.name.name);
  } else if (const OffloadDirective* offload = offloadDirectiveOf(directive); offload && putsOnDevice(*offload)) {
    if (Draft* procedure = resolver_.draftOf(scope_.symbol); procedure && appliesToOwnProcedure(*offload))
      procedure->symbol->offloaded = true;
    for (const OffloadClause& clause : offload->clauses)
      if (clause.listsVariables() || offload->isOwnList(clause))
        for (const Expr* item : clause.items)
          if (const Ident root = rootNameOf(*item))
            scope_.offloadedNames.insert(root.name);
  }
}

void Collector::finish() {
  if (scope_.kind == ScopeKind::DerivedType)
    for (const Symbol* member : scope_.declared)
      if (member->name && (member->kind == SymbolKind::Binding || member->kind == SymbolKind::Generic))
        scope_.isPublic.try_emplace(member->name, !bindingsArePrivate_);
  for (const Name name : initialised_)
    if (Draft* draft = ownDraft(name))
      draft->symbol->initialised = true;
  for (const Name name : scope_.offloadedNames)
    if (Draft* draft = ownDraft(name))
      draft->symbol->offloaded = true;
  if (Draft* procedure = resolver_.draftOf(scope_.symbol);
      procedure && scope_.offloadedNames.contains(procedure->symbol->name))
    procedure->symbol->offloaded = true;
  for (const Clause& clause : ignoredChecks_)
    for (const Symbol* symbol : scope_.declared)
      if (Draft* draft = resolver_.draftOf(symbol); draft && (!clause.name || clause.name.name == symbol->name))
        draft->symbol->ignored = checksNamedBy(clause.modifier.name.str());
  markCalledDummies();
  doubtInactiveAttributes();
  noteInactiveNames();
}

/// A CALL is all that it takes to make a dummy a procedure.
void Collector::markCalledDummies() {
  const auto isUntyped = [](const Symbol* symbol) {
    return symbol->isDummy && symbol->kind == SymbolKind::Variable && !symbol->hasDeclaredType;
  };
  if (llvm::none_of(scope_.declared, isUntyped))
    return;
  for (StatementIndex index = scope_.begin; index < scope_.end; ++index)
    if (const Name callee = calledName(*file_.statements[index]))
      if (Draft* draft = ownDraft(callee); draft && isUntyped(draft->symbol))
        draft->symbol->kind = SymbolKind::Procedure;
}

Draft& Collector::enter(SymbolKind kind, const Ident& name) {
  Draft& draft = resolver_.newDraft(kind, &scope_, at_, name);
  draft.symbol->memory = defaultMemory(scope_);
  scope_.declared.push_back(draft.symbol);
  if (name) {
    scope_.symbols.try_emplace(name.name, draft.symbol);
    resolver_.refer(at_, name.span, *draft.symbol);
  }
  return draft;
}

Draft& Collector::declare(const Ident& name) {
  Draft* draft = ownDraft(name.name);
  if (draft && draft->symbol->kind == SymbolKind::Generic && resolver_.draftOf(draft->symbol->shadowed))
    draft = resolver_.draftOf(draft->symbol->shadowed);
  if (!draft || draft->symbol->kind == SymbolKind::Generic) {
    Draft& added = enter(SymbolKind::Variable, name);
    if (draft)
      draft->symbol->shadowed = added.symbol;
    return added;
  }
  resolver_.refer(at_, name.span, *draft->symbol);
  return *draft;
}

Draft& Collector::define(SymbolKind kind, const Ident& name) {
  Draft* earlier = ownDraft(name.name);
  Draft& draft = enter(kind, name);
  if (earlier && earlier->symbol->kind == SymbolKind::Generic && !earlier->symbol->shadowed)
    earlier->symbol->shadowed = draft.symbol;
  // gfortran lets a contained procedure take the name of a result that nothing has given a type.
  else if (earlier && kind == SymbolKind::Procedure && earlier->symbol->isResult && !earlier->symbol->hasDeclaredType)
    earlier->symbol->doubtful = true;
  else if (earlier)
    reportDuplicate(name, earlier->symbol->shadowed ? *earlier->symbol->shadowed : *earlier->symbol);
  return draft;
}

void Collector::reportDuplicate(const Ident& name, const Symbol& earlier) {
  if (Draft* draft = resolver_.draftOf(&earlier))
    draft->symbol->doubtful = true;
  if (!file_.statements[at_]->error && !resolver_.unit.builtin)
    resolver_.report({Fault::Kind::DuplicateDeclaration, {at_, name.span}, name.name, &scope_, &earlier});
}

} // namespace gpuls::fortran
