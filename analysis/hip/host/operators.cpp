#include "analysis/hip/host/translator.h"

#include <clang/AST/ASTContext.h>

namespace gpuls::hip {
namespace {

/// Bounds the search for an equal calculation.
constexpr size_t maxCalculations = 256;

std::optional<int64_t> calculateConstant(BinaryOperatorKind operation, int64_t left, int64_t right) {
  if (left < 0 || right < 0)
    return std::nullopt;
  switch (operation) {
  case BO_Div: return right > 0 ? std::optional(left / right) : std::nullopt;
  case BO_Rem: return right > 0 ? std::optional(left % right) : std::nullopt;
  case BO_Shr: return right < 63 ? std::optional(left >> right) : std::nullopt;
  case BO_And: return left & right;
  case BO_Or: return left | right;
  case BO_Xor: return left ^ right;
  default: return std::nullopt;
  }
}

} // namespace

Value Translator::evaluateUnary(const UnaryOperator& operation) {
  Value operand = evaluate(operation.getSubExpr());
  const QualType type = operation.getSubExpr()->getType();
  at(operation);
  if (operation.isIncrementDecrementOp())
    return step(operand, type, Amount::of(operation.isIncrementOp() ? 1 : -1), operation.isPostfix());
  const std::optional<int64_t> constant = operand.amount.constant();
  switch (operation.getOpcode()) {
  case UO_Deref:
  case UO_AddrOf:
  case UO_Plus:
  case UO_Extension: return operand;
  case UO_Minus: return fitted({Amount::of(0) - operand.amount}, type);
  case UO_LNot: return constant ? Value::of(*constant == 0 ? 1 : 0) : objects_.unknown(type);
  default: return operation.isPRValue() ? objects_.unknown(type) : operand.anywhere();
  }
}

/// Gives the address, unless the old value is wanted.
Value Translator::step(const Value& address, QualType type, const Amount& by, bool givesOld) {
  const Value old = objects_.load(address, type);
  objects_.store(address, type, combine(BO_Add, old, type, {by}, ast_.IntTy));
  if (!givesOld)
    return address;
  // A pointer's place has moved with it.
  return shapeOf(type) == Shape::Pointer ? Value{{}, old.place, old.object} : old;
}

Value Translator::evaluateBinary(const BinaryOperator& operation) {
  if (operation.isAssignmentOp())
    return assign(operation);
  if (operation.isLogicalOp()) {
    Flow otherwise = test(&operation);
    const bool isDecided = timeline_.isLive() != otherwise.isLive();
    const Value result = isDecided ? Value::of(timeline_.isLive() ? 1 : 0) : objects_.unknown(operation.getType());
    timeline_.join(std::move(otherwise));
    return result;
  }
  if (operation.isPtrMemOp())
    return giveUpOn(operation);
  const Value left = evaluate(operation.getLHS());
  Value right = evaluate(operation.getRHS());
  if (operation.isCommaOp())
    return right;
  const Value result =
      combine(operation.getOpcode(), left, operation.getLHS()->getType(), right, operation.getRHS()->getType());
  return shapeOf(operation.getType()) == Shape::Pointer ? result : fitted(result, operation.getType());
}

Value Translator::assign(const BinaryOperator& assignment) {
  const QualType type = assignment.getLHS()->getType();
  Value value = evaluate(assignment.getRHS());
  const Value address = evaluate(assignment.getLHS());
  at(*assignment.getLHS());
  if (assignment.isCompoundAssignmentOp()) {
    value =
        combine(arithmeticOf(assignment), objects_.load(address, type), type, value, assignment.getRHS()->getType());
    if (shapeOf(type) != Shape::Pointer)
      value = fitted(value, type);
  }
  objects_.store(address, type, value,
                 assignment.isCompoundAssignmentOp() ? Kind::Write : kindOfWrite(assignment.getRHS()));
  return address;
}

Value Translator::combine(BinaryOperatorKind operation, const Value& left, QualType leftType, const Value& right,
                          QualType rightType) {
  if (BinaryOperator::isComparisonOp(operation)) {
    for (const auto [size, limit] : {std::pair(&left, &right), std::pair(&right, &left)})
      if (limit->amount.constant() == 0 || limit->amount.constant() == 1)
        zeroSizes_.noteTest(size->amount);
    const std::optional<bool> holds = compare(operation, left, right, leftType);
    return holds ? Value::of(*holds ? 1 : 0) : objects_.unknown(ast_.BoolTy);
  }
  const bool leftPoints = shapeOf(leftType) == Shape::Pointer;
  const bool rightPoints = shapeOf(rightType) == Shape::Pointer;
  if (leftPoints && rightPoints)
    return objects_.unknown(ast_.LongTy);
  if (leftPoints)
    return objects_.advanced(left, operation == BO_Sub ? Amount::of(0) - right.amount : right.amount,
                             elementOf(leftType));
  if (rightPoints)
    return objects_.advanced(right, left.amount, elementOf(rightType));
  if (shapeOf(leftType) != Shape::Integer || shapeOf(rightType) != Shape::Integer)
    return {};
  return {calculate(operation, left.amount, right.amount)};
}

host::Amount Translator::calculate(BinaryOperatorKind operation, const Amount& left, const Amount& right) {
  const std::optional<int64_t> constant = right.constant();
  if (operation == BO_Add || operation == BO_Sub)
    return operation == BO_Add ? left + right : left - right;
  if (operation == BO_Mul)
    return left * right;
  if (operation == BO_Shl && constant >= 0 && constant < 63)
    return left * Amount::of(int64_t{1} << *constant);
  if (const Amount exact = operation == BO_Div && constant > 0 ? left.dividedBy(*constant) : Amount(); exact.known())
    return exact;
  if (left.constant() && constant)
    if (const std::optional<int64_t> result = calculateConstant(operation, *left.constant(), *constant))
      return Amount::of(*result);
  if (!left.known() || !right.known() || calculations_.size() == maxCalculations)
    return timeline_.fresh();
  for (const auto& [kind, first, second, result] : calculations_)
    if (kind == operation && first == left && second == right)
      return result;
  return std::get<3>(calculations_.emplace_back(operation, left, right, timeline_.newInput()));
}

std::optional<bool> Translator::compare(BinaryOperatorKind operation, const Value& left, const Value& right,
                                        QualType type) {
  if (shapeOf(type) == Shape::Pointer && left.object && right.object && BinaryOperator::isEqualityOp(operation) &&
      left.object->isExact && right.object->isExact)
    return (left.object == right.object) == (operation == BO_EQ);
  const std::optional<int64_t> difference = (left.amount - right.amount).constant();
  if (shapeOf(type) != Shape::Integer || !difference)
    return std::nullopt;
  if (BinaryOperator::isEqualityOp(operation))
    return (*difference == 0) == (operation == BO_EQ);
  // Unsigned numbers wrap, so their order is known only for constants.
  if (type->isUnsignedIntegerOrEnumerationType() && !(left.amount.constant() >= 0 && right.amount.constant() >= 0))
    return std::nullopt;
  switch (operation) {
  case BO_LT: return *difference < 0;
  case BO_LE: return *difference <= 0;
  case BO_GT: return *difference > 0;
  case BO_GE: return *difference >= 0;
  default: return std::nullopt;
  }
}

/// Unknown where the type is no integer, or a constant does not fit into it.
Value Translator::fitted(const Value& value, QualType type) const {
  if (shapeOf(type) != Shape::Integer)
    return {};
  const std::optional<int64_t> constant = value.amount.constant();
  const unsigned bits = std::min(ast_.getIntWidth(type), 64U);
  const bool fits =
      !constant || (type->isSignedIntegerOrEnumerationType() ? llvm::isIntN(bits, *constant)
                                                             : *constant >= 0 && llvm::isUIntN(bits, *constant));
  return fits ? Value{value.amount} : Value();
}

host::Access::Kind Translator::kindOfWrite(const Expr* value) {
  value = bare(value);
  const auto* real = dyn_cast_or_null<FloatingLiteral>(value);
  const auto* integer = dyn_cast_or_null<IntegerLiteral>(value);
  const bool isZero = (real && real->getValue().isZero()) || (integer && integer->getValue().isZero()) ||
                      isa_and_nonnull<ImplicitValueInitExpr, CXXScalarValueInitExpr>(value) ||
                      (isa_and_nonnull<InitListExpr>(value) && value->children().empty());
  return isZero ? Kind::Clear : Kind::Write;
}

} // namespace gpuls::hip
