#include "analysis/fortran/modules/builtin_modules.h"
#include "analysis/fortran/sema/collector.h"
#include "analysis/fortran/source/library_includes.h"

namespace gpuls::fortran {
namespace {

/// Whether a type that the module exports may bring the operator along.
bool mayComeWithType(const Scope& module, Name generic) {
  bool found = false;
  forEachExported(module, [&](Name, const Symbol& symbol) {
    for (const Symbol* type : {&symbol, symbol.shadowed})
      found |= type && type->kind == SymbolKind::DerivedType && !lookupMember(*type, generic).missing();
  });
  return found;
}

} // namespace

const ModuleLink& Collector::link(Name key, const Ident& name) {
  static const ModuleLink none;
  const auto found = resolver_.unit.links.find(key);
  const ModuleLink& link = found != resolver_.unit.links.end() ? found->second : none;
  if (link.unit)
    resolver_.refer(at_, name.span, *link.unit->scope->symbol);
  else if (name && (link.cyclic || !link.guessed))
    resolver_.report(
        {link.cyclic ? Fault::Kind::ModuleCycle : Fault::Kind::MissingModule, {at_, name.span}, name.name});
  return link;
}

void Collector::useStatement(const Use& use) {
  const ModuleLink& target = link(use.name.name, use.name);
  const Scope* module = target.unit ? target.unit->scope : nullptr;
  llvm::SmallVector<Name> renamed;
  for (const auto& [local, remote] : use.items) {
    scope_.imported[local.name].push_back({module, remote.name});
    if (local.name != remote.name)
      renamed.push_back(remote.name);
    if (!module)
      continue;
    const Lookup found = lookupExported(*module, remote.name);
    for (const Symbol* symbol : found.symbols) {
      for (const Symbol* named : {symbol, symbol->shadowed}) {
        if (named)
          resolver_.refer(at_, remote.span, *named);
        if (named && local.span != remote.span)
          resolver_.refer(at_, local.span, *named);
      }
    }
    // Operators may come with a type, and a vendor's module may have names that ours lacks.
    if (found.missing() && !target.guessed && (!target.unit->builtin || isStandardModule(use.name.name.str())) &&
        !module->mayUseMore && !use.error &&
        (!remote.name.str().ends_with(")") || (!target.unit->builtin && !mayComeWithType(*module, remote.name))))
      resolver_.report({Fault::Kind::NotExported, {at_, remote.span}, remote.name, module});
  }
  if (!use.only)
    scope_.uses.push_back({module, resolver_.facts.arena.copy(renamed), target.guessed});
}

void Collector::missingInclude() {
  const llvm::StringRef module = moduleForInclude(file_.source->statements[at_].text);
  const auto found = module.empty() ? resolver_.unit.links.end() : resolver_.unit.links.find(Name::of(module));
  if (found != resolver_.unit.links.end() && found->second.unit && found->second.unit->builtin)
    scope_.uses.push_back({found->second.unit->scope});
  else
    scope_.open = true;
}

Draft& Collector::generic(const Ident& name) {
  Draft* earlier = ownDraft(name.name);
  if (earlier && earlier->symbol->kind == SymbolKind::Generic) {
    resolver_.refer(at_, name.span, *earlier->symbol);
    return *earlier;
  }
  Draft& draft = enter(SymbolKind::Generic, name);
  scope_.symbols[name.name] = draft.symbol;
  draft.symbol->shadowed = earlier ? earlier->symbol : nullptr;
  return draft;
}

void Collector::addSpecifics(Draft& generic, const Declaration& list) {
  generic.symbol->doubtful |= list.error != nullptr;
  for (const Entity& entity : list.entities)
    generic.specifics.push_back({entity.name, at_});
}

void Collector::interfaceBlock(const Declaration& opener) {
  Draft* owner = opener.name ? &generic(opener.name) : nullptr;
  if (owner && !branchesOfUnknownBuild(at_, file_.nesting.next[at_]).empty())
    owner->symbol->doubtful = true;
  for (const StatementIndex index : file_.children(at_)) {
    at_ = index;
    const Statement& statement = *file_.statements[index];
    if (statement.kind == StatementKind::Procedure) {
      const Symbol& body = procedure(*statement.as<ProcedureHeader>(), ScopeKind::InterfaceBody);
      if (Draft* draft = resolver_.draftOf(&body); draft && !opener.attributes.empty())
        draft->symbol->attributes.add(Attribute::Abstract);
      // An empty span stands for the body itself, which is no further reference to it.
      if (owner && statement.name)
        owner->specifics.push_back({{statement.name.name, {}}, index});
    } else if (statement.kind == StatementKind::MissingInclude || statement.kind == StatementKind::Unrecognised) {
      scope_.open = true;
    } else if (owner && (statement.kind == StatementKind::ModuleProcedure ||
                         statement.kind == StatementKind::ProcedureDeclaration)) {
      addSpecifics(*owner, *statement.as<Declaration>());
    } else if (owner && statement.kind == StatementKind::End && statement.name.name == owner->symbol->name) {
      resolver_.refer(index, statement.name.span, *owner->symbol);
    }
  }
}

Scope& Collector::childScope(ScopeKind kind, Symbol& symbol) {
  Scope& child = resolver_.newScope(kind, &scope_, at_, file_.nesting.next[at_]);
  child.symbol = &symbol;
  symbol.scope = &child;
  scope_.children.push_back(&child);
  return child;
}

void Collector::typeDefinition(const Declaration& definition) {
  Draft& draft = define(SymbolKind::DerivedType, definition.name);
  describe(draft, definition, {});
  Scope& members = childScope(ScopeKind::DerivedType, *draft.symbol);
  members.open = definition.error || definition.opens == Construct::Structure;
  if (definition.error)
    forEachWord(file_.source->statements[at_].text,
                [&](llvm::StringRef word) { scope_.doubtfulNames.insert(Name::of(word)); });
  for (const AttributeSpec& spec : definition.attributes) {
    if (spec.attribute != Attribute::Extends || spec.arguments.empty() || !spec.arguments.front()->name)
      continue;
    draft.base = {spec.arguments.front()->name, at_};
  }
  Collector(resolver_, members).collect(at_ + 1);
}

Draft& Collector::declareProcedure(const Ident& name, bool isInterfaceBody, bool isSeparate) {
  Draft* earlier = ownDraft(name.name);
  const Symbol* specific = earlier && earlier->symbol->kind == SymbolKind::Generic ? earlier->symbol->shadowed
                           : earlier                                               ? earlier->symbol
                                                                                   : nullptr;
  if (specific && (isInterfaceBody || specific->memorySite.valid()) && !specific->scope && !specific->hasDeclaredType &&
      resolver_.draftOf(specific)) {
    Draft& draft = declare(name);
    draft.symbol->kind = SymbolKind::Procedure;
    draft.symbol->site = {at_, name.span};
    draft.symbol->location = file_.locate(at_, name.span);
    return draft;
  }
  // A separate module procedure keeps the name of its interface. An interface may be repeated in another generic.
  const bool isRepeat = isInterfaceBody ? specific && specific->scope
                                        : (isSeparate && lookup(scope_, name.name).first()) ||
                                              (specific && specific->has(Attribute::Module));
  if (!isRepeat)
    return define(SymbolKind::Procedure, name);
  Draft& draft = resolver_.newDraft(SymbolKind::Procedure, &scope_, at_, name);
  resolver_.refer(at_, name.span, *draft.symbol);
  if (const Symbol* declared = lookup(scope_, name.name).ofKind(SymbolKind::Procedure))
    resolver_.refer(at_, name.span, *declared);
  return draft;
}

const Symbol& Collector::procedure(const ProcedureHeader& header, ScopeKind kind) {
  Draft& draft = declareProcedure(header.name, kind == ScopeKind::InterfaceBody, header.findPrefix(Attribute::Module));
  Collector inner(resolver_, childScope(kind, *draft.symbol));
  inner.host_ = this;
  inner.collectProcedure(draft, header);
  return *draft.symbol;
}

void Collector::separateProcedure(const Statement& header) {
  const Symbol* interface = header.name ? lookup(scope_, header.name.name).ofKind(SymbolKind::Procedure) : nullptr;
  Draft& draft = declareProcedure(header.name, /*isInterfaceBody=*/false, /*isSeparate=*/true);
  Scope& body = childScope(ScopeKind::Procedure, *draft.symbol);
  body.open = !interface || !interface->scope || interface->scope->open;
  draft.symbol->space = body.space = interface ? interface->space : Space::Unknown;
  draft.symbol->attributes.add(Attribute::Module);
  if (interface && interface->scope) {
    draft.symbol->interface = interface;
    for (const Symbol* symbol : interface->scope->declared)
      if (symbol->isDummy || symbol->isResult)
        body.symbols[symbol->name] = symbol;
  }
  Collector(resolver_, body).collect(at_ + 1);
}

Space Collector::spaceOf(const ProcedureHeader& header) const {
  const bool host = header.findPrefix(Attribute::Host);
  const bool device = header.findPrefix(Attribute::Device);
  const bool global = header.findPrefix(Attribute::Global);
  const bool gridGlobal = header.findPrefix(Attribute::GridGlobal);
  if (header.error)
    return Space::Unknown;
  if (global || gridGlobal)
    return host || device || global == gridGlobal ? Space::Unknown : Space::Kernel;
  if (device)
    return host ? Space::HostDevice : Space::Device;
  const bool inactivePrefix =
      file_.inactiveCuda.statements.contains(at_) ||
      llvm::any_of(file_.inactiveCuda.mentions, [&](const InactiveCuda::Mention& mention) {
        return mention.name == header.name.name && (mention.statement == at_ || mention.statement == at_ + 1);
      });
  // An internal procedure of a device procedure is reported once, and not for all that it does.
  const bool insideDeviceCode = scope_.kind == ScopeKind::Procedure && scope_.space != Space::Host;
  return inactivePrefix || insideDeviceCode ? Space::Unknown : Space::Host;
}

void Collector::signature(Draft& procedure, const ProcedureHeader& header, bool isFunction) {
  Symbol& symbol = *procedure.symbol;
  procedure.header = &header;
  symbol.interface = &symbol;
  symbol.space = scope_.space;
  symbol.doubtful |= header.error != nullptr;
  for (const AttributeSpec& prefix : header.prefixes)
    symbol.attributes.add(prefix.attribute);
  llvm::SmallVector<const Symbol*, 16> dummies;
  for (const Ident& name : header.dummies) {
    Symbol* dummy = name ? declare(name).symbol : nullptr;
    if (dummy && llvm::is_contained(dummies, dummy))
      reportDuplicate(name, *dummy);
    if (dummy)
      dummy->isDummy = true;
    dummies.push_back(dummy);
  }
  symbol.dummies = resolver_.facts.arena.copy(dummies);
  if (!isFunction || !header.name)
    return;
  Draft& result = declare(header.result ? header.result : header.name);
  result.symbol->isResult = true;
  result.symbol->doubtful |= header.error != nullptr;
  symbol.result = result.symbol;
  if (header.type) {
    result.symbol->hasDeclaredType = true;
    result.type = {header.type, at_};
  }
}

void Collector::collectProcedure(Draft& procedure, const ProcedureHeader& header) {
  scope_.space = spaceOf(header);
  scope_.open |= header.error != nullptr;
  signature(procedure, header, header.opens == Construct::Function);
  // Where the file stops short, more declarations of the dummies may be to come.
  const auto* end = file_.statements[scope_.end - 1]->as<End>();
  procedure.symbol->doubtful |=
      scope_.end == file_.statements.size() && (!end || (end->closes != Construct::None && !isUnit(end->closes)));
  collect(at_ + 1);
}

void Collector::entry(const ProcedureHeader& header) {
  if (!header.name || !scope_.symbol)
    return;
  const bool isFunction = scope_.symbol->result != nullptr;
  if (host_)
    host_->at_ = at_;
  Draft& draft = host_ ? host_->define(SymbolKind::Procedure, header.name)
                       : resolver_.newDraft(SymbolKind::Procedure, &scope_, at_, header.name);
  if (!host_)
    resolver_.refer(at_, header.name.span, *draft.symbol);
  signature(draft, header, isFunction);
}

} // namespace gpuls::fortran
