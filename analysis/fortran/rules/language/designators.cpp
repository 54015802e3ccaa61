#include "analysis/fortran/rules/language/designators.h"

#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

/// Tests the designator, each shorter one that it starts with, and the selector behind an associate name.
bool anyPart(const Value& designator, llvm::function_ref<bool(const Value&)> test) {
  for (const Value* part = &designator; part && part->isDesignator();) {
    if (test(*part))
      return true;
    part = part->kind != ValueKind::Object               ? part->operands.front()
           : part->symbol->kind == SymbolKind::Associate ? part->symbol->value
                                                         : nullptr;
  }
  return false;
}

} // namespace

llvm::SmallVector<const Symbol*, 4> partsOf(const Value& designator) {
  llvm::SmallVector<const Symbol*, 4> parts;
  for (const Value* part = &designator; part;) {
    const Symbol* symbol = part->symbol;
    if (symbol && symbol->kind == SymbolKind::Associate && symbol->value->root().kind == ValueKind::Object) {
      part = symbol->value;
      continue;
    }
    if (symbol)
      parts.push_back(symbol);
    const bool hasBase = (part->isDesignator() || part->kind == ValueKind::Procedure) && !part->operands.empty();
    part = hasBase ? part->operands.front() : nullptr;
  }
  return parts;
}

const Symbol* wholeSymbol(const Value& value) {
  const bool named =
      value.kind == ValueKind::Object || value.kind == ValueKind::Component || value.kind == ValueKind::Procedure;
  return named ? value.symbol : nullptr;
}

const Symbol* resultOf(const Value& value) {
  return value.call && value.call->procedure ? value.call->procedure->interface->result : nullptr;
}

bool isExpression(const Value& value) {
  switch (value.root().kind) {
  case ValueKind::Unknown:
  case ValueKind::Object:
  case ValueKind::Procedure:
  case ValueKind::Range:
  case ValueKind::Star: return false;
  case ValueKind::Tuple: return value.type.known();
  case ValueKind::Call: break;
  default: return true;
  }
  const Call& call = *value.root().call;
  if (const Symbol* result = resultOf(value.root()))
    return !result->doubtful && !result->has(Attribute::Pointer);
  return call.resolution == Resolution::Intrinsic ? !call.overloaded && !isNull(value)
                                                  : call.resolution == Resolution::StatementFunction;
}

bool isNull(const Value& value) { return callsIntrinsic(value, "null"); }

bool hasVectorSubscript(const Value& designator) {
  return anyPart(designator, [](const Value& part) {
    return part.kind == ValueKind::Part &&
           llvm::any_of(part.operands.drop_front(), [](const Value* subscript) { return subscript->rank > 0; });
  });
}

bool isElement(const Value& designator) {
  for (const Value* part = &designator; designator.rank == 0 && part != &designator.root();
       part = part->operands.front())
    if (part->operands.front()->rank > 0)
      return part->kind == ValueKind::Part;
  return false;
}

bool isNotSimplyContiguous(const Value& designator) {
  if (designator.rank <= 0 || !designator.isVariable())
    return false;
  const Symbol* array = designator.lastSymbol();
  if (!array || array->kind != SymbolKind::Variable)
    return false;
  if (array->rank == 0 || hasVectorSubscript(designator) ||
      (array->shape == Shape::AssumedShape &&
       !array->attributes.hasAny({Attribute::Allocatable, Attribute::Contiguous})))
    return true;
  bool pastWholeDimensions = false;
  for (const Value* subscript : designator.kind == ValueKind::Part ? designator.operands.drop_front() : ValueList()) {
    const bool isRange = subscript->kind == ValueKind::Range;
    if (isRange && (pastWholeDimensions || (subscript->operands[2] && subscript->operands[2]->integer() != 1)))
      return true;
    pastWholeDimensions |= !isRange || subscript->operands[0] || subscript->operands[1];
  }
  return false;
}

bool isCoindexed(const Value& designator) {
  return anyPart(designator, [](const Value& part) { return part.detail != nullptr; });
}

bool standsForAssumedSize(const Symbol* array) {
  return array && (array->isDummy || array->attributes.hasAny({Attribute::Common, Attribute::CrayPointee})) &&
         !array->bounds.empty() && extentOf(array->bounds.back()) == 1;
}

std::string rankInWords(int rank) { return rank == 0 ? "a scalar" : "an array of rank " + std::to_string(rank); }

} // namespace gpuls::fortran
