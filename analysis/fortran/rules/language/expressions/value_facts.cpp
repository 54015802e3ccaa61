#include "analysis/fortran/rules/language/expressions/value_facts.h"

#include "analysis/fortran/sema/characteristics.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/unit.h"

namespace gpuls::fortran::expressions {
namespace {

/// The designator that this one is a part of; for an associate name, its selector.
const Value* parentOf(const Value& value) {
  if (value.kind == ValueKind::Object)
    return selectorOf(value);
  const bool hasBase = value.isDesignator() || (value.kind == ValueKind::Procedure && !value.operands.empty());
  return hasBase ? value.operands.front() : nullptr;
}

bool anyOnPath(const Value& value, llvm::function_ref<bool(const Value&)> test) {
  for (const Value* step = &value; step; step = parentOf(*step))
    if (test(*step))
      return true;
  return false;
}

} // namespace

bool isInDoubt(const Value& value) {
  return anyOnPath(value, [](const Value& step) {
    if (step.call)
      return step.call->resolution == Resolution::Unknown || step.call->resolution >= Resolution::NoSpecific ||
             step.call->overloaded || (resultOf(step) && resultOf(step)->doubtful);
    return step.kind == ValueKind::Unknown || (step.symbol && step.symbol->doubtful);
  });
}

const Value* selectorOf(const Value& value) {
  return value.kind == ValueKind::Object && value.symbol->kind == SymbolKind::Associate ? value.symbol->value : nullptr;
}

bool hasSubscripts(const Value& part) {
  const Symbol* array = part.kind == ValueKind::Part ? wholeSymbol(*part.operands.front()) : nullptr;
  return array && array->rank != 0;
}

bool isAssumedSize(const Value& value) {
  return value.kind == ValueKind::Object && value.symbol->kind == SymbolKind::Variable &&
         value.symbol->shape == Shape::AssumedSize && !value.symbol->doubtful;
}

bool isAssumedRank(const Value& value) {
  return value.kind == ValueKind::Object && value.symbol->shape == Shape::AssumedRank && !value.symbol->doubtful;
}

bool mayBeCoarray(const Value& value) {
  return isInDoubt(value) || anyOnPath(value, [](const Value& step) {
           const Symbol* symbol = wholeSymbol(step);
           return symbol &&
                  (symbol->has(Attribute::Codimension) || symbol->kind == SymbolKind::Associate || symbol->owner->open);
         });
}

bool isPointer(const Value& value) {
  const Symbol* symbol = value.call ? resultOf(value) : wholeSymbol(value);
  return (symbol && symbol->has(Attribute::Pointer)) || isNull(value);
}

bool isTarget(const Value& value) {
  return anyOnPath(value, [](const Value& step) {
    const Symbol* symbol = wholeSymbol(step);
    return isPointer(step) || (symbol && symbol->attributes.hasAny({Attribute::Target, Attribute::CrayPointee}));
  });
}

bool mayBeProcedure(const Value& value) {
  if (value.kind != ValueKind::Object)
    return value.kind == ValueKind::Procedure;
  const Symbol& symbol = *value.symbol;
  // Some compilers take a function's name for the function even where it is that of its result.
  if (symbol.isResult)
    return symbol.owner->symbol && symbol.owner->symbol->name == symbol.name;
  return !isCertainlyData(symbol);
}

bool hasGaps(const Value& value) {
  if (!hasSubscripts(value) || value.rank <= 0 || hasVectorSubscript(value) || sizeOf(value) == 0)
    return false;
  const Symbol& array = *value.operands.front()->symbol;
  const Extents whole = extentsOf(array);
  const Extents section = extentsOf(value);
  size_t next = 0;
  bool leavesOut = false;
  for (const auto [subscript, extent] : llvm::zip(value.operands.drop_front(), whole)) {
    const bool isRange = subscript->kind == ValueKind::Range;
    const Extent taken = isRange ? section[next++] : 1;
    const Value* step = isRange ? subscript->operands[2] : nullptr;
    const bool strided = step && step->integer() && (step->integer() > 1 || step->integer() < -1);
    if (taken > 1 && (leavesOut || strided))
      return true;
    leavesOut |= taken && extent && *taken < *extent;
  }
  return false;
}

bool typesDiffer(const Type& left, const Type& right) {
  if (!left.known() || !right.known())
    return false;
  if (left.derived && right.derived)
    return !sameDerivedType(*left.derived, *right.derived) &&
           !(left.derived->isBuiltin() && right.derived->isBuiltin());
  return left.category != right.category || (left.kind && right.kind && left.kind != right.kind);
}

Fit extends(const Type& type, const Symbol& ancestor) {
  return typeFit({.type = type}, {.type = {TypeCategory::Derived, 0, true, &ancestor}});
}

} // namespace gpuls::fortran::expressions
