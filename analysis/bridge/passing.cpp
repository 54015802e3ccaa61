#include "analysis/bridge/passing.h"

#include "analysis/fortran/sema/unit.h"

namespace gpuls::bridge {
namespace {

using namespace fortran;
using backend::CType;
using Kind = CType::Kind;

constexpr unsigned addressBytes = 8;

/// `type(c_ptr)` and its kin.
bool isAddress(const Type& type) {
  const Symbol* derived = type.derived;
  return derived && derived->isBuiltin() &&
         (derived->name == "c_ptr" || derived->name == "c_funptr" || derived->name == "c_devptr");
}

/// Codes keep addresses and handles in such integers.
bool mayHoldAddress(const CType& type) {
  return type.kind == Kind::Integer && (type.bytes == addressBytes || type.bytes == 0);
}
bool mayHoldAddress(const Type& type) {
  return type.is(TypeCategory::Integer) && (type.kind == addressBytes || type.kind == 0);
}

bool isNumber(const CType& type) { return type.kind >= Kind::Integer && type.kind <= Kind::Complex; }

/// For an intrinsic type. Signed and unsigned are alike, and a C `int` may stand for a logical.
Difference compareNumbers(const Type& type, const CType& other) {
  if (!isNumber(other))
    return Difference::None;
  const Kind kind = type.is(TypeCategory::Real)      ? Kind::Real
                    : type.is(TypeCategory::Complex) ? Kind::Complex
                                                     : Kind::Integer;
  // Standard Fortran has no half precision, so such data is kept in integers.
  if (kind == Kind::Integer && type.kind == 2 && other.kind == Kind::Real && other.bytes == 2)
    return Difference::None;
  if (kind != other.kind)
    return Difference::Type;
  const unsigned bytes = type.kind * (kind == Kind::Complex ? 2 : 1);
  return bytes != 0 && other.bytes != 0 && bytes != other.bytes ? Difference::Kind : Difference::None;
}

Difference compareByValue(const Type& type, const CType& other) {
  if (isAddress(type))
    return other.pointers == 0 && isNumber(other) && !mayHoldAddress(other) ? Difference::Type : Difference::None;
  // A small derived type may be a wrapped handle.
  if (type.is(TypeCategory::Derived)) {
    if (!type.derived || type.derived->byteSize <= addressBytes)
      return Difference::None;
    if (other.pointers == 0)
      return other.kind == Kind::Integer || other.kind == Kind::Real ? Difference::Type : Difference::None;
    return other.pointers == 1 && other.kind == Kind::Struct ? Difference::HasValue : Difference::None;
  }
  // A struct may stand for a complex number, or wrap a single one.
  if (other.pointers == 0 && other.kind == Kind::Struct && other.bytes > addressBytes &&
      !type.is(TypeCategory::Complex) && type.kind <= addressBytes)
    return Difference::Type;
  if (other.pointers == 0)
    return compareNumbers(type, other);
  if (other.pointers == 1 && isNumber(other) && !(mayHoldAddress(type) && !mayHoldAddress(other)))
    return Difference::HasValue;
  return mayHoldAddress(type) ? Difference::None : Difference::Type;
}

Difference compareAddressByReference(const Symbol& dummy, const CType& other) {
  if (dummy.rank != 0 || other.pointers > 1)
    return Difference::None;
  if (other.pointers == 0)
    return !isNumber(other) || mayHoldAddress(other) ? Difference::None : Difference::Type;
  // Behind `void*`, `size_t*` or a pointer to a struct there may well be a pointer.
  return other.kind == Kind::Opaque || (isNumber(other) && !mayHoldAddress(other)) ? Difference::LacksValue
                                                                                   : Difference::None;
}

Difference compareByReference(const Symbol& dummy, const CType& other) {
  const Type& type = dummy.type;
  if (isAddress(type))
    return compareAddressByReference(dummy, other);
  if (other.pointers == 0) {
    const bool isScalarInteger = dummy.rank == 0 && type.is(TypeCategory::Integer);
    if (other.kind == Kind::Unknown || (mayHoldAddress(other) && !isScalarInteger))
      return Difference::None;
    return dummy.rank == 0 ? Difference::LacksValue : Difference::Type;
  }
  // Any data may be handed over as bytes.
  if (type.is(TypeCategory::Derived) || (type.kind == 1 && dummy.rank != 0) ||
      (other.pointers == 1 && other.bytes == 1 && !other.isBool))
    return Difference::None;
  if (other.pointers > 1)
    return mayHoldAddress(type) ? Difference::None : Difference::Type;
  // Complex numbers are often taken for pairs of reals.
  if ((type.is(TypeCategory::Complex) && other.kind == Kind::Real) ||
      (type.is(TypeCategory::Real) && other.kind == Kind::Complex))
    return Difference::None;
  return compareNumbers(type, other);
}

/// Its kind says that it is an address, where any other of that size might be a count.
bool isDeclaredAsAddress(const Symbol& symbol) {
  const ParsedFilePtr file = symbol.owner->unit->syntax();
  return !file || file->source->statements[symbol.site.statement].text.contains_insensitive("intptr");
}

bool isKnownData(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Variable && !symbol.doubtful && symbol.hasDeclaredType && symbol.type.known() &&
         !symbol.type.is(TypeCategory::Any) && !symbol.type.polymorphic && !symbol.ignored.type &&
         !symbol.ignored.kind && !symbol.has(Attribute::External);
}

bool hasDescriptor(const Symbol& symbol) {
  return symbol.shape > Shape::AssumedSize || symbol.isAllocatableOrPointer();
}

/// nvfortran hands over the address of a device array's data, and its descriptor unseen.
Difference compareDescriptor(const Symbol& dummy, const CType& other) {
  return dummy.memory == Memory::Host && !dummy.ignored.rank && other.pointers == 1 && isNumber(other) &&
                 other.bytes > 1
             ? Difference::Descriptor
             : Difference::None;
}

} // namespace

Difference compareArgument(const Symbol& dummy, const CType& parameter) {
  if (!isKnownData(dummy))
    return Difference::None;
  if (hasDescriptor(dummy))
    return compareDescriptor(dummy, parameter);
  if (!dummy.has(Attribute::Value))
    return compareByReference(dummy, parameter);
  if (parameter.pointers > 0 && mayHoldAddress(dummy.type) && isDeclaredAsAddress(dummy))
    return Difference::None;
  return dummy.rank != 0 || dummy.has(Attribute::Optional) ? Difference::None : compareByValue(dummy.type, parameter);
}

Difference compareResult(const Symbol& result, const CType& returned) {
  if (!isKnownData(result) || hasDescriptor(result) || result.rank != 0)
    return Difference::None;
  if (returned.kind == Kind::Void)
    return Difference::Type;
  if (returned.pointers > 0 && mayHoldAddress(result.type))
    return Difference::None;
  const Difference difference = compareByValue(result.type, returned);
  return difference == Difference::HasValue ? Difference::Type : difference;
}

} // namespace gpuls::bridge
