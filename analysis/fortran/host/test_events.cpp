#include "analysis/fortran/flow/thread_values.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/statement_events.h"
#include "analysis/fortran/sema/intrinsics.h"

namespace gpuls::fortran {
namespace {

using host::noPlace;
using Kind = StatementKind;

/// The variable of `allocated(a)`, `associated(a)` or `present(a)`; else null.
const Value* testedBy(const Value& value) {
  const bool isTest =
      callsIntrinsic(value, "allocated") || callsIntrinsic(value, "associated") || callsIntrinsic(value, "present");
  return isTest && value.call->arguments.size() == 1 && value.call->arguments.front().actual->isVariable()
             ? value.call->arguments.front().actual
             : nullptr;
}

bool joinsTests(const Value& value) {
  return value.kind == ValueKind::Parentheses ||
         (value.kind == ValueKind::Operation &&
          (value.op == Operator::Not || value.op == Operator::And || value.op == Operator::Or));
}

/// Where the expression needs the data of the tested variable. Null if it does not.
const Value* useOf(const Value& test, const Value& expression) {
  const auto tested = pathOf(*testedBy(test));
  const Value* found = nullptr;
  walk(expression, [&](const Value& part) {
    // Another procedure may take it as an allocatable or an optional argument.
    if (found || testedBy(part) || callsIntrinsic(part, "associated") || part.kind == ValueKind::Unknown ||
        (part.call && !part.call->intrinsic))
      return false;
    if (part.isVariable() && llvm::ArrayRef<const Symbol*>(pathOf(part)).take_front(tested.size()).equals(tested))
      found = &part;
    return true;
  });
  return found;
}

/// Whether one of the construct's own statements allocates or assigns an array whose bounds name the variable.
bool setsArraySizedBy(const Action& construct, const Symbol& size, ProcedureBuilder& builder) {
  const auto namesSize = [&](const Value* value) {
    return value && contains(*value, [&](const Value& part) { return part.symbol == &size; });
  };
  return llvm::any_of(construct.children, [&](const Action* action) {
    if (action->kind == Kind::Allocate)
      return llvm::any_of(action->operands, namesSize);
    const Symbol* array =
        action->kind == Kind::Assignment && !action->operands.empty() ? action->operands[0]->lastSymbol() : nullptr;
    if (!array || array->rank <= 0)
      return false;
    const Action* allocation = array->has(Attribute::Allocatable) ? builder.amounts().allocationOf(*array) : nullptr;
    return namesSize(action->operands[0]) || (allocation && llvm::any_of(allocation->operands, namesSize)) ||
           llvm::any_of(array->bounds, [&](const Bounds& bounds) { return namesSize(bounds.upper); });
  });
}

} // namespace

bool StatementEvents::testsSize(const Action& construct) {
  return eitherWay(
      withoutParentheses(*construct.operands.front()), [&](const Value& size, Operator op, const Value& bound) {
        const bool asksForAny = (bound.integer() == 0 && (op == Operator::Greater || op == Operator::NotEqual)) ||
                                (bound.integer() == 1 && op == Operator::GreaterEqual);
        return asksForAny && size.isVariable() && size.symbol && setsArraySizedBy(construct, *size.symbol, builder_);
      });
}

void StatementEvents::assume(const Value& test, bool outcome, std::vector<host::Assumption>& assumptions) {
  using What = host::Assumption::Kind;
  if (const Value* tested = testedBy(test)) {
    const host::PlaceId place = builder_.regionOf(*tested).place;
    if (place != noPlace && (builder_.roleAt(place) != Role::Handle || test.name == "present"))
      assumptions.push_back({test.name == "present" ? What::IsPresent : What::HasMemory, place, outcome});
  } else if (joinsTests(test) && test.op != (outcome ? Operator::Or : Operator::And)) {
    for (const Value* operand : test.operands)
      assume(*operand, outcome != (test.op == Operator::Not), assumptions);
  }
}

void StatementEvents::noteTests(const Action& action, host::Step& step) {
  const bool branches = llvm::is_contained({Kind::If, Kind::IfThen, Kind::ElseIf, Kind::DoWhile}, action.kind) &&
                        !action.operands.empty();
  const Value* condition = branches ? action.operands.front() : nullptr;
  llvm::SmallVector<const Value*, 2> understood;
  if (condition) {
    step.testsSize = testsSize(action);
    assume(*condition, true, step.whenTrue);
    assume(*condition, false, step.whenFalse);
    walk(*condition, [&](const Value& part) {
      if (testedBy(part))
        understood.push_back(&part);
      return joinsTests(part);
    });
  }
  for (const Value* test : understood)
    if (const Value* used = useOf(*test, *condition)) {
      host::Region region = builder_.regionOf(*testedBy(*test));
      region.location = builder_.locate(*used);
      if (region.place != noPlace)
        builder_.add(host::Access{.kind = Use::Inquire, .region = region, .isBesideTest = true}, region.location);
    }
  // An answer that is kept or handed on may guard a use in a way that is not followed.
  if (builder_.hasOptionals())
    forEachCall(action, [&](const Value& call) {
      if (call.name == "present" && testedBy(call) && !llvm::is_contained(understood, &call))
        if (const host::PlaceId place = builder_.regionOf(*testedBy(call)).place; place != noPlace)
          builder_.place(place).isOptional = false;
    });
}

} // namespace gpuls::fortran
