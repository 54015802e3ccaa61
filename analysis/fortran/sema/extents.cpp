#include "analysis/fortran/sema/extents.h"

#include "analysis/fortran/sema/constant_arrays.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/linear_sum.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

using Rank = Intrinsic::Rank;

Extent sum(Extent left, Extent right) { return left && right ? llvm::checkedAdd(*left, *right) : std::nullopt; }
Extent product(Extent left, Extent right) { return left && right ? llvm::checkedMul(*left, *right) : std::nullopt; }
Extent constantIn(const Value* value) { return value ? value->integer() : std::nullopt; }
Extent countIn(const Value* value) {
  return constantIn(value) ? Extent(std::max<int64_t>(*value->integer(), 0)) : Extent();
}

/// How many indices a range selects, given what it takes for a bound that is left out. `i:i + 2` selects three.
Extent countOf(const Value& range, Extent lower, Extent upper) {
  const Value* first = range.operands[0];
  const Value* last = range.operands[1];
  if (!first || !last || first->integer() || last->integer())
    return tripCount(first ? first->integer() : lower, last ? last->integer() : upper, range.operands[2]);
  LinearSum distance;
  distance.add(*last);
  distance.add(*first, -1);
  return tripCount(0, distance.constant(), range.operands[2]);
}

/// A built-in module's own arrays and strings have another size with each compiler.
bool isTrusted(const Symbol& symbol) { return !symbol.doubtful && (!symbol.isBuiltin() || symbol.isComponent()); }

const Symbol* resultOf(const Call& call) {
  return call.resolution == Resolution::Explicit ? call.procedure->interface->result : nullptr;
}

/// Answers one question. It gives up after a number of steps, since constants may be defined in a circle, and since
/// a caller may ask about each node of a long expression.
class Measurer {
public:
  Extents extents(const Value& value) {
    if (value.rank <= 0)
      return {};
    Extents found = spend() ? ofArray(value) : Extents();
    return std::ssize(found) == value.rank ? found : Extents(value.rank);
  }

  Extents extents(const Symbol& symbol) {
    if (symbol.rank <= 0)
      return {};
    Extents found(symbol.rank);
    if (!isTrusted(symbol))
      return found;
    const bool followsValue = symbol.kind == SymbolKind::Associate ||
                              (symbol.kind == SymbolKind::Constant && symbol.shape == Shape::AssumedSize);
    if (followsValue)
      return symbol.value && symbol.value->rank == symbol.rank ? extents(*symbol.value) : found;
    if (std::ssize(symbol.bounds) == symbol.rank && !symbol.isAllocatableOrPointer())
      llvm::transform(symbol.bounds, found.begin(), [](const Bounds& bounds) { return extentOf(bounds); });
    return found;
  }

  Extent size(const Value& value) {
    Extent count = value.rank == unknownRank ? Extent() : 1;
    for (const Extent extent : extents(value))
      count = product(count, extent);
    return count;
  }

  Extent length(const Value& value) {
    if (!value.type.is(TypeCategory::Character) || !spend())
      return {};
    switch (value.kind) {
    case ValueKind::Literal: return value.operands.empty() ? Extent() : value.operands.front()->integer();
    case ValueKind::Object:
    case ValueKind::Component: return value.symbol ? length(*value.symbol) : Extent();
    case ValueKind::Part: return lengthOfPart(value);
    case ValueKind::Parentheses:
    case ValueKind::Keyword: return length(*value.operands.front());
    case ValueKind::Operation: return sum(length(*value.operands.front()), length(*value.operands.back()));
    case ValueKind::Call: return lengthOfCall(*value.call);
    case ValueKind::ArrayConstructor: return value.detail ? lengthOfType(*value.detail) : commonLength(value.operands);
    case ValueKind::ImpliedDo: return commonLength(value.operands.drop_front(4));
    default: return {};
    }
  }

  Extent length(const Symbol& symbol) {
    if (!symbol.type.is(TypeCategory::Character) || !isTrusted(symbol))
      return {};
    const bool assumed = symbol.length && symbol.length->kind == ValueKind::Star;
    if (symbol.kind == SymbolKind::Associate || (symbol.kind == SymbolKind::Constant && assumed))
      return symbol.value ? length(*symbol.value) : Extent();
    // The length in an IMPLICIT statement is not kept.
    return symbol.length ? countIn(symbol.length) : symbol.hasDeclaredType ? 1 : Extent();
  }

private:
  bool spend() { return steps_-- > 0; }

