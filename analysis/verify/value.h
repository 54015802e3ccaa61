#pragma once

#include "analysis/runs/fault.h"

#include <llvm/Support/MathExtras.h>

namespace gpuls::verify {

/// A thread's rank in its block.
using Lane = uint16_t;
inline constexpr unsigned mostLanes = 1024;

/// Counts the events of a run. What the launch sets up has time 1.
using Time = uint32_t;
inline constexpr Time launchTime = 1;

/// What one thread did in one event. The default is none.
struct Mark {
  uint32_t packed = 0;

  static Mark of(Time time, Lane lane) { return {time * mostLanes + lane}; }
  Time time() const { return packed / mostLanes; }
  Lane lane() const { return packed % mostLanes; }
  explicit operator bool() const { return packed != 0; }
};

inline uint64_t mix(uint64_t first, uint64_t second) {
  const uint64_t product = (first * 0x9e3779b97f4a7c15ULL + second + 1) * 0xbf58476d1ce4e5b9ULL;
  return product ^ (product >> 29U);
}

/// A scalar in a register or in memory.
struct Value {
  enum Flag : uint16_t {
    /// `bits` is only an identity: values that are worked out alike from the same data have the same one.
    Unknown = 1U << 0U,
    /// Unknown, because it was never set or comes of a fault. That is reported once the value matters.
    Tainted = 1U << 1U,
    StandIn = 1U << 2U,
    /// It rests on whether a stand-in equals something, so its bits are not to be relied on.
    Guess = 1U << 3U,
    /// It may equal a value with another identity, and may point anywhere.
    Vague = 1U << 4U,
    /// It may differ between the threads of the grid.
    Varying = 1U << 5U,
    /// A thread's index goes into it other than by choosing which data is loaded.
    Indexed = 1U << 6U,
    /// An integer that the launch passes goes into it.
    Passed = 1U << 7U,
    /// The index of the thread's block goes into it.
    OfBlock = 1U << 8U,
  };
  /// The flags that a result takes from its operands.
  static constexpr uint16_t inherited = StandIn | Guess | Vague | Varying | Indexed | Passed | OfBlock;

  /// Sign-extended from the type's width. Of a pointer, the offset.
  int64_t bits = 0;
  /// What a pointer points into.
  uint32_t object = 0;
  uint16_t flags = 0;

  static Value known(int64_t bits, unsigned flags = 0) { return {bits, 0, static_cast<uint16_t>(flags & inherited)}; }
  static Value unknown(uint64_t identity, unsigned flags = 0, uint32_t object = 0) {
    return {static_cast<int64_t>(identity), object, static_cast<uint16_t>((flags & inherited) | Unknown)};
  }
  static Value vague(uint64_t identity) { return unknown(identity, Vague | Varying); }
  /// Never set, and not yet read by the user's code. `variable` names a promoted local.
  static Value unset(uint32_t variable = 0) {
    return {int64_t{variable} << 40U | tainted(runs::Fault::Kind::UnsetRead, {}).bits, 0, Unknown | Tainted};
  }
  static Value tainted(runs::Fault::Kind kind, Mark origin) {
    return {int64_t{static_cast<uint8_t>(kind)} << 32U | origin.packed, 0, Unknown | Tainted};
  }

  bool has(unsigned any) const { return (flags & any) != 0; }
  bool isKnown() const { return !has(Unknown | Guess); }
  bool isNumber() const { return isKnown() && object == 0; }
  bool isUnset() const { return has(Tainted) && !origin() && taint() == runs::Fault::Kind::UnsetRead; }
  Mark origin() const { return {static_cast<uint32_t>(bits)}; }
  runs::Fault::Kind taint() const { return static_cast<runs::Fault::Kind>(static_cast<uint8_t>(bits >> 32U)); }
  uint32_t unsetVariable() const { return bits >> 40U; }

  uint64_t identity() const { return bits + object * 0xd6e8feb86659fd93ULL; }
  bool isSame(const Value& other) const {
    return bits == other.bits && object == other.object && ((flags ^ other.flags) & (Unknown | Tainted)) == 0;
  }
  Value with(unsigned more) const { return {bits, object, static_cast<uint16_t>(flags | (more & inherited))}; }
};

/// One of two values; `cause` is what decides.
inline Value merge(const Value& first, const Value& second, const Value& cause) {
  if (first.isSame(second))
    return first.with(second.flags);
  if (first.has(Value::Tainted) && second.has(Value::Tainted))
    return second.origin() ? second : first;
  // Whatever reads the result either gets the value that was set, or is at fault anyway.
  if (first.isUnset() || second.isUnset())
    return first.isUnset() ? second : first;
  const auto isNull = [](const Value& value) { return value.isNumber() && value.bits == 0; };
  const bool keepsObject = first.object == second.object || isNull(first) || isNull(second);
  return Value::unknown(mix(mix(first.identity(), second.identity()), cause.identity()),
                        first.flags | second.flags | cause.flags | (keepsObject ? 0 : Value::Vague),
                        keepsObject ? first.object | second.object : 0);
}

inline int64_t signExtended(uint64_t bits, unsigned width) { return llvm::SignExtend64(bits, width); }
inline uint64_t zeroExtended(int64_t bits, unsigned width) { return bits & llvm::maskTrailingOnes<uint64_t>(width); }

} // namespace gpuls::verify
