#include "analysis/fortran/directives/variation.h"

#include "analysis/fortran/flow/thread_values.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// A longer chain of assignments against the order of the text makes all that is assigned vary.
constexpr unsigned maxRounds = 8;

bool asksForThread(const Value& value) { return isOneOf(value.name, {"omp_get_thread_num", "omp_get_team_num"}); }

bool isUnpredictable(const Value& value) {
  if (const Call* call = value.call)
    return !call->intrinsic && call->resolution != Resolution::StatementFunction &&
           !(call->procedure && call->procedure->interface->attributes.hasAny({Attribute::Pure, Attribute::Elemental}));
  return value.kind == ValueKind::Unknown && value.op == Operator::None;
}

/// `n = n + 1`, which starts from the same value in each iteration however often it runs.
bool isCounting(const Value& target, const Value& source) {
  return source.op == Operator::Add && source.operands.size() == 2 && areAlike(source.operands[0], &target) &&
         source.operands[1]->integer();
}

} // namespace

void Variation::follow(llvm::ArrayRef<const Action*> actions, const Region& region) {
  for (unsigned round = 0; round < maxRounds; ++round) {
    bool changed = false;
    for (const Action* action : actions)
      changed |= follow(*action, region);
    if (!changed)
      return;
  }
  for (const Action* action : actions)
    forEachPerhapsDefined(*action, [&](const Symbol& variable, const Value*) { addSource(variable); });
}

void Variation::addUnknown(const Value& designator) {
  const Symbol& variable = variableOf(designator);
  const auto path = pathOf(designator);
  if (path.size() > 1 && path.front() == &variable) {
    partlyVarying_.insert(&variable);
    varyingComponents_.insert(path[1]);
  } else {
    varying_.insert(&variable);
  }
}

size_t Variation::size() const {
  return varying_.size() + identifying_.size() + partlyVarying_.size() + varyingComponents_.size();
}

bool Variation::follow(const Action& action, const Region& region) {
  const size_t before = size();
  const ValueList operands = action.operands;
  const bool assigns = (action.kind == Kind::Assignment && !action.detail) || action.kind == Kind::Do;
  const Symbol* target =
      assigns && operands.size() > 1 && operands[0]->isVariable() ? &variableOf(*operands[0]) : nullptr;
  forEachPerhapsDefined(action, [&](const Symbol& variable, const Value*) {
    if (&variable != target)
      varying_.insert(&variable);
  });
  if (target && action.kind == Kind::Do) {
    const bool hasStep = operands.size() > 3 && std::abs(operands[3]->integer().value_or(0)) != 1;
    if (mayVary(*operands[1]) && (hasStep || operands.size() < 3 || mayVary(*operands[2])))
      varying_.insert(target);
  } else if (target) {
    const auto varies = [&](const Guard& guard) { return mayVary(*guard.condition); };
    if (!varying_.contains(target) &&
        (mayVary(*operands[0]) || mayVary(*operands[1]) ||
         (!isCounting(*operands[0], *operands[1]) && llvm::any_of(guardsOf(action, region), varies))))
      addUnknown(*operands[0]);
    if (target->rank == 0 && identifies(*operands[1]))
      identifying_.insert(target);
  }
  return size() > before;
}

bool Variation::depends(const Value& value) const {
  bool found = false;
  walk(value, [&](const Value& part) {
    const auto path = part.kind == ValueKind::Component ? pathOf(part) : llvm::SmallVector<const Symbol*, 4>();
    if (path.size() == 2 && partlyVarying_.contains(path[0]) && !varying_.contains(path[0])) {
      found |= varyingComponents_.contains(path[1]) ||
               llvm::any_of(subscriptsOf(part), [&](const Value* subscript) { return depends(*subscript); });
      return false;
    }
    const Symbol* variable = part.kind == ValueKind::Object ? part.symbol : nullptr;
    found |= asksForThread(part) ||
             (variable && (varying_.contains(variable) || partlyVarying_.contains(variable) ||
                           (variable->kind == SymbolKind::Associate && variable->value && depends(*variable->value))));
    return !found;
  });
  return found;
}

bool Variation::mayVary(const Value& value) const { return depends(value) || contains(value, isUnpredictable); }

bool Variation::identifies(const Value& value) const {
  bool found = false;
  walk(value, [&](const Value& part) {
    found |= asksForThread(part) || (part.kind == ValueKind::Object && identifying_.contains(part.symbol));
    return part.kind != ValueKind::Part && !part.call;
  });
  return found;
}

bool Variation::singlesOut(const Guard& guard) const {
  const Value& condition = withoutParentheses(*guard.condition);
  if (guard.selects || condition.kind == ValueKind::Object)
    return identifies(condition);
  if (condition.op == Operator::Equal || condition.op == Operator::NotEqual)
    return (condition.op == Operator::Equal) == guard.holds && identifies(condition);
  // As `i < 2` does, or `me > 0` where it fails.
  const auto admitsOnlyFirst = [&](const Value& side, Operator op, const Value& bound) {
    const bool isUpperBound = guard.holds == (op == Operator::Less || op == Operator::LessEqual);
    const int64_t highest = op == Operator::Less || op == Operator::GreaterEqual ? 2 : 1;
    const bool isBare = withoutParentheses(side).kind == ValueKind::Object || asksForThread(side);
    return isUpperBound && isBare && (bound.integer() == highest || bound.integer() == highest - 1) && identifies(side);
  };
  if (isComparison(condition.op))
    return eitherWay(condition, admitsOnlyFirst);
  return condition.op >= Operator::Not && llvm::any_of(condition.operands, [&](const Value* operand) {
           return singlesOut({operand, guard.holds != (condition.op == Operator::Not)});
         });
}

} // namespace gpuls::fortran
