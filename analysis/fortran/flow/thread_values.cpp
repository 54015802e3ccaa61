#include "analysis/fortran/flow/thread_values.h"

#include "analysis/fortran/flow/summary.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"
#include "analysis/gpu/target.h"

namespace gpuls::fortran {
namespace {

/// A block is rarely smaller, so a global index that is divided by less still differs within it.
constexpr int64_t smallestBlock = 64;

Operator mirrored(Operator op) {
  switch (op) {
  case Operator::Less: return Operator::Greater;
  case Operator::LessEqual: return Operator::GreaterEqual;
  case Operator::Greater: return Operator::Less;
  case Operator::GreaterEqual: return Operator::LessEqual;
  default: return op;
  }
}

Operator opposite(Operator op) {
  switch (op) {
  case Operator::Less: return Operator::GreaterEqual;
  case Operator::LessEqual: return Operator::Greater;
  case Operator::Greater: return Operator::LessEqual;
  case Operator::GreaterEqual: return Operator::Less;
  case Operator::Equal: return Operator::NotEqual;
  default: return Operator::Equal;
  }
}

uint8_t bitOf(Name axis) { return axis == "x" ? 1 : axis == "y" ? 2 : 4; }

/// Two ranges along one axis may well cover the whole block.
Subset unite(Subset left, Subset right) {
  const bool isSparse = left.isSparse && right.isSparse;
  const bool leavesSome = left.sources != 0 && right.sources != 0 && (isSparse || (left.sources & right.sources) == 0);
  return leavesSome ? Subset{static_cast<uint8_t>(left.sources | right.sources), isSparse} : Subset();
}

/// Of arithmetic on the two. What comes from one axis on both sides may cancel out.
Spread combine(const Spread& left, const Spread& right) {
  if (left.isSame() && right.isSame())
    return {.followsBlock = left.followsBlock || right.followsBlock};
  const bool mayCancel = (left.sources & right.sources & ~Spread::fromData) != 0;
  return left.kind == Spread::Kind::Unknown || right.kind == Spread::Kind::Unknown || mayCancel
             ? Spread::unknown()
             : Spread::differing(left.sources | right.sources);
}

bool alwaysHolds(const Spread& thread, Operator op, const Spread& other, std::optional<int64_t> bound) {
  if (thread.least && bound && (op == Operator::Greater || op == Operator::GreaterEqual || op == Operator::NotEqual))
    return *bound < *thread.least + (op == Operator::GreaterEqual ? 1 : 0);
  if (!thread.offset)
    return false;
  const int64_t offset = *thread.offset;
  if (op == Operator::Less || op == Operator::LessEqual) {
    const int64_t slack = op == Operator::Less ? -1 : 0;
    return ((other.blockExtent & thread.sources) != 0 && offset <= slack) ||
           bound >= gpu::maxBlockThreads + offset - slack;
  }
  return bound && op != Operator::Equal && *bound <= offset + (op == Operator::GreaterEqual ? 1 : 0);
}

Spread compare(const Value& comparison, const Spread& left, const Spread& right) {
  const auto isSettled = [&](Operator op) {
    return alwaysHolds(left, op, right, comparison.operands[1]->integer()) ||
           alwaysHolds(right, mirrored(op), left, comparison.operands[0]->integer());
  };
  if (isSettled(comparison.op) || isSettled(opposite(comparison.op)))
    return {};
  const Spread both = combine(left, right);
  if (!both.differs())
    return {both.kind};
  return {.kind = Spread::Kind::Unknown,
          .whenTrue = {both.sources, comparison.op == Operator::Equal},
          .whenFalse = {both.sources, comparison.op == Operator::NotEqual}};
}

Spread connect(Operator op, const Spread& left, const Spread& right) {
  if (left.isSame() && right.isSame())
    return {};
  const auto where = [&](bool outcome) {
    if ((op == Operator::Or) == outcome)
      return unite(left.where(outcome), right.where(outcome));
    return left.where(outcome).sources != 0 ? left.where(outcome) : right.where(outcome);
  };
  return {.kind = Spread::Kind::Unknown, .whenTrue = where(true), .whenFalse = where(false)};
}

Spread shift(Spread index, std::optional<int64_t> by, bool subtracts) {
  constexpr int64_t farthest = 1 << 20;
  if (!index.offset || !by || *by < -farthest || *by > farthest || std::abs(*index.offset) > farthest)
    return combine(index, {});
  *index.offset += subtracts ? -*by : *by;
  return index;
}

std::optional<int32_t> leastOf(const Value& operation, const Spread& left, const Spread& right) {
  const auto leastOfOperand = [&](size_t position, const Spread& spread) {
    const std::optional<int64_t> constant = operation.operands[position]->integer();
    return constant && llvm::isInt<16>(*constant) ? std::optional<int32_t>(*constant) : spread.least;
  };
  const std::optional<int32_t> first = leastOfOperand(0, left);
  const std::optional<int32_t> second = leastOfOperand(1, right);
  if (!first || !second || !llvm::isInt<16>(*first) || !llvm::isInt<16>(*second))
    return std::nullopt;
  if (operation.op == Operator::Add)
    return *first + *second;
  if (operation.op == Operator::Subtract && operation.operands[1]->integer())
    return *first - *second;
  return operation.op == Operator::Multiply && *first >= 0 && *second >= 0 ? std::optional(*first * *second)
                                                                           : std::nullopt;
}

Spread ofArithmeticOrLogic(const Value& operation, const Spread& left, const Spread& right) {
  const std::optional<int64_t> first = operation.operands[0]->integer();
  const std::optional<int64_t> second = operation.operands[1]->integer();
  const Spread both = combine(left, right);
  switch (operation.op) {
  case Operator::And:
  case Operator::Or: {
    const Constant settles(operation.op == Operator::Or);
    const bool isSettled = operation.operands[0]->constant == settles || operation.operands[1]->constant == settles;
    return isSettled ? Spread() : connect(operation.op, left, right);
  }
  case Operator::Add: return first ? shift(right, first, false) : second ? shift(left, second, false) : both;
  case Operator::Subtract: return second ? shift(left, second, true) : both;
  case Operator::Multiply: return first == 0 || second == 0 ? Spread() : both;
  case Operator::Divide:
    return both.isSame() || operation.type.is(TypeCategory::Real) || (second && *second < smallestBlock)
               ? both
               : Spread::unknown();
  default: return both.isSame() || (operation.op == Operator::Power && second > 0) ? both : Spread::unknown();
  }
}

} // namespace

Name axisOf(const Value& written, llvm::StringRef variable) {
  const Value& value = withoutParentheses(written);
  const Symbol* whole = value.kind == ValueKind::Component ? value.operands.front()->symbol : nullptr;
  return whole && whole->name == variable && whole->isBuiltin() ? value.name : Name();
}

bool isOperation(const Value& value, Operator op) {
  return value.kind == ValueKind::Operation && value.op == op && value.operands.size() == 2;
}

bool eitherWay(const Value& comparison, llvm::function_ref<bool(const Value&, Operator, const Value&)> test) {
  if (comparison.kind != ValueKind::Operation || !isComparison(comparison.op))
    return false;
  const Value& left = *comparison.operands[0];
  const Value& right = *comparison.operands[1];
  return test(left, comparison.op, right) || test(right, mirrored(comparison.op), left);
}

bool Spread::join(const Spread& other) {
  if (*this == other)
    return false;
  Spread both{std::max(kind, other.kind)};
  both.sources = both.differs() ? sources | other.sources : 0;
  both.followsBlock = both.isSame() && (followsBlock || other.followsBlock);
  return std::exchange(*this, both) != both;
}

Spread SpreadEvaluator::of(const Value& value) {
  if (value.constant.index() != 0 || value.kind == ValueKind::Literal)
    return {};
  switch (value.kind) {
  case ValueKind::Object:
  case ValueKind::Component:
  case ValueKind::Part: return ofDesignator(value);
  case ValueKind::Parentheses:
  case ValueKind::Keyword: return of(*value.operands.front());
  case ValueKind::Call: return ofCall(value);
  case ValueKind::Operation: return ofOperation(value);
  default: return Spread::unknown();
  }
}

Spread SpreadEvaluator::ofDesignator(const Value& designator) {
  if (const Name axis = axisOf(designator, "threadidx"))
    return {.kind = Spread::Kind::Differs, .sources = bitOf(axis), .offset = 0, .least = 1};
  if (const Name axis = axisOf(designator, "blockdim"))
    return {.blockExtent = bitOf(axis), .followsBlock = true, .least = 1};
  if (axisOf(designator, "blockidx") || axisOf(designator, "griddim"))
    return {.least = 1};
  if (designator.kind == ValueKind::Object) {
    const Symbol& symbol = *designator.symbol;
    if (symbol.kind == SymbolKind::Constant || symbol.isBuiltin())
      return symbol.name == "threadidx" && symbol.isBuiltin() ? Spread::unknown() : Spread();
    return ofVariable(symbol);
  }
  Spread::Kind kind = of(*designator.operands.front()).kind;
  for (const Value* subscript : designator.operands.drop_front())
    kind = std::max(kind, of(*subscript).kind);
  return kind == Spread::Kind::Differs ? Spread::differing(Spread::fromData) : Spread{kind};
}

Spread SpreadEvaluator::ofCall(const Value& value) {
  const Call& call = *value.call;
  if (isBarrier(value))
    return {};
  if (!call.intrinsic) {
    const bool isBuiltin = call.named && call.named->isBuiltin();
    return isBuiltin && value.name == "atomicadd" ? Spread::differing(Spread::fromData) : ofResult(value);
  }
  Spread all;
  for (const Argument& argument : call.arguments)
    all = combine(all, of(*argument.actual));
  const Value* second = intrinsicArgument(call, 1);
  const int64_t mask = second ? second->integer().value_or(0) : 0;
  const bool keepsDifference = isOneOf(value.name, {"abs", "btest", "dble", "int", "real", "sqrt"}) ||
                               (isOneOf(value.name, {"mod", "modulo"}) && mask != 1) ||
                               (value.name == "iand" && mask > 0 && mask % smallestBlock != 0);
  return all.isSame() || keepsDifference ? all : Spread::unknown();
}

Spread SpreadEvaluator::ofOperation(const Value& operation) {
  const Spread left = of(*operation.operands.front());
  if (operation.op == Operator::Not)
    return left.isSame()
               ? left
               : Spread{.kind = Spread::Kind::Unknown, .whenTrue = left.where(false), .whenFalse = left.where(true)};
  if (operation.operands.size() == 1)
    return combine(left, {});
  const Spread right = of(*operation.operands[1]);
  if (isComparison(operation.op))
    return compare(operation, left, right);
  Spread result = ofArithmeticOrLogic(operation, left, right);
  result.least = leastOf(operation, left, right);
  if (operation.op == Operator::Multiply && left.blockExtent != 0 && right.blockExtent != 0)
    result.blockExtent = left.blockExtent | right.blockExtent;
  return result;
}

bool SpreadEvaluator::mayFitBlock(const Value& bound) { return bound.integer() || of(bound).followsBlock; }

Spread SpreadEvaluator::ofTrips(const Action& loop) {
  const Value& start = *loop.operands[1];
  const Spread length = combine(of(start), of(*loop.operands[2]));
  const bool countsFromStart = start.kind == ValueKind::Object && contains(*loop.operands[2], [&](const Value& part) {
                                 return part.symbol == start.symbol;
                               });
  const bool strides = loop.operands.size() > 3;
  if (!length.isSame() && (countsFromStart || (strides && mayFitBlock(*loop.operands[2]))))
    return Spread::unknown();
  return strides ? combine(length, of(*loop.operands[3])) : length;
}

bool SpreadEvaluator::stridesEvenly(const Action& loop) {
  return eitherWay(withoutParentheses(*loop.operands.front()), [&](const Value& counter, Operator, const Value& bound) {
    const auto strides = [&](const Action* action) {
      if (action->kind != StatementKind::Assignment || action->operands.empty() ||
          action->operands[0]->symbol != counter.symbol)
        return false;
      const Value& sum = *action->operands[1];
      return isOperation(sum, Operator::Add) && llvm::any_of(sum.operands, [&](const Value* step) {
               return step->integer() >= smallestBlock / 2 || of(*step).followsBlock;
             });
    };
    return counter.kind == ValueKind::Object && mayFitBlock(bound) && llvm::any_of(loop.children, strides);
  });
}

} // namespace gpuls::fortran
