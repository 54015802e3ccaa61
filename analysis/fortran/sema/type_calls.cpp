#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/generics.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/matching.h"
#include "analysis/fortran/sema/typer.h"
#include "analysis/fortran/sema/vendor_calls.h"

namespace gpuls::fortran {
namespace {

bool isSubroutine(const Intrinsic& intrinsic) { return intrinsic.result == Intrinsic::Result::Subroutine; }

/// Extensions of unknown result may be called either way.
const Intrinsic* intrinsicFor(Name name, bool isFunction) {
  const Intrinsic* intrinsic = findIntrinsic(name);
  return intrinsic && (isFunction != isSubroutine(*intrinsic) || intrinsic->result == Intrinsic::Result::Unknown)
             ? intrinsic
             : nullptr;
}

/// What the project may define a kernel or a procedure with a C name under, if this is only its interface: the name of
/// an external, or the key of a separate module procedure.
Name nameOfBody(const Symbol& interface) {
  const bool hasCName = interface.has(Attribute::Bind) && !interface.has(Attribute::Module) && !interface.isBuiltin();
  if ((interface.space != Space::Kernel && !hasCName) || !interface.scope ||
      interface.scope->kind != ScopeKind::InterfaceBody || interface.isDummy)
    return {};
  const Scope* ancestor = interface.owner;
  while (ancestor->host)
    ancestor = ancestor->host;
  return interface.has(Attribute::Module) ? submoduleKey(ancestor->symbol->name, interface.name) : interface.name;
}

} // namespace

Typer::CallSite Typer::callSite(const Expr& reference, const Ident& name, bool isFunction) {
  CallSite site{reference.span, name, isFunction};
  if (reference.kind != ExprKind::Apply)
    return site;
  const ExprList written = reference.operands.drop_front();
  site.actuals = values(written);
  for (const auto [syntax, actual] : llvm::zip(written, site.actuals))
    site.arguments.push_back(
        {.actual = &actual->unwrapped(), .keyword = syntax->kind == ExprKind::Keyword ? syntax->name : Ident()});
  return site;
}

const Value* Typer::subroutineCall(const Expr& reference) {
  const Expr& head = reference.kind == ExprKind::Apply ? *reference.operands.front() : reference;
  if (head.kind == ExprKind::Name)
    return callByName(callSite(reference, head.name, /*isFunction=*/false), find(head.name.name));
  if (head.kind != ExprKind::Member)
    return value(reference);
  CallSite site = callSite(reference, head.name, /*isFunction=*/false);
  site.object = value(*head.operands.front());
  const Lookup member = findMember(*site.object, head.name);
  if (member.missing())
    report(Fault::Kind::UnknownComponent, head.name, site.object->type.derived);
  return member.first() ? callMember(site, member) : callUnknown(site, nullptr);
}

Value Typer::callValue(const CallSite& site, Call call, llvm::ArrayRef<Argument> arguments) {
  Arena& arena = resolver_.facts.arena;
  call.name = site.name;
  call.arguments = arena.copy(arguments);
  llvm::SmallVector<const Value*, 8> operands;
  if (site.object && (arguments.empty() || !arguments.front().passed))
    operands.push_back(site.object);
  for (const Argument& argument : arguments)
    operands.push_back(argument.actual);
  if (call.named)
    refer(site.name.span, *call.named);
  return {.kind = ValueKind::Call,
          .span = site.span,
          .name = site.name.name,
          .call = arena.make(call),
          .operands = arena.copy(operands)};
}

const Value* Typer::callByName(const CallSite& site, const Lookup& found) {
  const Symbol* symbol = found.first();
  if (isLeftOpen(found, site.arguments, resolver_.settings))
    return callUnknown(site, symbol);
  if (symbol && symbol->kind == SymbolKind::Generic)
    return callGeneric(site, found);
  const bool mayBeIntrinsic = !symbol || symbol->has(Attribute::Intrinsic) ||
                              (symbol->kind == SymbolKind::Variable && !symbol->isDummy && !symbol->isResult);
  if (const Intrinsic* intrinsic = mayBeIntrinsic ? intrinsicFor(site.name.name, site.isFunction) : nullptr) {
    // A name with a declared type may be the project's own function, if it is no standard one.
    if (!symbol || intrinsic->result != Intrinsic::Result::Unknown)
      return callIntrinsic(site, *intrinsic, symbol, found.uncertain);
  }
  if (!symbol && (found.uncertain || !site.isFunction))
    resolver_.facts.unresolved.push_back(
        {site.isFunction ? UnresolvedName::Role::Applied : UnresolvedName::Role::Subroutine,
         {statement_, site.name.span},
         site.name.name,
         &scope_});
  if (found.uncertain || (symbol && (symbol->doubtful || symbol->isResult || symbol->has(Attribute::Intrinsic))))
    return callUnknown(site, symbol);
  if (const Symbol* own = scope_.unit->scope->symbol; !symbol && own->interface && own->name == site.name.name)
    return callSpecific(site, *own, *own, Resolution::Explicit);
  if (!symbol && site.isFunction && !implicitType(scope_, site.name.name).known()) {
    report(Fault::Kind::UndeclaredName, site.name);
    return callUnknown(site, nullptr);
  }
  if (!symbol || symbol->kind == SymbolKind::Variable || (symbol->kind == SymbolKind::Procedure && !symbol->interface))
    return callImplicit(site, symbol);
  if (symbol->kind == SymbolKind::DerivedType)
    return structureConstructor(site, *symbol);
  if (symbol->kind == SymbolKind::StatementFunction) {
    Value result = callValue(site, {.resolution = Resolution::StatementFunction, .named = symbol}, site.arguments);
    result.type = symbol->type;
    result.rank = 0;
    result.memory = Memory::Host;
    return make(result);
  }
  return symbol->interface ? callSpecific(site, *symbol, *symbol, Resolution::Explicit) : callUnknown(site, symbol);
}

const Value* Typer::callMember(const CallSite& site, const Lookup& member) {
  const Symbol& symbol = *member.first();
  if (symbol.kind == SymbolKind::Generic)
    return callGeneric(site, member);
  return symbol.interface && !symbol.doubtful ? callSpecific(site, symbol, symbol, Resolution::Explicit)
                                              : callUnknown(site, &symbol);
}

const Value* Typer::callGeneric(const CallSite& site, const Lookup& found) {
  const Symbol& generic = *found.first();
  const Intrinsic* intrinsic = site.object ? nullptr : intrinsicFor(site.name.name, site.isFunction);
  const auto isBuiltin = [](const Symbol* symbol) { return symbol->isBuiltin(); };
  if (intrinsic && llvm::all_of(found.symbols, isBuiltin))
    return callIntrinsic(site, *intrinsic, &generic, /*overloaded=*/true);
  const auto specifics = specificsOf(found, site.object);
  GenericChoice choice = chooseSpecific(specifics, site.arguments, site.object, site.isFunction, space());
  const bool partial = isPartial(found);
  // A library's generic with one specific is only another name for that.
  if (generic.isBuiltin() && specifics.size() == 1 && !partial && !found.ofKind(SymbolKind::DerivedType))
    return callSpecific(site, generic, *specifics.front(), Resolution::Explicit);
  if (choice.resolution == Resolution::NoSpecific && !intrinsic && !partial && !found.ofKind(SymbolKind::DerivedType))
    choice = chooseSpecific(specifics, site.arguments, site.object, site.isFunction, space(),
                            RankMatching::AnyForAssumedSize);
  if (choice.resolution == Resolution::Explicit)
    return callSpecific(site, *(choice.procedure->isBuiltin() ? found.symbols.back() : &generic), *choice.procedure,
                        Resolution::Explicit);
  if (choice.resolution == Resolution::Unknown)
    return callUnknown(site, &generic, partial && !generic.isBuiltin() ? SymbolList() : SymbolList(choice.candidates));
  if (const Symbol* type = site.isFunction ? found.ofKind(SymbolKind::DerivedType) : nullptr)
    return structureConstructor(site, *type);
  if (intrinsic)
    return callIntrinsic(site, *intrinsic, &generic, partial);
  if (choice.resolution == Resolution::NoSpecificForMemory && (!partial || isApproximate(*choice.procedure)))
    return callSpecific(site, generic, *choice.procedure, partial ? Resolution::Explicit : choice.resolution);
  if (partial)
    return callUnknown(site, &generic, generic.isBuiltin() ? SymbolList(specifics) : SymbolList());
  return callUnknown(site, &generic, {}, Resolution::NoSpecific);
}

const Value* Typer::callSpecific(const CallSite& site, const Symbol& named, const Symbol& procedure,
                                 Resolution resolution) {
  const Symbol& interface = *procedure.interface;
  resolver_.complete(interface);
  if (interface.doubtful)
    return callUnknown(site, &named);
  auto arguments = withPassedObject(procedure, site.arguments, site.object);
  bindArguments(procedure, arguments);
  for (const Argument& argument : arguments)
    if (argument.keyword && argument.dummy)
      refer(argument.keyword.span, *argument.dummy);
  const Name bodyName = &interface == &procedure && resolver_.findExternal ? nameOfBody(interface) : Name();
  const Symbol* definition = bodyName ? resolver_.findExternal(bodyName) : nullptr;
  // A Fortran wrapper often has the name of the C function that it calls.
  if (definition && interface.space != Space::Kernel && !definition->has(Attribute::Bind))
    definition = nullptr;
  Value result = callValue(
      site, {.resolution = resolution, .named = &named, .procedure = &procedure, .definition = definition}, arguments);
  if (const Symbol* returned = interface.result; returned && returned->isData()) {
    result.type = returned->type;
    result.rank = interface.has(Attribute::Elemental) ? elementalRank(arguments) : returned->rank;
    result.memory = returned->memorySite.valid()        ? returned->memory
                    : returned->has(Attribute::Pointer) ? Memory::Unknown
                                                        : Memory::Host;
  }
  return make(result);
}

const Value* Typer::callImplicit(const CallSite& site, const Symbol* named) {
  const bool isExternal = !named || !(named->isDummy || named->has(Attribute::Pointer));
  const Symbol* definition = isExternal && resolver_.findExternal ? resolver_.findExternal(site.name.name) : nullptr;
  if (definition)
    refer(site.name.span, *definition);
  if (definition && definition->doubtful)
    return callUnknown(site, named);
  auto arguments = site.arguments;
  if (definition)
    bindArguments(*definition, arguments);
  Value result =
      callValue(site, {.resolution = Resolution::Implicit, .named = named, .definition = definition}, arguments);
  result.type = named ? named->type : implicitType(scope_, site.name.name);
  result.rank = 0;
  result.memory = Memory::Host;
  return make(result);
}

const Value* Typer::callIntrinsic(const CallSite& site, const Intrinsic& intrinsic, const Symbol* named,
                                  bool overloaded) {
  if ((intrinsic.mayBeExternal || (named && named->kind == SymbolKind::Variable)) && resolver_.findExternal)
    overloaded |= resolver_.findExternal(site.name.name) != nullptr;
  Value result = callValue(
      site, {.resolution = Resolution::Intrinsic, .named = named, .intrinsic = &intrinsic, .overloaded = overloaded},
      site.arguments);
  // An unknown module may extend the intrinsic to its own types.
  const bool foreign = !intrinsic.inquiry && overloaded && llvm::any_of(result.operands, [](const Value* actual) {
    return !actual->type.known() || actual->type.derived;
  });
  if (foreign)
    return make(result);
  result.type = intrinsicType(*result.call, resolver_.settings);
  result.rank = intrinsicRank(*result.call);
  const bool onHost = llvm::all_of(result.operands, [](const Value* actual) { return isHostOnly(actual->memory); });
  result.memory = intrinsic.name != "null" && (onHost || result.rank == 0) ? Memory::Host : Memory::Unknown;
  result.constant = fold(result);
  return make(result);
}

/// What the candidates agree on is still known.
const Value* Typer::callUnknown(const CallSite& site, const Symbol* named, SymbolList candidates,
                                Resolution resolution) {
  Value result = callValue(site, {.resolution = resolution, .named = named}, site.arguments);
  const auto resultOf = [](const Symbol* candidate) {
    return candidate->interface ? candidate->interface->result : nullptr;
  };
  if (const Symbol* first = candidates.empty() ? nullptr : resultOf(candidates.front())) {
    const auto agrees = [&](const Symbol* candidate) {
      const Symbol* other = resultOf(candidate);
      return other && other->type == first->type && other->rank == first->rank &&
             !candidate->interface->has(Attribute::Elemental);
    };
    if (llvm::all_of(candidates, agrees)) {
      result.type = first->type;
      result.rank = first->rank;
    }
  }
  return make(result);
}

const Value* Typer::structureConstructor(const CallSite& site, const Symbol& type) {
  refer(site.name.span, type);
  for (const Argument& argument : site.arguments)
    if (const Symbol* member = argument.keyword ? lookupMemberOrParent(type, argument.keyword.name).first() : nullptr)
      refer(argument.keyword.span, *member);
  return make({.kind = ValueKind::StructureConstructor,
               .rank = 0,
               .memory = Memory::Host,
               .span = site.span,
               .type = {TypeCategory::Derived, 0, false, &type},
               .name = site.name.name,
               .symbol = &type,
               .operands = site.actuals});
}

} // namespace gpuls::fortran
