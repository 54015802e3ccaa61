#include "analysis/fortran/sema/fold.h"

#include "analysis/fortran/sema/constant_arrays.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/scope.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/CheckedArithmetic.h>

#include <cfloat>
#include <cmath>

namespace gpuls::fortran {
namespace {

using Integer = std::optional<int64_t>;

Constant asConstant(Integer value) { return value ? Constant(*value) : Constant(); }
Constant asConstant(double value) { return std::isfinite(value) ? Constant(value) : Constant(); }

std::optional<double> realOf(const Constant& constant) {
  if (const auto* real = std::get_if<double>(&constant))
    return *real;
  const Integer integer = integerOf(constant);
  return integer ? std::optional(static_cast<double>(*integer)) : std::nullopt;
}

Constant truncated(double value) { return std::abs(value) < 9e18 ? Constant(static_cast<int64_t>(value)) : Constant(); }

Integer power(int64_t base, int64_t exponent) {
  if (exponent < 0 || exponent > 64)
    return std::nullopt;
  Integer result = 1;
  for (; exponent > 0 && result; --exponent)
    result = llvm::checkedMul(*result, base);
  return result;
}

Integer integerOperation(Operator op, int64_t left, int64_t right) {
  switch (op) {
  case Operator::Add: return llvm::checkedAdd(left, right);
  case Operator::Subtract: return llvm::checkedSub(left, right);
  case Operator::Multiply: return llvm::checkedMul(left, right);
  case Operator::Divide: return right == 0 || left == INT64_MIN ? std::nullopt : Integer(left / right);
  default: return power(left, right);
  }
}

Constant realOperation(Operator op, double left, double right) {
  switch (op) {
  case Operator::Add: return asConstant(left + right);
  case Operator::Subtract: return asConstant(left - right);
  case Operator::Multiply: return asConstant(left * right);
  case Operator::Divide: return right == 0 ? Constant() : asConstant(left / right);
  case Operator::Power: return asConstant(std::pow(left, right));
  case Operator::Equal: return left == right;
  case Operator::NotEqual: return left != right;
  case Operator::Less: return left < right;
  case Operator::LessEqual: return left <= right;
  case Operator::Greater: return left > right;
  case Operator::GreaterEqual: return left >= right;
  default: return {};
  }
}

Constant logicalOperation(Operator op, bool left, bool right) {
  switch (op) {
  case Operator::Not: return !right;
  case Operator::And: return left && right;
  case Operator::Or: return left || right;
  case Operator::Equivalent: return left == right;
  case Operator::NotEquivalent: return left != right;
  default: return {};
  }
}

Constant foldOperation(const Value& value, Evaluator operand) {
  const Constant right = operand(*value.operands.back());
  const Constant left = value.operands.size() == 2  ? operand(*value.operands.front())
                        : value.op == Operator::Not ? right
                                                    : Constant(int64_t{0});
  if (integerOf(left) && integerOf(right) && isArithmetic(value.op))
    return asConstant(integerOperation(value.op, *integerOf(left), *integerOf(right)));
  if (realOf(left) && realOf(right))
    return rounded(realOperation(value.op, *realOf(left), *realOf(right)), value.type);
  if (std::holds_alternative<bool>(left) && std::holds_alternative<bool>(right))
    return logicalOperation(value.op, std::get<bool>(left), std::get<bool>(right));
  return {};
}

/// The models of the real kinds.
struct RealModel {
  int64_t kind, precision, range, digits;
};
constexpr RealModel realModels[] = {{4, 6, 37, 24}, {8, 15, 307, 53}, {16, 33, 4931, 113}};

Constant foldSelectedKind(const Call& call, Evaluator operand) {
  const auto wanted = [&](llvm::StringRef keyword) {
    const Value* argument = intrinsicArgument(call, keyword);
    return argument ? integerOf(operand(*argument)) : Integer(0);
  };
  const Integer range = wanted("r");
  if (call.intrinsic->name == "selected_int_kind") {
    for (const auto [kind, digits] : {std::pair{1, 2}, {2, 4}, {4, 9}, {8, 18}, {16, 38}})
      if (range && *range <= digits)
        return int64_t{kind};
    return {};
  }
  // Compilers differ in their half and extended kinds, so a request that those could meet stays unknown.
  const Integer precision = wanted("p");
  if (!range || !precision || (*precision <= 3 && *range <= 37 && *precision > 0) ||
      (*precision > 15 && *precision <= 18))
    return {};
  for (const RealModel& model : realModels)
    if (*precision <= model.precision && *range <= model.range)
      return model.kind;
  return {};
}

Constant foldArrayInquiry(const Call& call, const Value& array, Evaluator operand) {
  const Symbol* whole = array.kind == ValueKind::Object || array.kind == ValueKind::Component ? array.symbol : nullptr;
  if (!whole || whole->shape != Shape::Explicit || whole->rank != array.rank)
    return {};
  const llvm::StringRef name = call.intrinsic->name;
  const Value* dim = intrinsicArgument(call, "dim");
  if (!dim)
    return name == "size" ? asConstant(elementCount(*whole, operand)) : Constant();
  const Integer index = integerOf(operand(*dim));
  if (!index || *index < 1 || *index > whole->rank)
    return {};
  const Bounds& bounds = whole->bounds[*index - 1];
  if (name == "size")
    return asConstant(extentOf(bounds, operand));
  if (extentOf(bounds, operand) == 0)
    return int64_t{name == "ubound" ? 0 : 1};
  return name == "ubound" ? operand(*bounds.upper) : bounds.lower ? operand(*bounds.lower) : Constant(int64_t{1});
}

Constant foldSize(const Call& call, const Value& array) {
  const Value* dim = intrinsicArgument(call, "dim");
  if (!dim)
    return array.rank > 0 ? asConstant(sizeOf(array)) : Constant();
  const Integer index = dim->integer();
  return index >= 1 && index <= array.rank ? asConstant(extentsOf(array)[*index - 1]) : Constant();
}

/// Of an array of integers, without `dim` or `mask`.
Constant foldReduction(llvm::StringRef name, const Value& array) {
  const auto elements = array.type.is(TypeCategory::Integer) ? constantElements(array) : std::nullopt;
  if (!elements || elements->empty())
    return {};
  Integer result = integerOf(elements->front());
  for (const Constant& element : llvm::drop_begin(*elements)) {
    const Integer next = integerOf(element);
    if (!result || !next)
      return {};
    result = name == "sum"       ? llvm::checkedAdd(*result, *next)
             : name == "product" ? llvm::checkedMul(*result, *next)
             : name == "maxval"  ? std::max(*result, *next)
                                 : std::min(*result, *next);
  }
  return asConstant(result);
}

Constant foldInquiry(const Call& call, const Value& object, Evaluator operand) {
  const llvm::StringRef name = call.intrinsic->name;
  if (name == "size" || name == "lbound" || name == "ubound") {
    const Constant declared = foldArrayInquiry(call, object, operand);
    return declared.index() == 0 && name == "size" ? foldSize(call, object) : declared;
  }
  const Symbol* whole = object.kind == ValueKind::Object ? object.symbol : nullptr;
  if (name == "sizeof" && whole)
    return asConstant(byteSize(*whole, operand));
  if (name == "len")
    return lengthOf(object) || !whole || !whole->length ? asConstant(lengthOf(object)) : operand(*whole->length);
  const int64_t kind = object.type.kind;
  if (kind == 0)
    return {};
  if (name == "kind")
    return kind;
  if (!object.type.isNumeric())
    return {};
  const int64_t bytes = object.type.is(TypeCategory::Complex) ? 2 * kind : kind;
  if (name == "storage_size" || name == "bit_size" || (name == "sizeof" && object.rank == 0))
    return name == "sizeof" ? bytes : 8 * bytes;
  if (object.type.is(TypeCategory::Integer))
    return name == "huge" && kind <= 8 ? Constant(INT64_MAX >> (64 - 8 * kind)) : Constant();
  for (const RealModel& model : realModels)
    if (model.kind == kind && (name == "precision" || name == "range" || name == "digits"))
      return name == "precision" ? model.precision : name == "range" ? model.range : model.digits;
  return {};
}

Constant foldIntegerPair(llvm::StringRef name, int64_t left, int64_t right, unsigned kind) {
  if (name == "iand" || name == "ior" || name == "ieor")
    return name == "iand" ? left & right : name == "ior" ? left | right : left ^ right;
  if ((name == "mod" || name == "modulo") && right > 0 && (left >= 0 || name == "mod"))
    return left % right;
  const int64_t shift =
      name == "shiftr" || name == "shifta" || name == "rshift" ? -std::clamp<int64_t>(right, 0, 64) : right;
  if (llvm::is_contained({"ishft", "shiftl", "shiftr", "shifta", "lshift", "rshift"}, name) && left >= 0 &&
      left <= INT32_MAX && shift > -31 && shift < 31)
    // Bits that leave the integer are lost, and its highest is the sign.
    return llvm::SignExtend64(shift < 0 ? left >> -shift : left << shift, kind == 0 || kind > 8 ? 64 : 8 * kind);
  return {};
}

Constant foldIntrinsic(const Value& value, Evaluator operand) {
  const Call& call = *value.call;
  const llvm::StringRef name = call.intrinsic->name;
  if (name == "selected_int_kind" || name == "selected_real_kind")
    return foldSelectedKind(call, operand);
  if (name == "int_ptr_kind")
    return int64_t{8};
  const Value* first = intrinsicArgument(call, 0);
  if (!first)
    return {};
  if (call.intrinsic->inquiry)
    return foldInquiry(call, *first, operand);
  if (name == "sum" || name == "product" || name == "maxval" || name == "minval")
    return call.arguments.size() == 1 && first->rank > 0 ? foldReduction(name, *first) : Constant();
  if (name == "merge") {
    const Value* mask = intrinsicArgument(call, 2);
    const Constant choice = mask ? operand(*mask) : Constant();
    const Value* chosen =
        std::holds_alternative<bool>(choice) ? intrinsicArgument(call, std::get<bool>(choice) ? 0 : 1) : nullptr;
    return chosen ? operand(*chosen) : Constant();
  }
  Constant result = operand(*first);
  const auto real = realOf(result);
  if (!real)
    return {};
  if (name == "int" || name == "real" || name == "dble" || name == "float")
    return converted(result, value.type);
  if (name == "ceiling" || name == "floor" || name == "nint")
    return truncated(name == "ceiling" ? std::ceil(*real) : name == "floor" ? std::floor(*real) : std::round(*real));
  if (name == "abs" && integerOf(result))
    return *real < 0 ? asConstant(llvm::checkedSub<int64_t>(0, *integerOf(result))) : result;
  if (name == "abs" || name == "sqrt")
    return converted(asConstant(name == "abs" ? std::abs(*real) : std::sqrt(*real)), value.type);
  if (name == "max" || name == "min") {
    for (const Argument& argument : call.arguments.drop_front()) {
      const Constant next = operand(*argument.actual);
      if (!realOf(next))
        return {};
      if ((*realOf(next) > *realOf(result)) == (name == "max"))
        result = next;
    }
    return converted(result, value.type);
  }
  const Value* second = intrinsicArgument(call, 1);
  const Integer right = second && integerOf(result) ? integerOf(operand(*second)) : std::nullopt;
  return right ? foldIntegerPair(name, *integerOf(result), *right, value.type.kind) : Constant();
}

/// The initial value of a whole named constant.
const Value* definitionOf(const Value& value) {
  return value.kind == ValueKind::Object && value.symbol->kind == SymbolKind::Constant && !value.symbol->isComponent()
             ? value.symbol->value
             : nullptr;
}

Constant foldElement(const Value& value, Evaluator operand) {
  const Value& array = *value.operands.front();
  const Value* items = definitionOf(array);
  if (!items || items->kind != ValueKind::ArrayConstructor || array.rank != 1 || value.operands.size() != 2)
    return {};
  const Value* lowerBound = array.symbol->bounds.front().lower;
  const Integer index = integerOf(operand(*value.operands[1]));
  const Integer lower = lowerBound ? lowerBound->integer() : 1;
  const Integer offset = index && lower ? llvm::checkedSub(*index, *lower) : std::nullopt;
  if (!offset || *offset < 0 || *offset >= std::ssize(items->operands) ||
      llvm::any_of(items->operands.take_front(*offset + 1), [](const Value* item) { return item->rank != 0; }))
    return {};
  return converted(items->operands[*offset]->constant, value.type);
}

} // namespace

Constant rounded(const Constant& constant, const Type& type) {
  const auto* real = std::get_if<double>(&constant);
  // What does not fit stays as it is, for the rules that report that.
  const bool fits = real && std::abs(*real) >= FLT_MIN && std::abs(*real) <= FLT_MAX;
  return fits && type.kind == sizeof(float) ? Constant(double{static_cast<float>(*real)}) : constant;
}

Constant converted(const Constant& constant, const Type& type) {
  const auto real = realOf(constant);
  switch (type.category) {
  case TypeCategory::Integer: return integerOf(constant) ? constant : real ? truncated(*real) : Constant();
  case TypeCategory::Real: return real ? rounded(*real, type) : Constant();
  case TypeCategory::Logical: return std::holds_alternative<bool>(constant) ? constant : Constant();
  default: return {};
  }
}

const Value* componentValue(const Value& constructor, const Symbol& component) {
  if (const Value* named = findKeyword(constructor.operands, component.name.str()))
    return named;
  const auto& components = constructor.symbol->scope->declared;
  const size_t position = llvm::find(components, &component) - components.begin();
  const bool positional = !constructor.symbol->parentType && position < constructor.operands.size() &&
                          constructor.operands[position]->kind != ValueKind::Keyword;
  return positional ? constructor.operands[position] : nullptr;
}

Constant fold(const Value& value, Evaluator operand) {
  if (value.rank != 0)
    return {};
  switch (value.kind) {
  case ValueKind::Literal: return value.constant;
  case ValueKind::Object:
    return definitionOf(value) ? converted(definitionOf(value)->constant, value.type) : Constant();
  case ValueKind::Part: return foldElement(value, operand);
  case ValueKind::Component: {
    const Value* whole = definitionOf(*value.operands.front());
    const Value* part = whole && whole->kind == ValueKind::StructureConstructor && value.symbol
                            ? componentValue(*whole, *value.symbol)
                            : nullptr;
    if (!value.symbol && value.name == "kind" && value.operands.front()->type.kind)
      return int64_t{value.operands.front()->type.kind};
    return part ? converted(part->constant, value.type) : Constant();
  }
  case ValueKind::Parentheses:
  case ValueKind::Keyword: return operand(*value.operands.front());
  case ValueKind::Operation: return foldOperation(value, operand);
  case ValueKind::Call: return value.call->intrinsic ? foldIntrinsic(value, operand) : Constant();
  default: return {};
  }
}

bool readsVariable(const Value& value) {
  bool reads = false;
  walk(value, [&](const Value& part) {
    reads |= part.kind == ValueKind::Object && part.symbol->kind == SymbolKind::Variable && !part.symbol->doubtful &&
             !part.symbol->isBuiltin();
    return part.kind != ValueKind::Unknown && part.kind != ValueKind::ImpliedDo &&
           (part.kind != ValueKind::Component || part.symbol) &&
           (part.kind != ValueKind::Call || (part.call->intrinsic && !part.call->intrinsic->inquiry));
  });
  return reads;
}

} // namespace gpuls::fortran
