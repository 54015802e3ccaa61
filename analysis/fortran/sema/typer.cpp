#include "analysis/fortran/sema/typer.h"

#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

/// The number of ranges and vectors among subscripts.
int8_t sectionRank(ValueList subscripts) {
  int8_t rank = 0;
  for (const Value* subscript : subscripts.take_front(maxRank)) {
    if (subscript->kind == ValueKind::Range || subscript->rank > 0)
      ++rank;
    else if (subscript->rank == unknownRank)
      return unknownRank;
  }
  return rank;
}

bool isSubstring(const Expr& apply) { return apply.operands.size() == 2 && apply.operands[1]->kind == ExprKind::Range; }

/// A name that has only a type may be that of a function.
bool mayBeFunction(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Variable && symbol.rank == 0 &&
         !symbol.attributes.hasAny(
             {Attribute::IntentIn, Attribute::IntentOut, Attribute::IntentInOut, Attribute::Value});
}

} // namespace

void Typer::report(Fault::Kind kind, const Ident& name, const Symbol* symbol) {
  resolver_.report({kind, {statement_, name.span}, name.name, &scope_, symbol});
}

Lookup Typer::find(Name name) {
  Lookup found = resolver_.find(scope_, name);
  const bool seesDeviceModule = space() != Space::Host || resolver_.inOffloadRegion;
  if (const Scope* device = seesDeviceModule ? resolver_.unit.deviceModule() : nullptr) {
    // These names mean what they do on the device, whatever unknown module may have them too.
    if (Lookup builtin = found.first() ? Lookup() : lookupExported(*device, name); builtin.first())
      found = std::move(builtin);
    else if (found.first() && found.first()->kind == SymbolKind::Generic && !found.first()->isBuiltin())
      mergeHost(found, lookupExported(*device, name));
    else
      found.uncertain |= builtin.uncertain;
  }
  return found;
}

ValueList Typer::values(ExprList list) {
  llvm::SmallVector<const Value*, 8> result;
  for (const Expr* expr : list)
    result.push_back(expr ? value(*expr) : nullptr);
  return resolver_.facts.arena.copy(result);
}

const Value* Typer::unknown(Span span, ValueList operands, Name name) {
  return make({.span = span, .name = name, .operands = resolver_.facts.arena.copy(operands)});
}

const Value* Typer::value(const Expr& expr) {
  if (inExpression_)
    return meaningOf(expr);
  const llvm::SaveAndRestore inExpression(inExpression_, true);
  const Value* whole = meaningOf(expr);
  const Statement& statement = *resolver_.file.statements[statement_];
  if (!resolver_.unit.builtin && (statement.as<Declaration>() || statement.as<ProcedureHeader>()))
    resolver_.facts.declaredValues.push_back({whole, &scope_, statement_});
  return whole;
}

const Value* Typer::coindexed(const Expr& expr) {
  const ValueList operands = values(expr.operands);
  Value result = *operands.front();
  if (result.isDesignator())
    result.detail = make({.kind = ValueKind::Tuple, .span = expr.span, .operands = operands.drop_front()});
  return make(result);
}

const Value* Typer::meaningOf(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Integer:
  case ExprKind::Real:
  case ExprKind::String:
  case ExprKind::True:
  case ExprKind::False:
  case ExprKind::Boz: return literal(expr);
  case ExprKind::Name: return name(expr.name);
  case ExprKind::Member: {
    const Value* base = value(*expr.operands.front());
    return component(expr, *base, findMember(*base, expr.name));
  }
  case ExprKind::Apply: return apply(expr);
  case ExprKind::Coindex: return coindexed(expr);
  case ExprKind::Operation: return operation(expr);
  case ExprKind::Parentheses:
  case ExprKind::Keyword:
  case ExprKind::Tuple: return list(expr);
  case ExprKind::ArrayConstructor: return arrayConstructor(expr);
  case ExprKind::ImpliedDo: return impliedDo(expr);
  case ExprKind::Range: return make({.kind = ValueKind::Range, .span = expr.span, .operands = values(expr.operands)});
  case ExprKind::Star: return make({.kind = ValueKind::Star, .span = expr.span});
  default: return unknown(expr.span, values(expr.operands));
  }
}

