#include "analysis/fortran/rules/libraries/fft_dimensions.h"

#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

constexpr Rule dimensionsSwapped{"fft-dimensions-swapped", Severity::Warning};

bool areSame(const Value& one, const Value& other) {
  const Value& left = withoutParentheses(one);
  const Value& right = withoutParentheses(other);
  if (left.integer() || right.integer())
    return left.integer() == right.integer();
  if (left.kind != right.kind || left.op != right.op || left.symbol != right.symbol ||
      left.operands.size() != right.operands.size() ||
      (!left.isDesignator() && left.kind != ValueKind::Operation && !(left.call && left.name == right.name)))
    return false;
  return llvm::all_of(llvm::zip(left.operands, right.operands), [](const auto& pair) {
    const auto& [first, second] = pair;
    return first && second && areSame(*first, *second);
  });
}

bool spans(const Value& extent, const Bounds& bounds) {
  if (!bounds.upper)
    return false;
  if (extent.integer())
    return extentOf(bounds) == extent.integer();
  if (!bounds.lower || bounds.lower->integer() == 1)
    return areSame(extent, *bounds.upper);
  const Value& last = *bounds.upper;
  return bounds.lower->integer() == 0 && last.kind == ValueKind::Operation && last.op == Operator::Subtract &&
         last.operands.size() == 2 && last.operands[1]->integer() == 1 && areSame(extent, *last.operands[0]);
}

bool isSizeOf(const Value& extent, const Symbol& array, size_t dimension) {
  return extent.call && extent.call->intrinsic && extent.name == "size" && extent.operands.size() == 2 &&
         extent.operands[0]->kind != ValueKind::Part && extent.operands[0]->symbol == &array &&
         extent.operands[1]->integer() == static_cast<int64_t>(dimension) + 1;
}

/// The array that the transform starts in, unless a section gives it other leading dimensions.
const Symbol* arrayOf(const Value& data, size_t rank) {
  if (!data.isVariable())
    return nullptr;
  const auto isWhole = [](const Value* subscript) {
    return subscript->kind == ValueKind::Range && llvm::count(subscript->operands, nullptr) == 3;
  };
  if (data.kind == ValueKind::Part && data.rank != 0 &&
      !llvm::all_of(data.operands.drop_front().take_front(rank), isWhole))
    return nullptr;
  const Symbol* array = data.lastSymbol();
  return array && array->rank >= static_cast<int>(rank) ? array : nullptr;
}

} // namespace

FftDimensions::FftDimensions(RuleContext& context) : context_(context) {
  for (const Body& body : context.analysis.bodies) {
    for (const Action* action : body.all) {
      if (action->kind == StatementKind::Allocate) {
        for (const Value* object : action->operands)
          allocations_[object->lastSymbol()].push_back(object);
      } else if (action->kind == StatementKind::Assignment && action->operands.size() == 2) {
        const Value& target = *action->operands[0];
        const auto [entry, isFirst] = assigned_.try_emplace(target.lastSymbol(), action->operands[1]);
        if (!isFirst || target.rank != 1)
          entry->second = nullptr;
      }
    }
  }
}

FftDimensions::Extents FftDimensions::extentsOf(const LibraryCall& plan) const {
  if (const Value* ny = plan.argument("ny")) {
    Extents extents{plan.argument("nx"), ny, plan.argument("nz")};
    llvm::erase(extents, nullptr);
    return extents;
  }
  const Value* list = plan.argument("n");
  if (!list || plan.argument("istride")->integer() != 1)
    return {};
  if (list->kind == ValueKind::Object) {
    const auto assignment = assigned_.find(list->symbol);
    list = assignment != assigned_.end() ? assignment->second : list->symbol->value;
  }
  if (!list || list->kind != ValueKind::ArrayConstructor || list->operands.size() < 2 ||
      plan.argument("rank")->integer() != std::ssize(list->operands) ||
      llvm::any_of(list->operands, [](const Value* item) { return item->rank != 0; }))
    return {};
  return Extents(list->operands);
}

bool FftDimensions::isExtent(const Value& extent, const Symbol& array, size_t dimension) const {
  if (isSizeOf(extent, array, dimension))
    return true;
  if (!array.isAllocatableOrPointer())
    return dimension < array.bounds.size() && spans(extent, array.bounds[dimension]);
  const auto found = allocations_.find(&array);
  return found != allocations_.end() && llvm::all_of(found->second, [&](const Value* object) {
           if (object->kind != ValueKind::Part || dimension + 1 >= object->operands.size())
             return false;
           const Value& bound = *object->operands[dimension + 1];
           return spans(extent, bound.kind == ValueKind::Range ? Bounds{bound.operands[0], bound.operands[1]}
                                                               : Bounds{nullptr, &bound});
         });
}

bool FftDimensions::leadsWith(const Extents& extents, const Symbol& array) const {
  return llvm::all_of(llvm::enumerate(extents),
                      [&](const auto& extent) { return isExtent(*extent.value(), array, extent.index()); });
}

void FftDimensions::check(const LibraryCall& plan, llvm::ArrayRef<LibraryCall> runs) const {
  const Extents extents = extentsOf(plan);
  if (extents.empty())
    return;
  const Extents reversed(llvm::reverse(extents));
  const Symbol* witness = nullptr;
  for (const LibraryCall& run : runs) {
    for (const Value* data : {run.argument("idata"), run.argument("odata")}) {
      const Symbol* array = data ? arrayOf(*data, extents.size()) : nullptr;
      if (array && leadsWith(reversed, *array))
        return;
      if (array && !witness && leadsWith(extents, *array))
        witness = array;
    }
  }
  if (!witness)
    return;
  const Action& action = *plan.action;
  const Value* list = plan.argument("n");
  const Span first = extents.front()->span;
  const Span last = extents.back()->span;
  Diagnostic& finding =
      context_.report(dimensionsSwapped, action,
                      list ? list->span : Span{std::min(first.begin, last.begin), std::max(first.end, last.end)},
                      "these are the extents of " + inQuotes(*witness) + " in Fortran's order, but " +
                          plan.nameInQuotes(context_) + " takes the one that varies fastest last");
  noteDeclaration(finding, *witness);
  if (list && list->kind != ValueKind::ArrayConstructor)
    return;
  const StatementEditor editor = context_.editor(action);
  finding.fix(Safety::Unsafe, "Reverse the extents",
              together({editor.replace(first, editor.written(last)), editor.replace(last, editor.written(first))}));
}

} // namespace gpuls::fortran
