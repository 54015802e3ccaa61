#include "analysis/fortran/host/amounts.h"

#include "analysis/fortran/flow/summary.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

using host::Amount;
using Kind = StatementKind;

constexpr unsigned deepestValue = 32;

bool isSameShape(const Amounts::Shape& left, const Amounts::Shape& right) {
  return llvm::equal(left, right, [](const Amounts::Dimension& one, const Amounts::Dimension& other) {
    return one.extent().equals(other.extent());
  });
}

} // namespace

const Action* loopAround(const Action& action) {
  const Action* outer = action.parent;
  while (outer && !isDoLoop(outer->kind))
    outer = outer->parent;
  return outer;
}

uint32_t positionOf(const Symbol& dummy) {
  const Symbol* procedure = dummy.owner->symbol;
  const SymbolList dummies = procedure ? procedure->dummies : SymbolList();
  const auto* found = llvm::find(dummies, &dummy);
  return found == dummies.end() ? host::noPosition : found - dummies.begin();
}

Amounts::Amounts(const FileAnalysis& analysis, const Body& body) : analysis_(analysis), body_(body) {
  // Internal procedures come right after their host.
  for (const Body& each : llvm::ArrayRef(analysis.bodies).drop_front(&body - analysis.bodies.data())) {
    if (!each.scope->isWithin(*body.scope))
      break;
    for (const Action* action : each.all) {
      // An internal procedure may be called in a loop.
      const bool repeats = &each != &body || isDoLoop(action->kind) || loopAround(*action);
      hasJumps_ |=
          action->kind == Kind::GoTo || action->kind == Kind::ComputedGoTo || action->kind == Kind::ArithmeticIf;
      forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value* value) {
        if (variable.type.is(TypeCategory::Real) || variable.type.is(TypeCategory::Complex))
          return;
        Changes& changes = changes_[&variable];
        changes.value = ++changes.count == 1 ? value : nullptr;
        changes.inLoop |= repeats;
      });
      noteAllocations(*action);
    }
  }
}

void Amounts::noteAllocations(const Action& action) {
  const auto isAllocatable = [](const Value& value) {
    return value.kind == ValueKind::Object && value.symbol->has(Attribute::Allocatable);
  };
  if (action.kind == Kind::Allocate)
    for (const Value* object : action.operands)
      if (const Value& whole = object->kind == ValueKind::Part ? *object->operands.front() : *object;
          isAllocatable(whole)) {
        Changes& changes = changes_[whole.symbol];
        ++changes.allocations;
        changes.allocation = &action;
        changes.allocated = object;
      }
  if (action.kind == Kind::Assignment && action.operands.size() == 2 && isAllocatable(*action.operands[0]) &&
      action.operands[1]->rank != 0)
    changes_[action.operands[0]->symbol].assigned.push_back(action.operands[1]);
  forEachCall(action, [&](const Value& call) {
    const bool isUnresolved = call.call->resolution == Resolution::Unknown || callsIntrinsic(call, "move_alloc");
    for (const Argument& argument : call.call->arguments)
      if (isAllocatable(*argument.actual) &&
          (isUnresolved || (argument.dummy && argument.dummy->has(Attribute::Allocatable))))
        changes_[argument.actual->symbol].allocations += 2;
  });
}

Amount Amounts::inputFor(const void* key, size_t part, uint32_t position) {
  const auto [known, isNew] = numbers_.try_emplace({key, part}, inputs_.size());
  if (isNew)
    inputs_.push_back(position);
  return Amount::input(known->second);
}

void Amounts::noteChangesByCallees() {
  llvm::DenseMap<const Scope*, StatementIndex> lastCalls;
  for (const Action* action : body_.all)
    forEachCall(*action, [&](const Value& call) {
      if (const Symbol* callee = bodyCalled(*call.call); callee && callee->scope->unit->file == body_.scope->unit->file)
        lastCalls[callee->scope] = action->index;
    });
  lastChangesByCallees_.emplace();
  for (const Body& callee : lastCalls.empty() ? llvm::ArrayRef<Body>() : llvm::ArrayRef(analysis_.bodies))
    if (const auto called = lastCalls.find(callee.scope); called != lastCalls.end())
      for (const Action* action : callee.all)
        forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) {
          StatementIndex& last = (*lastChangesByCallees_)[&variable];
          last = std::max(last, called->second);
        });
}

