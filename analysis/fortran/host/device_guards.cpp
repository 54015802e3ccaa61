#include "analysis/fortran/host/device_guards.h"

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/thread_values.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/amounts.h"
#include "analysis/fortran/sema/jumps.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

bool isTest(const Action& action) {
  return llvm::is_contained({Kind::If, Kind::IfThen, Kind::ElseIf, Kind::SelectCase, Kind::DoWhile}, action.kind) &&
         !action.operands.empty();
}

bool isJump(const Action& action) {
  return llvm::is_contained({Kind::Return, Kind::Exit, Kind::Cycle, Kind::GoTo, Kind::ComputedGoTo, Kind::Stop},
                            action.kind);
}

/// `(blockIdx%x - 1) * blockDim%x + threadIdx%x` and the like: no number but that 1, and no other variable.
bool isThreadIndex(const Value& value) {
  const Value& bare = withoutParentheses(value);
  if (isOperation(bare, Operator::Subtract))
    return axisOf(*bare.operands.front(), "blockidx") && bare.operands.back()->integer() == 1;
  if (isOperation(bare, Operator::Add) || isOperation(bare, Operator::Multiply))
    return llvm::all_of(bare.operands, [](const Value* operand) { return isThreadIndex(*operand); });
  return axisOf(bare, "threadidx") || axisOf(bare, "blockdim");
}

/// Whether the comparison of the block's index holds in a grid of one block, where both that and the grid's size are 1.
std::optional<bool> holdsInOnlyBlock(Operator op, const Value& limit) {
  const std::optional<int64_t> number = axisOf(limit, "griddim") ? 1 : limit.integer();
  if (!number)
    return std::nullopt;
  if (*number == 1)
    return op == Operator::Equal || op == Operator::LessEqual || op == Operator::GreaterEqual;
  return op == Operator::NotEqual || (*number > 1 ? op == Operator::Less || op == Operator::LessEqual
                                                  : op == Operator::Greater || op == Operator::GreaterEqual);
}

/// A grid of one block may leave out code that the test decides on, as that under `blockIdx%x > 1`.
bool needsSeveralBlocks(const Action& test) {
  const Action& construct = test.kind == Kind::ElseIf && test.parent ? *test.parent : test;
  const bool leaves = !construct.children.empty() && isJump(*construct.children.front());
  const bool hasOtherWay =
      contains(*test.operands.front(), [](const Value& part) { return part.op == Operator::Not; }) ||
      llvm::any_of(construct.children,
                   [&](const Action* child) { return startsBranch(*child) || (!leaves && isJump(*child)); });
  const auto isGridSize = [](const Value& part) { return part.name == "griddim"; };
  return contains(*test.operands.front(), [&](const Value& part) {
    return eitherWay(part, [&](const Value& index, Operator op, const Value& limit) {
      return axisOf(index, "blockidx") && (limit.integer() || contains(limit, isGridSize)) &&
             (hasOtherWay || holdsInOnlyBlock(op, limit) != !leaves);
    });
  });
}

bool isSame(const Value* left, const Value* right) {
  return left && right ? left->kind == right->kind && left->op == right->op && left->symbol == right->symbol &&
                             left->constant == right->constant && llvm::equal(left->operands, right->operands, isSame)
                       : left == right;
}

/// `do j = 1, k - 1` has no trips when the caller starts with a `k` of 1.
bool mayBeEmpty(const Action& loop) {
  if (loop.kind != Kind::Do || loop.operands.size() < 3 || loop.operands[1]->integer() != 1 ||
      spaceOf(loop) == Space::Unknown)
    return false;
  const Value& last = withoutParentheses(*loop.operands[2]);
  return isOperation(last, Operator::Subtract) && !last.integer();
}

} // namespace

DeviceGuards::DeviceGuards(llvm::ArrayRef<const Action*> actions) : actions_(actions) {
  for (const Action* action : actions) {
    noteAssignment(*action);
    if (isTest(*action))
      hasOnlyUpperLimits_ &= isUpperLimit(*action);
    hasOnlyUpperLimits_ &= action->kind != Kind::Else;
  }
  findHolds();
}

DeviceGuards::Hold DeviceGuards::holdOf(const Action& construct) const {
  if (!isTest(construct))
    return mayBeEmpty(construct) ? Hold::Flag : Hold::Threads;
  const Value& test = *construct.operands.front();
  return isUniformTest(test)                                ? Hold::Flag
         : readsData(test) || needsSeveralBlocks(construct) ? Hold::Data
                                                            : Hold::Threads;
}

void DeviceGuards::findHolds() {
  // On the rest of each construct, by its tests and the jumps out of it so far. Null stands for all of the code.
  llvm::DenseMap<const Action*, Hold> onRest;
  const auto add = [&](const Action* construct, Hold hold) {
    if (hold != Hold::Threads)
      onRest[construct] = std::max(onRest.lookup(construct), hold);
  };
  for (const Action* action : actions_) {
    Hold hold = onRest.lookup(nullptr);
    for (const Action* outer = action->parent; outer; outer = outer->parent)
      hold = std::max(hold, onRest.lookup(outer));
    if (hold != Hold::Threads)
      holds_[action] = hold;
    if (action->kind == Kind::Exit || action->kind == Kind::Cycle)
      add(constructOfJump(*action), hold);
    else if (isJump(*action))
      add(nullptr, hold);
    else
      add(action->kind == Kind::ElseIf ? action->parent : action, holdOf(*action));
  }
}

