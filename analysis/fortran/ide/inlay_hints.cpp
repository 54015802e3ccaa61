#include "analysis/fortran/ide/inlay_hints.h"

#include "analysis/base/byte_sizes.h"
#include "analysis/base/wording.h"
#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/implicit_clauses.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

using Count = std::optional<int64_t>;

Count times(Count left, Count right) { return left && right ? llvm::checkedMul(*left, *right) : std::nullopt; }

class Hinter {
public:
  explicit Hinter(const FileView& view) : view_(view), values_(view.analysis) {
    for (const Body& body : view.analysis.bodies)
      for (const Action* action : body.all)
        for (const Value* object : action->kind == StatementKind::Allocate ? action->operands : ValueList())
          if (object->isDesignator())
            allocations_[object->lastSymbol()].push_back({object, action});
  }

  std::vector<InlayHint> run(Span range) {
    for (const Action* action : view_.actionsIn(range)) {
      forEachCall(*action, [&](const Value& value) { nameArguments(*action, *value.call); });
      if (action->kind == StatementKind::Assignment && !action->operands.empty())
        markCopy(*action);
      else if (action->controls.size() >= 2 && (isLaunch(*action) || action->kind == StatementKind::CufKernel))
        countThreads(*action);
    }
    llvm::append_range(hints_, implicitCopyHints(view_, range));
    std::erase_if(hints_, [&](const InlayHint& hint) { return !range.touches(hint.offset); });
    const auto key = [](const InlayHint& hint) { return std::tie(hint.offset, hint.label); };
    std::ranges::sort(hints_, {}, key);
    hints_.erase(std::ranges::unique(hints_, {}, key).begin(), hints_.end());
    return std::move(hints_);
  }

private:
  void nameArguments(const Action& action, const Call& call) {
    const SourceStatement& statement = view_.syntax.source->statements[action.index];
    if (call.name.name.str().ends_with(")") || !statement.isVerbatim(call.name.span))
      return;
    for (const Argument& argument : call.arguments) {
      const Value& actual = *argument.actual;
      if (!argument.dummy || argument.keyword || argument.passed ||
          (actual.isDesignator() && actual.name == argument.dummy->name))
        continue;
      if (const Location place = statement.locate(actual.span); place.file == view_.analysis.file)
        hints_.push_back({place.span.begin, argument.dummy->spelling.str() + "=", /*namesArgument=*/true});
    }
  }

  Count integerAt(const Value* value, const Action& action) const {
    return value ? integerOf(values_.evaluate({value, &action})) : std::nullopt;
  }

  /// A range's missing ends are the array's own.
  Count extentOf(const Value* lower, const Value* upper, const Value* step, const Action& action) const {
    const Count first = lower ? integerAt(lower, action) : 1;
    const Count last = integerAt(upper, action);
    const Count stride = step ? integerAt(step, action) : 1;
    const Count distance = first && last ? llvm::checkedSub(*last, *first) : std::nullopt;
    const Count padded = distance && stride ? llvm::checkedAdd(*distance, *stride) : std::nullopt;
    return padded && *stride != 0 && *padded != INT64_MIN ? Count(std::max<int64_t>(*padded / *stride, 0))
                                                          : std::nullopt;
  }

  /// As declared, or as the one ALLOCATE of a local variable gives them.
  std::pair<llvm::SmallVector<Bounds>, const Action*> boundsOf(const Symbol& array, const Action& use) const {
    if (array.shape == Shape::Explicit)
      return {llvm::SmallVector<Bounds>(array.bounds), &use};
    const auto allocations = allocations_.lookup(&array);
    if (allocations.size() != 1 || !array.has(Attribute::Allocatable) || array.isDummy || array.isComponent() ||
        array.owner->isModule())
      return {};
    const auto [object, allocation] = allocations.front();
    llvm::SmallVector<Bounds> bounds;
    for (const Value* bound : object->kind == ValueKind::Part ? object->operands.drop_front() : ValueList())
      bounds.push_back(bound->kind == ValueKind::Range ? Bounds{bound->operands[0], bound->operands[1]}
                                                       : Bounds{nullptr, bound});
    return {bounds, allocation};
  }