bool Amounts::isChangedByCalleeAfterUse(const Symbol& variable) {
  if (!lastChangesByCallees_)
    noteChangesByCallees();
  const StatementIndex change = lastChangesByCallees_->lookup(&variable);
  bool isUsed = false;
  for (const Action* action : body_.all) {
    if (action->index >= change || isUsed)
      break;
    forEachValue(*action, [&](const Value& value) {
      isUsed |= contains(value, [&](const Value& part) { return part.symbol == &variable; });
    });
  }
  return isUsed;
}

Amount Amounts::ofVariable(const Symbol& variable) {
  if (variable.kind != SymbolKind::Variable || variable.doubtful ||
      variable.attributes.hasAny({Attribute::Pointer, Attribute::Target, Attribute::Volatile, Attribute::Equivalence}))
    return {};
  const Changes changes = changes_.lookup(&variable);
  const bool isOwn = &variable.owner->enclosingUnit() == body_.scope;
  if (!isOwn && isChangedByCalleeAfterUse(variable))
    return {};
  if (changes.count == 0)
    return inputFor(&variable, 0, isOwn && variable.isDummy ? positionOf(variable) : host::noPosition);
  if (changes.count > 1 || changes.inLoop || hasJumps_ || !isOwn || variable.isDummy || variable.initialised ||
      variable.owner->savesAll || variable.attributes.hasAny({Attribute::Save, Attribute::Common}))
    return {};
  if (const auto [known, isNew] = variables_.try_emplace(&variable); !isNew)
    return known->second;
  const Amount assigned = changes.value ? of(*changes.value) : Amount();
  return variables_[&variable] = assigned.known() ? assigned : inputFor(&variable, 0);
}

Amount Amounts::ofInquiry(const Value& call, const Bindings& bindings) {
  const Value* array = call.call->arguments.empty() ? nullptr : call.call->arguments.front().actual;
  if (array && callsIntrinsic(call, "int"))
    return of(*array, bindings);
  if (!array || array->kind != ValueKind::Object || !isInquiry(*call.call))
    return {};
  if (isOneOf(call.name, {"sizeof", "c_sizeof"})) {
    const std::optional<int64_t> bytes = elementBytes(*array->symbol);
    return bytes ? elementsOf(*array->symbol) * Amount::of(*bytes) : Amount();
  }
  if (!call.call->intrinsic || !isOneOf(call.name, {"size", "lbound", "ubound"}))
    return {};
  const Value* dimension = intrinsicArgument(*call.call, "dim");
  if (!dimension)
    return call.name == "size" ? elementsOf(*array->symbol) : Amount();
  const Shape shape = shapeOf(*array->symbol);
  const int64_t number = dimension->integer().value_or(0);
  if (number < 1 || number > std::ssize(shape))
    return {};
  const Dimension& chosen = shape[number - 1];
  return call.name == "size" ? chosen.extent() : call.name == "lbound" ? chosen.lower : chosen.upper;
}

