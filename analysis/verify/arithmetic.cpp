#include "analysis/verify/arithmetic.h"

#include "analysis/verify/maths.h"
#include "analysis/verify/memory.h"

#include <cmath>

namespace gpuls::verify {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

/// An overflow of 64 bits could not be told in a fault.
constexpr unsigned widestChecked = 32;

double toReal(int64_t bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<int32_t>(bits)) : std::bit_cast<double>(bits);
}

int64_t fromReal(double real, unsigned width) {
  return width == 32 ? std::bit_cast<int32_t>(static_cast<float>(real)) : std::bit_cast<int64_t>(real);
}

int signOf(const Op& comparison, int64_t left, int64_t right) {
  if (left == right)
    return 0;
  const bool isLess = CmpInst::isSigned(static_cast<CmpInst::Predicate>(comparison.detail))
                          ? left < right
                          : static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
  return isLess ? -1 : 1;
}

std::optional<int64_t> realResult(const Op& op, int64_t leftBits, int64_t rightBits) {
  const double left = toReal(leftBits, op.operandWidth);
  const double right = toReal(rightBits, op.operandWidth);
  switch (op.opcode) {
  case Instruction::FAdd: return fromReal(left + right, op.width);
  case Instruction::FSub: return fromReal(left - right, op.width);
  case Instruction::FMul: return fromReal(left * right, op.width);
  case Instruction::FDiv: return right == 0 ? std::nullopt : std::optional(fromReal(left / right, op.width));
  case Instruction::FNeg: return fromReal(-left, op.width);
  case Instruction::FPExt:
  case Instruction::FPTrunc: return fromReal(left, op.width);
  case Instruction::SIToFP: return fromReal(static_cast<double>(leftBits), op.width);
  case Instruction::UIToFP: return fromReal(static_cast<double>(zeroExtended(leftBits, op.operandWidth)), op.width);
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return std::fabs(left) < std::ldexp(1, op.width - 1) ? std::optional(static_cast<int64_t>(left)) : std::nullopt;
  case Instruction::FCmp: {
    // A predicate has a bit for each of equal, greater, less and unordered.
    const unsigned relation = left == right ? 1 : left > right ? 2 : left < right ? 4 : 8;
    return (op.detail & relation) != 0;
  }
  default: return std::nullopt;
  }
}

/// Not yet cut to the result's width. Empty if it is not defined.
[[gnu::always_inline]] inline std::optional<int64_t> knownResult(const Op& op, unsigned opcode, int64_t left,
                                                                 int64_t right) {
  const auto wide = [](int64_t bits) { return static_cast<uint64_t>(bits); };
  const auto plain = [&](int64_t bits) { return zeroExtended(bits, op.operandWidth); };
  const auto unless = [](bool isUndefined, auto result) {
    return isUndefined ? std::nullopt : std::optional<int64_t>(result());
  };
  const bool divides = right != 0 && (left != INT64_MIN || right != -1);
  switch (opcode) {
  case Instruction::Add: return wide(left) + wide(right);
  case Instruction::Sub: return wide(left) - wide(right);
  case Instruction::Mul: return wide(left) * wide(right);
  case Instruction::SDiv: return unless(!divides, [&] { return left / right; });
  case Instruction::SRem: return unless(!divides, [&] { return left % right; });
  case Instruction::UDiv: return unless(right == 0, [&] { return plain(left) / plain(right); });
  case Instruction::URem: return unless(right == 0, [&] { return plain(left) % plain(right); });
  case Instruction::Shl: return unless(wide(right) >= op.width, [&] { return wide(left) << wide(right); });
  case Instruction::LShr: return unless(wide(right) >= op.width, [&] { return plain(left) >> wide(right); });
  case Instruction::AShr: return unless(wide(right) >= op.width, [&] { return left >> right; });
  case Instruction::And: return left & right;
  case Instruction::Or: return left | right;
  case Instruction::Xor: return left ^ right;
  case Instruction::Trunc: return left;
  case Instruction::ZExt: return plain(left);
  case Instruction::ICmp: return holds(op, signOf(op, left, right));
  default: return realResult(op, left, right);
  }
}

Value unknownResult(const Op& op, const Value& left, const Value& right) {
  uint64_t first = left.identity();
  uint64_t second = right.identity();
  if (Instruction::isCommutative(op.opcode) && first > second)
    std::swap(first, second);
  const bool losesPointer = (left.object | right.object) != 0 && op.opcode != Instruction::ICmp;
  return Value::unknown(mix(mix(first, op.opcode * 256U + op.detail), second),
                        left.flags | right.flags | (losesPointer ? Value::Vague : 0));
}