  Count elementsOf(const Value& value, const Action& action) const {
    const Symbol* array = value.isDesignator() ? value.lastSymbol() : nullptr;
    if (value.rank == 0 || !array || array->rank < value.rank)
      return value.rank == 0 ? Count(1) : std::nullopt;
    const auto [bounds, declaring] = boundsOf(*array, action);
    Count count = 1;
    for (int8_t dimension = 0; dimension < array->rank; ++dimension) {
      const Bounds own = dimension < std::ssize(bounds) ? bounds[dimension] : Bounds();
      const Value* subscript = value.kind == ValueKind::Part ? value.operands[dimension + 1] : nullptr;
      if (!subscript)
        count = times(count, own.upper ? extentOf(own.lower, own.upper, nullptr, *declaring) : std::nullopt);
      else if (subscript->kind != ValueKind::Range)
        count = times(count, elementsOf(*subscript, action));
      else if (const ValueList range = subscript->operands; range[0] || own.upper)
        count =
            times(count, extentOf(range[0] ? range[0] : own.lower, range[1] ? range[1] : own.upper, range[2], action));
      else
        count = std::nullopt;
    }
    return count;
  }

  std::string sizeOf(const Value& onDevice, const Value& onHost, const Action& action) const {
    const Symbol* symbol = onDevice.lastSymbol();
    const Count each = symbol ? elementBytes(*symbol) : std::nullopt;
    Count elements = elementsOf(onDevice, action);
    if (!elements && onHost.rank == onDevice.rank)
      elements = elementsOf(onHost, action);
    if (const Count bytes = times(elements, each))
      return ", " + bytesInWords(*bytes);
    return each ? ", " + counted(*each, "byte") + " per element" : "";
  }

  std::string totalSize(ValueList copies, const Action& action) const {
    Count total = 0;
    for (const Value* copy : copies) {
      const Symbol* symbol = copy->lastSymbol();
      const Count bytes = times(elementsOf(*copy, action), symbol ? elementBytes(*symbol) : std::nullopt);
      total = total && bytes ? llvm::checkedAdd(*total, *bytes) : std::nullopt;
    }
    return total ? ", " + bytesInWords(*total) : "";
  }

  void markCopy(const Action& action) {
    if (action.space() != Space::Host || action.offloaded || action.definesStatementFunction ||
        (action.detail && action.detail->call))
      return;
    const Value& target = *action.operands[0];
    const Value& source = *action.operands[1];
    llvm::SmallVector<const Value*> reads;
    forEachVariable(source, Arguments::InsideIntrinsics, [&](const Value& use) {
      if (isDeviceOnly(use.memory))
        reads.push_back(&use);
    });
    const Value* read = reads.empty() ? nullptr : reads.front();
    std::string label;
    // A scalar that goes to every element is no copy of the array.
    if (isDeviceOnly(target.memory) && !read && isHostOnly(source.memory) && source.rank == target.rank)
      label = "host → device" + sizeOf(target, source, action);
    else if (isHostOnly(target.memory) && reads.size() > 1)
      label = "device → host, " + std::to_string(reads.size()) + " copies" + totalSize(reads, action);
    else if (isHostOnly(target.memory) && read)
      label = "device → host" + sizeOf(*read, read == &source ? target : *read, action);
    addAfter(view_.syntax.locate(action.index, source.span), label);
  }

  void countThreads(const Action& action) {
    const gpu::Launch launch = describeLaunch(view_.syntax, action, values_);
    const Count blocks = launch.grid.count();
    const Count threads = launch.block.count();
    if (const Count all = times(blocks, threads))
      addAfter(launch.location, counted(*all, "thread") + " in " + counted(*blocks, "block"));
    else if (threads || blocks)
      addAfter(launch.location, threads ? counted(*threads, "thread") + " per block" : counted(*blocks, "block"));
  }

  void addAfter(Location place, const std::string& label) {
    if (place.file == view_.analysis.file && !label.empty())
      hints_.push_back({place.span.end, label});
  }

  const FileView& view_;
  KnownValues values_;
  llvm::DenseMap<const Symbol*, llvm::SmallVector<KnownValues::Placed, 1>> allocations_;
  std::vector<InlayHint> hints_;
};

} // namespace

std::vector<InlayHint> inlayHints(const FileView& view, Span range) { return Hinter(view).run(range); }

} // namespace gpuls::fortran
