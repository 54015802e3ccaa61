#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/amounts.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/fortran/rules/cuda/host_data.h"
#include "analysis/fortran/rules/language/designators.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/gpu/run_time_rules.h"

namespace gpuls::fortran {
namespace {

using host::Amount;
using Kind = StatementKind;

bool mayLeave(const Action& action) {
  return llvm::is_contained(
             {Kind::Exit, Kind::Cycle, Kind::Return, Kind::GoTo, Kind::ComputedGoTo, Kind::ArithmeticIf, Kind::Stop},
             action.kind) ||
         (action.kind == Kind::Read && action.controls.size() > 2) ||
         llvm::any_of(action.children, [](const Action* child) { return mayLeave(*child); });
}

/// A call under a test of the index may end the program before the trip that goes too far.
bool callsOnTestOf(const Value& index, const Action& action) {
  const auto isCall = [](const Action* child) { return child->kind == Kind::Call; };
  return (action.kind == Kind::If || action.kind == Kind::IfThen) && !action.operands.empty() &&
         contains(*action.operands.front(), [&](const Value& part) { return part.symbol == index.symbol; }) &&
         llvm::any_of(action.children, isCall);
}

bool runsAllTrips(const Action& loop) {
  return loop.operands.size() >= 3 && !mayLeave(loop) && llvm::none_of(loop.children, [&](const Action* child) {
           return callsOnTestOf(*loop.operands.front(), *child);
         });
}

/// Tries the subscripts of the statements that run on every trip, with the first and the last value of each index.
class SubscriptCheck {
public:
  SubscriptCheck(RuleContext& context, const Body& body) : context_(context), amounts_(context.analysis, body) {}

  void walkBlock(llvm::ArrayRef<const Action*> actions) {
    for (const Action* action : actions) {
      if (action->offloaded || action->kind == Kind::CufKernel)
        continue;
      if (action->kind == Kind::Assignment || action->kind == Kind::Print || action->kind == Kind::Write)
        checkStatement(*action);
      if (action->kind == Kind::Do && runsAllTrips(*action)) {
        walkLoop(*action);
      } else if (!action->children.empty()) {
        // A test may keep the first or the last trip away.
        const std::vector<Trips> outer = std::exchange(loops_, {});
        ++tests_;
        walkBlock(action->children);
        --tests_;
        loops_ = outer;
      }
    }
  }

private:
  struct Trips {
    const Action* loop;
    Amount first;
    Amount last;
  };

  void walkLoop(const Action& loop) {
    const Amount first = amounts_.of(*loop.operands[1]);
    Amount last = amounts_.of(*loop.operands[2]);
    const std::optional<int64_t> step = loop.operands.size() > 3 ? amounts_.of(*loop.operands[3]).constant() : 1;
    const std::optional<int64_t> span = (last - first).constant();
    if (step.value_or(0) == 0 || step == INT64_MIN || (span && *span != 0 && (*span < 0) != (*step < 0)))
      return;
    if (std::abs(*step) != 1)
      last = span ? first + Amount::of(*span / *step * *step) : Amount();
    // A loop whose bounds change with an outer one may be empty on just the trip that matters.
    const bool varies = amounts_.mayVary(*loop.operands[1]) || amounts_.mayVary(*loop.operands[2]);
    const std::vector<Trips> outer = varies ? std::exchange(loops_, {}) : loops_;
    loops_.push_back({&loop, first, last});
    walkBlock(loop.children);
    loops_ = outer;
  }