Value moved(const Value& pointer, const Value& distance, int64_t scale) {
  const unsigned flags = pointer.flags | distance.flags;
  if ((flags & Value::Tainted) != 0)
    return pointer.has(Value::Tainted) ? pointer : distance;
  if (distance.object != 0)
    return Value::vague(mix(pointer.identity(), distance.identity()));
  const uint64_t bytes = static_cast<uint64_t>(distance.bits) * scale;
  if ((flags & Value::Unknown) != 0)
    return Value::unknown(mix(pointer.bits, bytes), flags, pointer.object);
  return {static_cast<int64_t>(pointer.bits + bytes), pointer.object, static_cast<uint16_t>(flags)};
}

Value comparePointers(const Op& op, const Value& left, const Value& right, const Memory& memory) {
  const unsigned flags = left.flags | right.flags;
  if ((flags & Value::Unknown) != 0)
    return unknownResult(op, left, right);
  if (left.object == right.object)
    return Value::known(holds(op, left.bits < right.bits ? -1 : left.bits > right.bits) ? -1 : 0, flags);
  const auto isDistinct = [&](const Value& side) {
    return side.object == 0 ? side.bits == 0 : !memory[side.object].isInvented;
  };
  if (CmpInst::isEquality(static_cast<CmpInst::Predicate>(op.detail)) && isDistinct(left) && isDistinct(right))
    return Value::known(holds(op, 1) ? -1 : 0, flags);
  return unknownResult(op, left, right);
}

/// The operand that is the result whatever the other is, as false is of `and`.
const Value* decisiveOf(const Op& op, const Value& left, const Value& right) {
  if (op.opcode == Instruction::And || op.opcode == Instruction::Or || op.opcode == Instruction::Mul)
    for (const Value* side : {&left, &right})
      if (side->isNumber() && side->bits == (op.opcode == Instruction::Or ? -1 : 0))
        return side;
  return nullptr;
}

/// An operand is unknown or a pointer.
Value inexactResult(const Op& op, const Value& left, const Value& right, const Memory& memory) {
  if (const Value* decisive = decisiveOf(op, left, right))
    return *decisive;
  if (left.has(Value::Tainted) || right.has(Value::Tainted)) {
    const Value& tainted = left.has(Value::Tainted) ? left : right;
    // Bit fields, and the members of a structure that is kept in one integer, are set by masks.
    const bool masks = op.width > 1 && tainted.taint() != runs::Fault::Kind::Subscript &&
                       (op.opcode == Instruction::And || (op.opcode == Instruction::Or && tainted.isUnset()));
    // A hash, or a generator of random numbers, means to overflow.
    const bool scrambles = tainted.taint() == runs::Fault::Kind::Overflow && op.width > 1 &&
                           (Instruction::isShift(op.opcode) || op.opcode == Instruction::Xor);
    return masks || scrambles ? Value::vague(mix(left.identity(), right.identity())) : tainted;
  }
  if ((left.object | right.object) == 0)
    return unknownResult(op, left, right);
  switch (op.opcode) {
  case Instruction::ICmp: return comparePointers(op, left, right, memory);
  case Instruction::Add: return left.object != 0 ? moved(left, right, 1) : moved(right, left, 1);
  case Instruction::Sub:
    if (left.object == right.object)
      return moved({left.bits, 0, left.flags}, {right.bits, 0, right.flags}, -1);
    return moved(left, right, -1);
  default: return unknownResult(op, left, right);
  }
}

/// Whether a size equals some number is a matter of which size was chosen, but a loop must end where it is told to.
bool guessesOnStandIn(const Op& op) {
  if (op.opcode != Instruction::ICmp && op.opcode != Instruction::FCmp)
    return false;
  return op.index == none && CmpInst::isEquality(static_cast<CmpInst::Predicate>(op.detail));
}