const Value* Typer::name(const Ident& name) {
  if (!name)
    return unknown(name.span);
  const Lookup found = find(name.name);
  const Symbol* symbol = found.first();
  if (found.missing()) {
    const Scope& unit = scope_.enclosingUnit();
    if (const Type type = implicitType(unit, name.name); type.known()) {
      Symbol& implicit = resolver_.newSymbol(SymbolKind::Variable, &unit, statement_, name);
      implicit.type = type;
      implicit.memory = defaultMemory(unit);
      resolver_.bind(unit, implicit);
      symbol = &implicit;
    } else {
      report(Fault::Kind::UndeclaredName, name);
    }
  } else if (!symbol) {
    resolver_.facts.unresolved.push_back({UnresolvedName::Role::Plain, {statement_, name.span}, name.name, &scope_});
  }
  if (symbol && symbol->kind == SymbolKind::Generic && symbol->shadowed)
    symbol = symbol->shadowed;
  if (symbol)
    refer(name.span, *symbol);
  if (!symbol || found.uncertain)
    return unknown(name.span, {}, name.name);
  if (!symbol->isData())
    return make({.kind = ValueKind::Procedure, .span = name.span, .name = name.name, .symbol = symbol});
  return object(name, *symbol);
}

/// For a variable or component without an attribute.
void Typer::placeInMemory(Value& value, const Symbol& symbol) const {
  const MemoryMode mode = resolver_.settings.memory;
  if (mode == MemoryMode::Unified || (mode == MemoryMode::Managed && symbol.isAllocatableOrPointer())) {
    value.memory = mode == MemoryMode::Unified ? Memory::Unified : Memory::Managed;
    value.memoryByMode = true;
  } else if (mode == MemoryMode::Managed && symbol.rank != 0 &&
             (symbol.isDummy || (symbol.owner->isProcedure() && !elementCount(symbol)))) {
    // The actual may be allocatable, and automatic arrays are allocated too.
    value.memory = Memory::Unknown;
  }
}

const Value* Typer::object(const Ident& name, const Symbol& symbol) {
  Value result{.kind = ValueKind::Object,
               .rank = symbol.rank,
               .memory = symbol.memory,
               .span = name.span,
               .type = symbol.type,
               .name = name.name,
               .symbol = &symbol};
  if (symbol.kind == SymbolKind::Constant) {
    result.constant = fold(result);
  } else if (symbol.kind == SymbolKind::Associate) {
    result.memoryByMode = symbol.value && symbol.value->memoryByMode;
  } else if (isHostOnly(symbol.memory)) {
    placeInMemory(result, symbol);
    if (symbol.offloaded || scope_.offloads(symbol.name))
      result.memory = Memory::Unknown;
  }
  if (isHostOnly(symbol.memory) && !resolver_.offloadedData.empty())
    result.memory = resolver_.offloadedData.lookup_or(&symbol, result.memory);
  return make(result);
}

Lookup Typer::findMember(const Value& base, const Ident& name) {
  if (!base.type.derived || !name)
    return {.uncertain = true};
  const Symbol& type = *base.type.derived;
  resolver_.complete(type);
  Lookup member = lookupMember(type, name.name);
  for (const Symbol* symbol : member.symbols)
    resolver_.complete(*symbol);
  return member;
}