  Extents ofArray(const Value& value) {
    switch (value.kind) {
    case ValueKind::Object: return extents(*value.symbol);
    case ValueKind::Component:
      return value.symbol && value.symbol->rank != 0 ? extents(*value.symbol) : extents(*value.operands.front());
    case ValueKind::Part: return ofPart(value);
    case ValueKind::Parentheses:
    case ValueKind::Keyword:
    case ValueKind::Operation: return common(value.operands, value.rank);
    case ValueKind::ArrayConstructor: return {total(value.operands)};
    case ValueKind::ImpliedDo:
      return {product(tripCount(value.operands[1]->integer(), value.operands[2]->integer(), value.operands[3]),
                      total(value.operands.drop_front(4)))};
    case ValueKind::Call: return ofCall(value);
    default: return {};
    }
  }

  Extent total(ValueList items) {
    Extent count = 0;
    for (const Value* item : items)
      count = count ? sum(count, size(*item)) : count;
    return count;
  }

  /// What any operand of an elemental operation knows holds for all. Operands that disagree say nothing.
  Extents common(ValueList operands, int8_t rank) {
    Extents found(rank);
    for (const Value* operand : operands) {
      if (operand->rank != rank)
        continue;
      const Extents own = extents(*operand);
      if (extentsDiffer(found, own))
        return {};
      for (auto [known, extent] : llvm::zip(found, own))
        known = known ? known : extent;
    }
    return found;
  }

  static bool hasSubscripts(const Value& part) {
    const Value& base = *part.operands.front();
    return base.kind != ValueKind::Part && base.symbol && base.symbol->rank != 0;
  }

  Extents ofPart(const Value& part) {
    const Value& base = *part.operands.front();
    if (!hasSubscripts(part))
      return extents(base);
    const Symbol& array = *base.symbol;
    const Extents whole = extents(array);
    const bool declaresBounds =
        isTrusted(array) && !array.isAllocatableOrPointer() && array.bounds.size() == whole.size();
    Extents found;
    for (const auto [dimension, subscript, extent] :
         llvm::zip(llvm::seq(whole.size()), part.operands.drop_front(), whole)) {
      if (subscript->kind != ValueKind::Range) {
        if (subscript->rank > 0)
          found.push_back(size(*subscript));
        continue;
      }
      const ValueList range = subscript->operands;
      const Bounds* bounds = declaresBounds ? &array.bounds[dimension] : nullptr;
      const Extent lower = !bounds ? Extent() : bounds->lower ? bounds->lower->integer() : 1;
      const Extent upper = bounds ? constantIn(bounds->upper) : Extent();
      found.push_back(!range[0] && !range[1] && !range[2] ? extent : countOf(*subscript, lower, upper));
    }
    return found.empty() && base.kind == ValueKind::Component ? extents(*base.operands.front()) : found;
  }

  Extents ofCall(const Value& value) {
    const Call& call = *value.call;
    const Symbol* result = resultOf(call);
    if (call.intrinsic ? call.intrinsic->rank == Rank::Elemental
                       : result && call.procedure->interface->has(Attribute::Elemental))
      return common(value.operands, value.rank);
    if (!call.intrinsic)
      return result ? extents(*result) : Extents();
    const Value* first = intrinsicArgument(call, 0);
    if (!first)
      return {};
    const llvm::StringRef name = call.intrinsic->name;
    const Value* dim = intrinsicArgument(call, "dim");
    const Rank rule = call.intrinsic->rank;
    if ((rule == Rank::Reduction || rule == Rank::Location) && dim && dim->type.is(TypeCategory::Integer))
      return withoutDimension(extents(*first), dim->integer());
    if (rule == Rank::Location || name == "shape" || name == "lbound" || name == "ubound")
      return {first->rank == unknownRank ? Extent() : first->rank};
    return ofTransformation(call, *first);
  }

  static Extents withoutDimension(Extents extents, Extent dim) {
    if (!dim || *dim < 1 || *dim > std::ssize(extents))
      return {};
    extents.erase(extents.begin() + *dim - 1);
    return extents;
  }