Amount Amounts::of(const Value& value, const Bindings& bindings) {
  if (const std::optional<int64_t> constant = value.integer())
    return Amount::of(*constant);
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (!value.type.is(TypeCategory::Integer) || value.rank != 0 || depth_ > deepestValue)
    return {};
  switch (value.kind) {
  case ValueKind::Object: {
    const auto bound = bindings.find(value.symbol);
    return bound != bindings.end() ? bound->second : ofVariable(*value.symbol);
  }
  case ValueKind::Keyword:
  case ValueKind::Parentheses: return of(*value.operands.front(), bindings);
  case ValueKind::Call: return ofInquiry(value, bindings);
  case ValueKind::Operation: break;
  default: return {};
  }
  const Amount left = value.operands.size() == 2 ? of(*value.operands.front(), bindings) : Amount::of(0);
  const Amount right = of(*value.operands.back(), bindings);
  if (!left.known() || !right.known())
    return {};
  switch (value.op) {
  case Operator::Add: return left + right;
  case Operator::Subtract: return left - right;
  case Operator::Multiply: return left * right;
  case Operator::Divide:
    if (left.constant() && right.constant() > 0)
      return Amount::of(*left.constant() / *right.constant());
    return left.dividedBy(right.constant().value_or(0));
  default: return {};
  }
}

Amounts::Shape Amounts::allocatedShape(const Symbol& array, const Changes& changes) {
  Shape shape;
  if (changes.allocations != 1 || changes.allocated->kind != ValueKind::Part || array.isDummy ||
      &array.owner->enclosingUnit() != body_.scope)
    return Shape(array.rank);
  for (const Value* bounds : changes.allocated->operands.drop_front())
    if (bounds->kind != ValueKind::Range)
      shape.push_back({Amount::of(1), of(*bounds)});
    else if (bounds->operands[0] && bounds->operands[1])
      shape.push_back({of(*bounds->operands[0]), of(*bounds->operands[1])});
  if (std::ssize(shape) != array.rank)
    return Shape(array.rank);
  // Arrays that are assigned to each other are taken at their word meanwhile.
  shapes_[&array] = shape;
  const auto keepsShape = [&](const Value* source) {
    return source->kind == ValueKind::Object && isSameShape(shape, shapeOf(*source->symbol));
  };
  return llvm::all_of(changes.assigned, keepsShape) ? shape : Shape(array.rank);
}

Amounts::Shape Amounts::shapeOf(const Symbol& array) {
  if (array.rank <= 0)
    return {};
  if (const auto known = shapes_.find(&array); known != shapes_.end())
    return known->second;
  Shape shape(array.rank);
  shapes_[&array] = shape;
  if (array.kind != SymbolKind::Variable || array.doubtful || array.has(Attribute::Pointer))
    return shape;
  if (array.has(Attribute::Allocatable)) {
    shape = allocatedShape(array, changes_.lookup(&array));
    return shapes_[&array] = shape;
  }
  // The bounds of another procedure's array were worked out with that one's values.
  const bool isOwn = array.owner == body_.scope;
  const auto bound = [&](const Value& value) { return isOwn || value.integer() ? of(value) : Amount(); };
  for (const auto [number, bounds] : llvm::enumerate(array.bounds.take_front(array.rank))) {
    Dimension& dimension = shape[number];
    dimension.lower = bounds.lower ? bound(*bounds.lower) : Amount::of(1);
    if (array.shape == fortran::Shape::AssumedShape)
      dimension.upper = dimension.lower + inputFor(&array, number + 1) - Amount::of(1);
    else if (bounds.upper)
      dimension.upper = bound(*bounds.upper);
  }
  // Old code declares a dummy as `a(1)` where it means `a(*)`.
  if (array.isDummy && shape.back().extent().constant() == 1)
    shape.back().upper = {};
  return shapes_[&array] = shape;
}

Amount Amounts::elementsOf(const Symbol& array) {
  Amount count = array.rank == unknownRank ? Amount() : Amount::of(1);
  for (const Dimension& dimension : shapeOf(array))
    count = count * dimension.extent();
  return count;
}

bool Amounts::mayVary(const Value& value) const {
  return contains(value, [&](const Value& part) {
    if (part.kind != ValueKind::Object)
      return part.kind == ValueKind::Unknown || (part.call && !part.call->intrinsic);
    const auto found = changes_.find(part.symbol);
    return part.symbol->kind == SymbolKind::Associate ||
           (found != changes_.end() && (found->second.inLoop || (hasJumps_ && found->second.count > 0)));
  });
}

} // namespace gpuls::fortran