const Value* Typer::component(const Expr& expr, const Value& base, const Lookup& member) {
  Value result{.kind = ValueKind::Component,
               .rank = base.rank,
               .memory = base.memory,
               .memoryByMode = base.memoryByMode,
               .span = expr.span,
               .name = expr.name.name,
               .symbol = member.first(),
               .operands = resolver_.facts.arena.copy(ValueList(&base))};
  const Name name = expr.name.name;
  if (const Symbol* symbol = member.first()) {
    refer(expr.name.span, *symbol);
    if (!symbol->isData())
      return make({.kind = ValueKind::Procedure,
                   .span = expr.span,
                   .name = name,
                   .symbol = symbol,
                   .operands = result.operands});
    result.type = symbol->type;
    result.rank = combinedRank(symbol->rank, base.rank);
    const Value& root = base.root();
    const bool ownedByDeviceCode = root.kind == ValueKind::Object && root.symbol->owner->space != Space::Host;
    if (symbol->memory != Memory::Host) {
      result.memory = symbol->memory;
      result.memoryByMode = false;
    } else if (symbol->isAllocatableOrPointer() && !ownedByDeviceCode && base.memory != Memory::Mapped) {
      // nvfortran allocates the components of a managed object in managed memory.
      result.memory =
          isHostOnly(base.memory) || isDeviceOnly(base.memory) || base.memoryByMode ? Memory::Host : Memory::Unknown;
      placeInMemory(result, *symbol);
    }
  } else if (base.type.is(TypeCategory::Complex) && (name == "re" || name == "im")) {
    result.type = {TypeCategory::Real, base.type.kind};
  } else if (base.type.known() && !base.type.derived && !base.type.is(TypeCategory::Any) &&
             (name == "kind" || (name == "len" && base.type.is(TypeCategory::Character)))) {
    result.type = {TypeCategory::Integer, resolver_.settings.defaultIntegerKind};
    result.rank = 0;
    result.memory = Memory::Host;
  } else {
    for (const Symbol* level = base.type.derived; level && !result.type.known(); level = level->parentType) {
      // The parent component has the name that the parent has where it is extended.
      if (level->parentType && lookup(*level->owner, name).ofKind(SymbolKind::DerivedType) == level->parentType) {
        result.type = {TypeCategory::Derived, 0, false, level->parentType};
        refer(expr.name.span, *level->parentType);
      }
    }
    if (!result.type.known()) {
      if (member.missing())
        report(Fault::Kind::UnknownComponent, expr.name, base.type.derived);
      return make({.faulty = base.type.known() && !base.type.derived && name,
                   .span = expr.span,
                   .name = name,
                   .operands = result.operands});
    }
  }
  result.constant = fold(result);
  return make(result);
}

const Value* Typer::apply(const Expr& expr) {
  const Expr& head = *expr.operands.front();
  if (head.kind == ExprKind::Name) {
    const Lookup found = find(head.name.name);
    const Symbol* symbol = found.first();
    if (symbol && symbol->isData() && (!mayBeFunction(*symbol) || isSubstring(expr) || found.uncertain))
      return part(expr, *name(head.name));
    if (!symbol && isSubstring(expr) && implicitType(scope_, head.name.name).is(TypeCategory::Character))
      return part(expr, *name(head.name));
    return callByName(callSite(expr, head.name, /*isFunction=*/true), found);
  }
  if (head.kind != ExprKind::Member)
    return part(expr, *value(head));
  const Value* base = value(*head.operands.front());
  const Lookup member = findMember(*base, head.name);
  if (!member.first() || member.first()->isData())
    return part(expr, *component(head, *base, member));
  CallSite site = callSite(expr, head.name, /*isFunction=*/true);
  site.object = base;
  return callMember(site, member);
}