  Extents ofTransformation(const Call& call, const Value& first) {
    const llvm::StringRef name = call.intrinsic->name;
    const Value* second = intrinsicArgument(call, 1);
    const Value* third = intrinsicArgument(call, 2);
    Extents found = extents(first);
    if (name == "cshift" || name == "eoshift")
      return found;
    if (name == "transpose")
      return Extents(llvm::reverse(found));
    if (name == "transfer" || name == "pack")
      return {name == "transfer" ? countIn(third) : third ? size(*third) : Extent()};
    if (!second)
      return {};
    if (name == "unpack")
      return extents(*second);
    if (name == "matmul" && first.rank > 0 && second->rank > 0) {
      found.pop_back();
      llvm::append_range(found, llvm::drop_begin(extents(*second)));
      return found;
    }
    if (const Extent dim = second->integer(); name == "spread" && dim && *dim >= 1 && *dim <= std::ssize(found) + 1) {
      found.insert(found.begin() + *dim - 1, countIn(third));
      return found;
    }
    return name == "reshape" ? ofShapeVector(*second) : Extents();
  }

  Extents ofShapeVector(const Value& shape) {
    if (callsIntrinsic(shape, "shape"))
      return intrinsicArgument(*shape.call, 0) ? extents(*intrinsicArgument(*shape.call, 0)) : Extents();
    Extents found;
    for (const Constant& element : constantElements(shape).value_or(Elements()))
      found.push_back(integerOf(element) >= 0 ? integerOf(element) : Extent());
    return found;
  }

  static Extent lengthOfType(const Value& parameters) {
    return parameters.operands.back() ? countIn(parameters.operands.back()) : 1;
  }

  /// Compilers disagree on the length of a mixed list.
  Extent commonLength(ValueList items) {
    const Extent first = items.empty() ? Extent() : length(*items.front());
    return first && llvm::all_of(items.drop_front(), [&](const Value* item) { return length(*item) == first; })
               ? first
               : Extent();
  }

  Extent lengthOfPart(const Value& part) {
    const Extent whole = length(*part.operands.front());
    if (hasSubscripts(part))
      return whole;
    if (part.operands.size() != 2 || part.operands[1]->kind != ValueKind::Range)
      return {};
    return countOf(*part.operands[1], 1, whole);
  }

  Extent lengthOfCall(const Call& call) {
    if (!call.intrinsic)
      return resultOf(call) ? length(*resultOf(call)) : Extent();
    const llvm::StringRef name = call.intrinsic->name;
    if (name == "char" || name == "achar" || name == "new_line")
      return 1;
    const Value* model = intrinsicArgument(call, name == "transfer" ? 1 : 0);
    if (!model || name == "trim" || name == "max" || name == "min" || name == "null")
      return {};
    return name == "repeat" ? product(length(*model), countIn(intrinsicArgument(call, 1))) : length(*model);
  }

  int steps_ = 200;
};

} // namespace

Extents extentsOf(const Value& value) { return Measurer().extents(value); }
Extents extentsOf(const Symbol& symbol) { return Measurer().extents(symbol); }
Extent sizeOf(const Value& value) { return Measurer().size(value); }
Extent lengthOf(const Value& value) { return Measurer().length(value); }
Extent lengthOf(const Symbol& symbol) { return Measurer().length(symbol); }

bool extentsDiffer(const Extents& left, const Extents& right) {
  return left.size() == right.size() && llvm::any_of(llvm::zip(left, right), [](const auto& pair) {
           const auto& [one, other] = pair;
           return one && other && *one != *other;
         });
}

std::string spellingOf(const Extents& extents) {
  const auto spell = [](Extent extent) { return extent ? std::to_string(*extent) : ":"; };
  return "(" + llvm::join(llvm::map_range(extents, spell), ",") + ")";
}

Extent tripCount(std::optional<int64_t> first, std::optional<int64_t> last, const Value* step) {
  const Extent stride = step ? step->integer() : 1;
  const Extent span = sum(first && last ? llvm::checkedSub(*last, *first) : std::nullopt, stride);
  if (!span || *stride == 0 || *span == INT64_MIN)
    return {};
  return std::max<int64_t>(*span / *stride, 0);
}

} // namespace gpuls::fortran
