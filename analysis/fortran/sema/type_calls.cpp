#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/matching.h"
#include "analysis/fortran/sema/typer.h"
#include "analysis/fortran/sema/vendor_calls.h"

#include <llvm/ADT/SetVector.h>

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

/// With the overriding binding in place of each one that the object's type overrides.
llvm::SmallVector<const Symbol*, 8> specificsOf(const Lookup& found, const Value* object) {
  llvm::SmallSetVector<const Symbol*, 8> specifics;
  for (const Symbol* generic : found.symbols) {
    for (const Symbol* specific : generic->specifics) {
      if (const Symbol* overriding = object ? lookupMember(*object->type.derived, specific->name).first() : nullptr)
        specific = overriding;
      specifics.insert(specific);
    }
  }
  return specifics.takeVector();
}

/// Whether the generic may have specifics that we do not know.
bool isPartial(const Lookup& found) {
  return found.uncertain || sharesVendorName(found) ||
         llvm::any_of(found.symbols, [](const Symbol* symbol) { return symbol->doubtful || isApproximate(*symbol); });
}

/// Whether no vendor defines the operation between a built-in type and a number or the like. MPICH compares its handles
/// with integers.
bool isSurelyUndefined(llvm::ArrayRef<Argument> operands, bool isAssignment) {
  return llvm::any_of(operands, [](const Argument& operand) { return !operand.actual->type.derived; }) &&
         llvm::all_of(operands, [&](const Argument& operand) {
           const Symbol* type = operand.actual->type.derived;
           const bool isMpiHandle = type && type->name.str().starts_with("mpi_") && type->name != "mpi_status";
           return !type || (type->isBuiltin() &&
                            (type->name == "c_ptr" || type->name == "c_funptr" || (isAssignment && isMpiHandle)));
         });
}

Type intrinsicOperationType(Operator op, const Type& left, const Type& right, const FileSettings& settings) {
  const auto both = [&](TypeCategory category) { return left.is(category) && right.is(category); };
  const bool strings = both(TypeCategory::Character) && (left.kind == right.kind || !left.kind || !right.kind);
  if (isArithmetic(op))
    return promoted(left, right);
  if (op == Operator::Concatenate)
    return strings ? left : Type();
  if (isComparison(op))
    return (left.isNumeric() && right.isNumeric()) || strings ? Type{TypeCategory::Logical, settings.defaultIntegerKind}
                                                              : Type();
  if (op == Operator::Defined || !both(TypeCategory::Logical))
    return {};
  return {TypeCategory::Logical, left.kind == right.kind ? left.kind : uint8_t{0}};
}

/// What the project defines a kernel under, if this is only its interface: the name of an external, or the key of a
/// separate module procedure.
Name nameOfKernelBody(const Symbol& interface) {
  if (interface.space != Space::Kernel || !interface.scope || interface.scope->kind != ScopeKind::InterfaceBody ||
      interface.isDummy)
    return {};
  const Scope* ancestor = interface.owner;
  while (ancestor->host)
    ancestor = ancestor->host;
  return interface.has(Attribute::Module) ? submoduleKey(ancestor->symbol->name, interface.name) : interface.name;
}

bool conform(const Value& left, const Value& right) {
  return left.rank <= 0 || right.rank <= 0 || left.rank == right.rank;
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
  const Name bodyName = &interface == &procedure && resolver_.findExternal ? nameOfKernelBody(interface) : Name();
  const Symbol* definition = bodyName ? resolver_.findExternal(bodyName) : nullptr;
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

/// Tries the generic of that name, then those that the operands' types bind.
const Value* Typer::definedOperation(const CallSite& site, bool& mayExist) {
  Lookup found = resolver_.find(scope_, site.name.name);
  auto specifics = specificsOf(found, nullptr);
  const bool mayBeBound = !isSurelyUndefined(site.arguments, /*isAssignment=*/!site.isFunction);
  for (const Argument& operand : site.arguments) {
    const Lookup bound = findMember(*operand.actual, site.name);
    if (bound.first())
      llvm::append_range(specifics, specificsOf(bound, operand.actual));
    found.symbols.append(bound.symbols);
    found.uncertain |= mayBeBound && operand.actual->type.derived && bound.uncertain;
  }
  const GenericChoice choice = chooseSpecific(specifics, site.arguments, nullptr, site.isFunction, space());
  mayExist = isPartial(found) || choice.resolution == Resolution::Unknown;
  if (!choice.procedure || (choice.resolution != Resolution::Explicit && mayExist))
    return nullptr;
  return callSpecific(site, *found.first(), *choice.procedure, choice.resolution);
}

const Value* Typer::operation(const Expr& expr) {
  const ValueList operands = values(expr.operands);
  const Value& left = *operands.front();
  const Value& right = *operands.back();
  Value result{
      .kind = ValueKind::Operation, .op = expr.op, .memory = Memory::Host, .span = expr.span, .operands = operands};
  if (conform(left, right))
    result.type = intrinsicOperationType(expr.op, left.type, right.type, resolver_.settings);
  if (result.type.known()) {
    result.rank = combinedRank(left.rank, right.rank);
    result.constant = fold(result);
    // nvfortran keeps the temporary of a managed array expression in managed memory.
    if (llvm::any_of(operands, [](const Value* operand) {
          return operand->rank > 0 && !isHostOnly(operand->memory) && !isDeviceOnly(operand->memory);
        }))
      result.memory = Memory::Unknown;
    return make(result);
  }
  CallSite site{expr.span,
                {expr.op == Operator::Defined ? expr.name.name : genericNameOf(expr.op), expr.name.span},
                true,
                operands};
  for (const Value* operand : operands)
    site.arguments.push_back({operand});
  bool mayExist = false;
  const bool typesKnown = left.type.known() && right.type.known();
  if (const Value* call = typesKnown || expr.op == Operator::Defined ? definedOperation(site, mayExist) : nullptr)
    return call;
  return make({.op = expr.op, .faulty = typesKnown && !mayExist, .span = expr.span, .operands = operands});
}

const Value* Typer::definedAssignment(const Value& target, const Value& source, Span operatorSpan) {
  const bool sameClass =
      target.type.category == source.type.category || (target.type.isNumeric() && source.type.isNumeric());
  const bool plain =
      target.type.known() && !target.type.derived && sameClass && (source.rank <= 0 || source.rank == target.rank);
  // Device data alone can tell a defined assignment from the intrinsic one.
  if (plain && target.memory == source.memory)
    return nullptr;
  static const Name assignment = Name::of("assignment(=)");
  const CallSite site{
      {target.span.begin, source.span.end}, {assignment, operatorSpan}, false, {}, {{&target}, {&source}}};
  bool mayExist = false;
  const Value* call = target.type.known() && source.type.known() ? definedOperation(site, mayExist) : nullptr;
  // In host code, data in the wrong place for it is simply copied, if an intrinsic assignment can do that.
  const bool mayCopy = (target.type.derived != nullptr) == (source.type.derived != nullptr) &&
                       (source.rank <= 0 || target.rank < 0 || source.rank == target.rank);
  if (call && (call->call->resolution == Resolution::Explicit || runsOnlyOnDevice(space()) || !mayCopy))
    return call;
  return (mayExist || call) && !plain ? unknown(site.span) : nullptr;
}

} // namespace gpuls::fortran