/// A template for the common opcodes, whose loops then have no dispatch in them; 0 is for any.
template <unsigned fixedOpcode>
bool computeBinary(const Op& op, const Register& lefts, const Register& rights, const Memory& memory,
                   llvm::ArrayRef<Lane> lanes, Value* results) {
  const bool guesses = guessesOnStandIn(op);
  bool overflows = false;
  for (const Lane lane : lanes) {
    const Value& left = lefts[lane];
    const Value& right = rights[lane];
    const unsigned flags = left.flags | right.flags;
    if ((flags & Value::Unknown) != 0 || (left.object | right.object) != 0) {
      results[lane] = inexactResult(op, left, right, memory);
      continue;
    }
    const std::optional<int64_t> exact =
        knownResult(op, fixedOpcode != 0 ? fixedOpcode : op.opcode, left.bits, right.bits);
    const int64_t bits = signExtended(exact.value_or(0), op.width);
    if (!exact) {
      results[lane] = unknownResult(op, left, right);
    } else if (op.checksOverflow && bits != *exact && op.width <= widestChecked && (flags & Value::Guess) == 0) {
      results[lane] = Value::tainted(runs::Fault::Kind::Overflow, {});
      overflows = true;
    } else if (const Value* decisive = (flags & Value::Guess) != 0 ? decisiveOf(op, left, right) : nullptr) {
      results[lane] = *decisive;
    } else {
      results[lane] = Value::known(bits, flags | (guesses && (flags & Value::StandIn) != 0 ? Value::Guess : 0));
    }
  }
  return overflows;
}

Value selected(const Value& condition, const Value& ifTrue, const Value& ifFalse) {
  if (condition.isKnown())
    return (condition.bits != 0 ? ifTrue : ifFalse)
        .with(condition.flags & (Value::Varying | Value::Indexed | Value::OfBlock));
  return condition.has(Value::Tainted) ? condition : merge(ifTrue, ifFalse, condition);
}

Value mathsResult(const Op& op, llvm::ArrayRef<Register> registers, Lane lane) {
  std::array<int64_t, 3> known{};
  uint64_t identity = op.salt;
  unsigned flags = 0;
  for (const auto [place, slot] : llvm::enumerate(op.operands)) {
    const Value& operand = registers[slot][lane];
    // Without a function, this may be a cast that packs set and unset parts together.
    if (operand.has(Value::Tainted) && operand.origin())
      return operand;
    flags |= operand.flags | (operand.object != 0 || operand.has(Value::Tainted) ? Value::Unknown | Value::Vague : 0);
    identity = op.function && op.function->commutes ? identity + mix(op.salt, operand.identity())
                                                    : mix(identity, operand.identity());
    if (op.function)
      known[place] = operand.bits;
  }
  if (!op.function || (flags & Value::Unknown) != 0)
    return Value::unknown(identity, flags);
  if (op.function->integer)
    return Value::known(signExtended(op.function->integer(known[0], known[1], op.width), op.width), flags);
  const double real =
      op.function->real(toReal(known[0], op.width), toReal(known[1], op.width), toReal(known[2], op.width));
  return Value::known(fromReal(real, op.width), flags);
}

} // namespace

bool compute(const Op& op, llvm::ArrayRef<Register> registers, const Memory& memory, llvm::ArrayRef<Lane> lanes,
             Value* results) {
  if (op.code == Op::Code::Maths) {
    for (const Lane lane : lanes)
      results[lane] = mathsResult(op, registers, lane);
    return false;
  }
  const Register& first = registers[op.operands.front()];
  const Register& last = registers[op.operands.back()];
  switch (op.opcode) {
  case Instruction::GetElementPtr: {
    const Register& indices = registers[op.operands[1]];
    for (const Lane lane : lanes)
      results[lane] = moved(first[lane], indices[lane], last[0].bits);
    return false;
  }
  case Instruction::Select:
    for (const Lane lane : lanes)
      results[lane] = selected(first[lane], registers[op.operands[1]][lane], last[lane]);
    return false;
  case Instruction::Add: return computeBinary<Instruction::Add>(op, first, last, memory, lanes, results);
  case Instruction::Sub: return computeBinary<Instruction::Sub>(op, first, last, memory, lanes, results);
  case Instruction::Mul: return computeBinary<Instruction::Mul>(op, first, last, memory, lanes, results);
  default: return computeBinary<0>(op, first, last, memory, lanes, results);
  }
}

int64_t trueResult(const Op& op, int64_t left, int64_t right) {
  return knownResult(op, op.opcode, left, right).value();
}

bool holds(const Op& comparison, int sign) {
  switch (comparison.detail) {
  case CmpInst::ICMP_EQ: return sign == 0;
  case CmpInst::ICMP_NE: return sign != 0;
  case CmpInst::ICMP_SLT:
  case CmpInst::ICMP_ULT: return sign < 0;
  case CmpInst::ICMP_SLE:
  case CmpInst::ICMP_ULE: return sign <= 0;
  case CmpInst::ICMP_SGT:
  case CmpInst::ICMP_UGT: return sign > 0;
  default: return sign >= 0;
  }
}

} // namespace gpuls::verify