  void checkStatement(const Action& action) {
    bool isReported = false;
    forEachValue(action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        if (part.kind == ValueKind::Part && !isReported)
          isReported = checkPart(action, part);
        return !part.call || (part.call->intrinsic && !isInquiry(*part.call) && part.name != "merge");
      });
    });
  }

  bool checkPart(const Action& action, const Value& part) {
    const Value& array = *part.operands.front();
    if (array.kind != ValueKind::Object || array.rank != std::ssize(part.operands) - 1 || array.rank <= 0)
      return false;
    if (array.symbol->has(Attribute::Pointer) || standsForAssumedSize(array.symbol) ||
        (array.symbol->has(Attribute::Allocatable) && !amounts_.allocationOf(*array.symbol)))
      return false;
    if (array.symbol->has(Attribute::Allocatable) && tests_ == 0 &&
        checkTrip(action, part, nullptr, Amounts::Bindings()))
      return true;
    return llvm::any_of(loops_, [&](const Trips& trips) {
      const Symbol* index = trips.loop->operands.front()->symbol;
      return contains(part, [&](const Value& each) { return each.symbol == index; }) &&
             (checkTrip(action, part, trips.loop, {{index, trips.last}}, "last") ||
              checkTrip(action, part, trips.loop, {{index, trips.first}}, "first"));
    });
  }

  bool checkTrip(const Action& action, const Value& part, const Action* loop, const Amounts::Bindings& bindings,
                 llvm::StringRef trip = "") {
    const Symbol& array = *part.operands.front()->symbol;
    for (const auto [subscript, dimension] : llvm::zip_equal(part.operands.drop_front(), amounts_.shapeOf(array))) {
      const bool isRange = subscript->kind == ValueKind::Range;
      const bool isTried = loop
                               ? contains(*subscript, [&](const Value& each) { return bindings.contains(each.symbol); })
                               : isRange || !amounts_.mayVary(*subscript);
      if (!isTried || (!dimension.lower.known() && !dimension.upper.known()) || (isRange && subscript->operands[2]))
        continue;
      const auto bound = [&](const Value* value, const Amount& otherwise) {
        return value ? amounts_.of(*value, bindings) : otherwise;
      };
      const Amount first = bound(isRange ? subscript->operands[0] : subscript, dimension.lower);
      const Amount last = isRange ? bound(subscript->operands[1], dimension.upper) : first;
      if (first.equals(dimension.lower) ? !isRange || last.equals(dimension.upper)
                                        : !last.known() || (!isRange && last.equals(dimension.upper)))
        continue;
      // An empty section may have any bounds.
      const bool hasElements = (last - first).constant().value_or(-1) >= 0 ||
                               (first.equals(dimension.lower) && last.known() && !last.constant());
      if (!hasElements)
        continue;
      const int64_t past = (last - dimension.upper).constant().value_or(0);
      const int64_t before = (dimension.lower - first).constant().value_or(0);
      if (past <= 0 && before <= 0)
        continue;
      Diagnostic& finding =
          context_.report(gpu::outOfBounds, action, subscript->span,
                          context_.inQuotes(action, *subscript) + " goes " + llvm::Twine(past > 0 ? past : before) +
                              (past > 0 ? " past the upper" : " below the lower") + " bound of " + inQuotes(array) +
                              (loop ? " on the " + trip + " trip of the loop" : ""));
      const Action* allocation = amounts_.allocationOf(array);
      finding.note(allocation ? context_.file.locate(allocation->index) : array.location,
                   inQuotes(array) + " gets its bounds here");
      if (loop)
        finding.note(context_.file.locate(loop->index), "this loop leads the subscript there");
      finding.relatedIsPath = true;
      return true;
    }
    return false;
  }

  RuleContext& context_;
  Amounts amounts_;
  /// The loops around the statement, from the innermost test on.
  std::vector<Trips> loops_;
  unsigned tests_ = 0;
};

} // namespace

void checkLoopSubscripts(RuleContext& context, const Body& body) {
  const auto mayMatter = [](const Action* action) {
    return action->kind == Kind::Do || action->kind == Kind::Allocate;
  };
  if (body.scope->space == Space::Host && llvm::any_of(body.all, mayMatter) && !isOpaque(context.analysis, body) &&
      context.file.source->inactiveBranchesWithin(body.scope->begin, body.scope->end).empty())
    SubscriptCheck(context, body).walkBlock(body.actions);
}

} // namespace gpuls::fortran