const Value* Typer::part(const Expr& expr, const Value& base) {
  llvm::SmallVector<const Value*, 8> operands{&base};
  for (const Expr* subscript : expr.operands.drop_front())
    operands.push_back(value(*subscript));
  const bool named = base.kind == ValueKind::Object || base.kind == ValueKind::Component;
  const Symbol* array = named ? base.symbol : nullptr;
  if (!(base.isDesignator() || base.kind == ValueKind::Literal) || (array && array->doubtful))
    return unknown(expr.span, operands, base.name);
  Value result = base;
  result.kind = ValueKind::Part;
  result.span = expr.span;
  result.symbol = nullptr;
  result.detail = nullptr;
  result.operands = resolver_.facts.arena.copy(operands);
  const ValueList subscripts = result.operands.drop_front();
  const bool substring = isSubstring(expr) && (!base.type.known() || base.type.is(TypeCategory::Character));
  if (array && array->rank != unknownRank && std::ssize(subscripts) != array->rank &&
      !(array->rank == 0 && substring)) {
    if (!array->owner->open && !array->isBuiltin())
      report(Fault::Kind::SubscriptCount, {base.name, expr.span}, array);
    return unknown(expr.span, operands, base.name);
  }
  if (array && array->rank == unknownRank)
    result.rank = unknownRank;
  else if (array && array->rank != 0)
    result.rank = combinedRank(sectionRank(subscripts),
                               base.kind == ValueKind::Component ? base.operands.front()->rank : int8_t{0});
  result.constant = fold(result);
  return make(result);
}

const Value* Typer::list(const Expr& expr) {
  const ValueList operands = values(expr.operands);
  Value result{.kind = ValueKind::Tuple,
               .memory = Memory::Host,
               .span = expr.span,
               .name = expr.name.name,
               .operands = operands};
  if (expr.kind != ExprKind::Tuple) {
    result.kind = expr.kind == ExprKind::Keyword ? ValueKind::Keyword : ValueKind::Parentheses;
    result.type = operands.front()->type;
    result.rank = operands.front()->rank;
    result.constant = operands.front()->constant;
    // As for an operation, the copy of a managed array may stay in managed memory.
    if (const Memory memory = operands.front()->memory; result.rank > 0 && !isHostOnly(memory) && !isDeviceOnly(memory))
      result.memory = Memory::Unknown;
  } else if (operands.size() == 2) {
    const Type parts = promoted(operands[0]->type, operands[1]->type);
    if (parts.known())
      result.type = {TypeCategory::Complex,
                     parts.is(TypeCategory::Integer) ? resolver_.settings.defaultRealKind : parts.kind};
    result.rank = 0;
  }
  return make(result);
}

const Value* Typer::arrayConstructor(const Expr& expr) {
  Value result{.kind = ValueKind::ArrayConstructor,
               .rank = 1,
               .memory = Memory::Host,
               .span = expr.span,
               .operands = values(expr.operands)};
  if (expr.type) {
    const ValueList parameters = values({expr.type->kind, expr.type->length});
    result.type = typeOfKind(*expr.type, parameters.front());
    result.detail = make({.kind = ValueKind::Tuple, .span = expr.type->span, .operands = parameters});
  } else if (!result.operands.empty()) {
    // Compilers disagree on the type of a mixed list.
    const Type first = result.operands.front()->type;
    if (llvm::all_of(result.operands, [&](const Value* item) { return item->type == first; }))
      result.type = first;
  }
  result.type.polymorphic = false;
  return make(result);
}

const Value* Typer::impliedDo(const Expr& expr) {
  const Scope* scope = &scope_;
  if (expr.type) {
    Scope& own = resolver_.newScope(ScopeKind::Construct, &scope_, statement_, statement_ + 1);
    Symbol& index = resolver_.newSymbol(SymbolKind::Variable, &own, statement_, expr.name);
    index.type = type(*expr.type);
    index.memory = defaultMemory(own);
    own.symbols[index.name] = &index;
    scope = &own;
  }
  Typer inner(resolver_, *scope, statement_);
  inner.inExpression_ = true;
  llvm::SmallVector<const Value*, 8> operands{inner.name(expr.name)};
  llvm::append_range(operands, inner.values(expr.operands));
  return make({.kind = ValueKind::ImpliedDo,
               .rank = 1,
               .memory = Memory::Host,
               .span = expr.span,
               .type = operands.back()->type,
               .operands = resolver_.facts.arena.copy(operands)});
}

} // namespace gpuls::fortran
