#include "analysis/fortran/sema/constant_arrays.h"

#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

class Expander {
public:
  /// False if the elements cannot be listed.
  bool append(const Value& value, Elements& out) {
    const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
    if (steps_-- <= 0 || depth_ > maxDepth || value.rank == unknownRank)
      return false;
    if (value.rank == 0) {
      out.push_back(scalar(value));
      return true;
    }
    switch (value.kind) {
    case ValueKind::Parentheses:
    case ValueKind::Keyword:
    case ValueKind::ArrayConstructor: return appendAll(value.operands, value.type, out);
    case ValueKind::ImpliedDo: return appendLoop(value, out);
    case ValueKind::Object: return appendNamed(*value.symbol, out);
    case ValueKind::Operation: return appendElemental(value, out);
    case ValueKind::Call: return value.call->intrinsic && appendIntrinsic(value, out);
    default: return false;
    }
  }

private:
  static constexpr int maxDepth = 40;

  Constant scalar(const Value& value) {
    if (indices_.empty() || value.constant.index() != 0 || steps_-- <= 0)
      return value.constant;
    for (const auto& [index, current] : llvm::reverse(indices_))
      if (value.kind == ValueKind::Object && value.symbol == index)
        return current;
    // These would list an array again, with a budget of their own.
    if (llvm::any_of(value.operands, [](const Value* operand) { return operand && operand->rank != 0; }) &&
        value.kind == ValueKind::Call)
      return {};
    return fold(value, [&](const Value& operand) { return scalar(operand); });
  }

  bool appendAll(ValueList items, const Type& type, Elements& out) {
    const size_t first = out.size();
    if (!llvm::all_of(items, [&](const Value* item) { return append(*item, out); }))
      return false;
    for (Constant& element : llvm::drop_begin(out, first))
      element = type.known() ? converted(element, type) : element;
    return true;
  }

  bool appendLoop(const Value& loop, Elements& out) {
    const Value* step = loop.operands[3];
    const auto first = integerOf(scalar(*loop.operands[1]));
    const Extent trips = tripCount(first, integerOf(scalar(*loop.operands[2])), step);
    if (!trips)
      return false;
    for (int64_t trip = 0; trip < *trips; ++trip) {
      indices_.emplace_back(loop.operands.front()->symbol, *first + trip * (step ? *step->integer() : 1));
      const bool listed = appendAll(loop.operands.drop_front(4), {}, out);
      indices_.pop_back();
      if (!listed)
        return false;
    }
    return true;
  }

  bool appendNamed(const Symbol& symbol, Elements& out) {
    if (symbol.kind != SymbolKind::Constant || !symbol.value || symbol.isBuiltin() || symbol.isComponent())
      return false;
    const size_t first = out.size();
    const Extent count = elementCount(symbol);
    for (int64_t copy = 0; copy < (symbol.value->rank == 0 ? count.value_or(0) : 1); ++copy)
      if (!appendAll(symbol.value, symbol.type, out))
        return false;
    return count ? *count == static_cast<int64_t>(out.size() - first) : symbol.value->rank > 0;
  }

  bool appendElemental(const Value& value, Elements& out) {
    llvm::SmallVector<Elements, 2> operands(value.operands.size());
    std::optional<size_t> count;
    for (const auto [operand, elements] : llvm::zip(value.operands, operands)) {
      if (!append(*operand, elements) || (operand->rank > 0 && count && *count != elements.size()))
        return false;
      if (operand->rank > 0)
        count = elements.size();
    }
    Value element = value;
    element.rank = 0;
    for (size_t index = 0; index < count.value_or(0); ++index)
      out.push_back(fold(element, [&](const Value& operand) {
        const auto* found = llvm::find(value.operands, &operand);
        return found == value.operands.end() ? operand.constant
                                             : operands[found - value.operands.begin()][operand.rank > 0 ? index : 0];
      }));
    return count.has_value();
  }

  bool appendIntrinsic(const Value& value, Elements& out) {
    const Call& call = *value.call;
    if (call.intrinsic->rank == Intrinsic::Rank::Elemental)
      return value.operands.size() <= maxDepth && appendElemental(value, out);
    const Value* source = intrinsicArgument(call, 0);
    if (!source || source->rank == unknownRank)
      return false;
    if (call.intrinsic->name == "reshape" && call.arguments.size() == 2) {
      Elements shape;
      Elements all;
      if (!intrinsicArgument(call, 1) || !append(*intrinsicArgument(call, 1), shape) || !append(*source, all))
        return false;
      int64_t count = 1;
      for (const Constant& extent : shape) {
        if (integerOf(extent) < 0 || integerOf(extent) > std::ssize(all))
          return false;
        count *= *integerOf(extent);
        if (count > std::ssize(all))
          return false;
      }
      out.append(all.begin(), all.begin() + count);
      return true;
    }
    // Other extents may rest on this very list.
    if (call.intrinsic->name != "shape" || source->kind != ValueKind::Object ||
        source->symbol->shape != Shape::Explicit)
      return false;
    for (const Bounds& bounds : source->symbol->bounds)
      out.push_back(extentOf(bounds) ? Constant(*extentOf(bounds)) : Constant());
    return true;
  }

  llvm::SmallVector<std::pair<const Symbol*, int64_t>, 2> indices_;
  int steps_ = 4096;
  int depth_ = 0;
};

} // namespace

std::optional<Elements> constantElements(const Value& value) {
  Elements elements;
  return Expander().append(value, elements) ? std::optional(std::move(elements)) : std::nullopt;
}

} // namespace gpuls::fortran
