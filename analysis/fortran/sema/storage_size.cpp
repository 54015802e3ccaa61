#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

using Integer = std::optional<int64_t>;

} // namespace

std::optional<int64_t> extentOf(const Bounds& bounds, Evaluator evaluate) {
  const Integer lower = bounds.lower ? integerOf(evaluate(*bounds.lower)) : 1;
  const Integer upper = bounds.upper ? integerOf(evaluate(*bounds.upper)) : std::nullopt;
  const Integer span = lower && upper ? llvm::checkedSub(*upper, *lower) : std::nullopt;
  return span ? llvm::checkedAdd<int64_t>(std::max<int64_t>(*span, -1), 1) : std::nullopt;
}

std::optional<int64_t> elementCount(const Symbol& symbol, Evaluator evaluate) {
  if (symbol.rank == unknownRank || symbol.shape > Shape::Explicit || std::ssize(symbol.bounds) != symbol.rank)
    return std::nullopt;
  Integer count = 1;
  for (const Bounds& bounds : symbol.bounds) {
    const Integer extent = extentOf(bounds, evaluate);
    count = count && extent ? llvm::checkedMul(*count, *extent) : std::nullopt;
  }
  return count;
}

std::optional<int64_t> elementBytes(const Symbol& symbol, Evaluator evaluate) {
  const Type& type = symbol.type;
  if (type.is(TypeCategory::Derived))
    return type.derived->byteSize && !type.polymorphic ? Integer(type.derived->byteSize) : std::nullopt;
  if (type.kind == 0)
    return std::nullopt;
  if (type.is(TypeCategory::Character)) {
    const Integer length = symbol.length ? integerOf(evaluate(*symbol.length)) : 1;
    return length ? llvm::checkedMul<int64_t>(std::max<int64_t>(*length, 0), type.kind) : std::nullopt;
  }
  // Kind 3 is bfloat16, and kind 10 is padded.
  const int64_t bytes = type.kind == 3 ? 2 : type.kind == 10 ? 16 : type.kind;
  return type.is(TypeCategory::Complex) ? 2 * bytes : bytes;
}

std::optional<int64_t> byteSize(const Symbol& symbol, Evaluator evaluate) {
  const Integer count = elementCount(symbol, evaluate);
  const Integer bytes = elementBytes(symbol, evaluate);
  return count && bytes ? llvm::checkedMul(*count, *bytes) : std::nullopt;
}

unsigned alignmentOf(const Type& type) {
  return type.derived ? type.derived->alignment
                      : std::min(llvm::bit_floor<unsigned>(std::max<unsigned>(type.kind, 1)), 16U);
}

} // namespace gpuls::fortran