void DeviceGuards::noteAssignment(const Action& action) {
  if (action.kind == Kind::DoConcurrent)
    for (const Value* control : action.controls)
      varying_.insert(control->symbol);
  if ((action.kind != Kind::Assignment && action.kind != Kind::Do) || action.operands.size() < 2 ||
      !action.operands[0]->isVariable())
    return;
  const Symbol& variable = variableOf(*action.operands[0]);
  const Value& value = *action.operands[1];
  if (action.kind == Kind::Do || differsBetweenThreads(value))
    varying_.insert(&variable);
  if (action.kind == Kind::Assignment && readsData(value))
    loaded_.insert(&variable);
  const bool startsAtOne = isThreadIndex(value) || (action.kind == Kind::Do && value.integer() == 1);
  const auto [index, isNew] = indices_.try_emplace(&variable, startsAtOne);
  index->second &= startsAtOne;
  for (const Action* loop = loopAround(action); loop && loop->index >= actions_.front()->index;
       loop = loopAround(*loop))
    if (spaceOf(*loop) != Space::Unknown)
      assignedInLoop_.insert({loop, action.operands[0]->lastSymbol()});
}

bool DeviceGuards::differsBetweenThreads(const Value& value) const {
  return contains(value, [&](const Value& part) {
    return part.kind == ValueKind::Object &&
           (varying_.contains(part.symbol) || isOneOf(part.name, {"threadidx", "blockidx"}));
  });
}

bool DeviceGuards::readsData(const Value& value) const {
  return contains(value, [&](const Value& part) {
    return part.kind == ValueKind::Object ? loaded_.contains(part.symbol)
                                          : part.kind == ValueKind::Part && part.isVariable();
  });
}

bool DeviceGuards::isUniformTest(const Value& test) const {
  const Value& bare = withoutParentheses(test);
  if (bare.kind == ValueKind::Operation &&
      (bare.op == Operator::And || bare.op == Operator::Or || bare.op == Operator::Not))
    return llvm::any_of(bare.operands, [&](const Value* operand) { return isUniformTest(*operand); });
  return !differsBetweenThreads(bare);
}

bool DeviceGuards::isUpperLimit(const Action& test) const {
  const bool leaves = !test.children.empty() && test.children.front()->kind == Kind::Return;
  bool limits = true;
  walk(*test.operands.front(), [&](const Value& part) {
    if (part.kind == ValueKind::Parentheses || part.op == Operator::And || part.op == Operator::Or)
      return true;
    const bool isBelow = part.op == Operator::Less || part.op == Operator::LessEqual;
    const bool isAbove = part.op == Operator::Greater || part.op == Operator::GreaterEqual;
    limits &= (leaves ? isAbove : isBelow) && indices_.lookup(part.operands.front()->symbol);
    return false;
  });
  return limits;
}

std::vector<const Value*> DeviceGuards::limits() const {
  std::vector<const Value*> found;
  const auto add = [&](const Value& limit) {
    if (limit.kind == ValueKind::Object && limit.isVariable() && !differsBetweenThreads(limit))
      found.push_back(&limit);
  };
  for (const Action* action : actions_) {
    if (action->kind == Kind::Do && action->operands.size() == 3 && action->operands[1]->integer() > 0)
      add(*action->operands[2]);
    if (!isTest(*action))
      continue;
    const bool leaves = !action->children.empty() && isJump(*action->children.front());
    walk(*action->operands.front(), [&](const Value& part) {
      eitherWay(part, [&](const Value& index, Operator op, const Value& limit) {
        const bool bounds = leaves ? op == Operator::Greater || op == Operator::GreaterEqual
                                   : op == Operator::Less || op == Operator::LessEqual;
        if (bounds && differsBetweenThreads(index))
          add(limit);
        return false;
      });
      return true;
    });
  }
  return found;
}

bool DeviceGuards::startsAtFirst(const Value& designator, const Action& action) const {
  return hasOnlyUpperLimits_ && designator.kind == ValueKind::Part && !mayBeSkipped(action) &&
         llvm::all_of(designator.operands.drop_front(), [&](const Value* subscript) {
           return subscript->kind == ValueKind::Object ? indices_.lookup(subscript->symbol) : isThreadIndex(*subscript);
         });
}

bool DeviceGuards::mayReadOwnWrite(const Value& designator, const Action& action) const {
  if (action.kind == Kind::Assignment && isSame(action.operands.front(), &designator) &&
      (!action.parent || isDoLoop(action.parent->kind)))
    return false;
  for (const Action* loop = loopAround(action); loop; loop = loopAround(*loop))
    if (assignedInLoop_.contains({loop, designator.lastSymbol()}))
      return true;
  return false;
}

} // namespace gpuls::fortran
