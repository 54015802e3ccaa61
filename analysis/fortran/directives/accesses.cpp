#include "analysis/fortran/directives/accesses.h"

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringSwitch.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// The operand that is the target, in a chain of one operation.
const Value* findAccumulator(const Value& value, const Value& target, llvm::StringRef operation) {
  const Value& bare = withoutParentheses(value);
  if (areAlike(&bare, &target))
    return &bare;
  const bool divides = operation == "*" && bare.op == Operator::Divide && !bare.type.is(TypeCategory::Integer);
  if (!divides && reductionOperator(bare) != operation)
    return nullptr;
  for (const Value* operand : divides || bare.op == Operator::Subtract ? bare.operands.take_front() : bare.operands)
    if (const Value* found = findAccumulator(*operand, target, operation))
      return found;
  return nullptr;
}

struct Accumulation {
  llvm::StringRef operation;
  /// The read that belongs to it.
  const Value* read = nullptr;
};

/// `if (x > s) s = x`
Accumulation asComparison(const Action& assignment) {
  const Action* test = assignment.parent;
  const size_t statements = !test ? 0 : test->kind == Kind::If ? 1 : test->kind == Kind::IfThen ? 2 : 0;
  if (statements == 0 || test->children.size() != statements || test->operands.empty())
    return {};
  const Value& condition = withoutParentheses(*test->operands.front());
  if (condition.op < Operator::Less || condition.op > Operator::GreaterEqual || condition.operands.size() != 2)
    return {};
  for (const size_t side : {0, 1})
    if (areAlike(condition.operands[side], assignment.operands[0]) &&
        areAlike(condition.operands[1 - side], assignment.operands[1]))
      return {(condition.op <= Operator::LessEqual) == (side == 0) ? "max" : "min", condition.operands[side]};
  return {};
}

Accumulation asAccumulation(const Action& assignment) {
  const Value& source = withoutParentheses(*assignment.operands[1]);
  const llvm::StringRef operation = reductionOperator(source);
  const Value* read = operation.empty() ? nullptr : findAccumulator(source, *assignment.operands[0], operation);
  return read ? Accumulation{operation, read} : asComparison(assignment);
}

class AccessFinder {
public:
  void add(const Action& action) {
    action_ = &action;
    const ValueList operands = action.operands;
    if (action.kind == Kind::Assignment && !action.detail && operands.size() == 2)
      return assignment();
    for (const auto [position, operand] : llvm::enumerate(operands)) {
      if (action.kind == Kind::Allocate || action.kind == Kind::Read || action.kind == Kind::Nullify ||
          (action.kind == Kind::PointerAssignment && position == 0))
        use(*definedBy(operand), Access::Kind::Write);
      else if (action.kind != Kind::Do || position > 0)
        use(operand->unwrapped(), onlyReads(action.kind) ? Access::Kind::Read : Access::Kind::Lent);
    }
    for (const Value* control : action.controls)
      use(control->unwrapped(), Access::Kind::Lent);
  }

  Accesses accesses;

private:
  static bool onlyReads(Kind kind) {
    return (kind >= Kind::If && kind <= Kind::Case) || kind == Kind::Write || kind == Kind::Print;
  }

  /// The parentheses after an allocated or remapped array hold bounds, not subscripts.
  const Value* definedBy(const Value* operand) const {
    return action_->kind != Kind::Read && operand->kind == ValueKind::Part ? operand->operands.front() : operand;
  }

  void assignment() {
    const Value& target = *action_->operands[0];
    const Value& source = *action_->operands[1];
    const Accumulation accumulation = target.isVariable() ? asAccumulation(*action_) : Accumulation();
    use(source, Access::Kind::Read);
    use(target, accumulation.read ? Access::Kind::Update : Access::Kind::Write);
    if (!target.isVariable())
      return;
    std::vector<Access>& own = accesses[target.root().symbol];
    own.back().stored = &source;
    own.back().operation = accumulation.operation;
    const auto read =
        llvm::find_if(llvm::reverse(own), [&](const Access& access) { return access.designator == accumulation.read; });
    if (accumulation.read && read != own.rend())
      own.erase(std::next(read).base());
  }

  static Access::Kind kindOf(const Call& call, const Argument& argument) {
    if (call.intrinsic)
      return call.intrinsic->result == Intrinsic::Result::Subroutine ? Access::Kind::Lent : Access::Kind::Read;
    if (argument.dummy && argument.dummy->has(Attribute::IntentOut))
      return Access::Kind::Write;
    const bool isInput = argument.dummy && argument.dummy->attributes.hasAny({Attribute::IntentIn, Attribute::Value});
    return isInput || call.resolution == Resolution::StatementFunction ? Access::Kind::Read : Access::Kind::Lent;
  }

  void use(const Value& value, Access::Kind kind) {
    if (value.isDesignator()) {
      for (const Value* subscript : subscriptsOf(value))
        use(*subscript, Access::Kind::Read);
      if (value.isVariable())
        accesses[value.root().symbol].push_back({kind, action_, &value});
    } else if (value.call && !isInquiry(*value.call)) {
      const Value* mold = callsIntrinsic(value, "transfer") ? intrinsicArgument(*value.call, "mold") : nullptr;
      for (const bool outputs : {false, true})
        for (const Argument& argument : value.call->arguments)
          if (const Access::Kind own = kindOf(*value.call, argument);
              (own == Access::Kind::Write) == outputs && argument.actual != mold)
            use(*argument.actual, own);
    } else if (value.call && isOneOf(value.name, {"loc", "c_loc", "c_devloc"})) {
      for (const Argument& argument : value.call->arguments)
        use(*argument.actual, Access::Kind::Lent);
    } else if (!value.call) {
      const bool mayBeCall = value.kind == ValueKind::Unknown && value.op == Operator::None;
      for (const Value* operand : value.operands)
        if (operand)
          use(*operand, mayBeCall || value.kind == ValueKind::ImpliedDo ? Access::Kind::Lent : Access::Kind::Read);
    }
  }

  const Action* action_ = nullptr;
};

bool mayJump(const Action& action) {
  return (action.kind >= Kind::GoTo && action.kind <= Kind::Return) ||
         (!isDoLoop(action.kind) && llvm::any_of(action.children, [](const Action* child) { return mayJump(*child); }));
}

} // namespace

llvm::StringRef reductionOperator(const Value& value) {
  if (value.call && value.call->intrinsic)
    return llvm::StringSwitch<llvm::StringRef>(value.call->intrinsic->name)
        .Cases({"max", "max0", "amax1", "dmax1"}, "max")
        .Cases({"min", "min0", "amin1", "dmin1"}, "min")
        .Cases({"iand", "ior", "ieor"}, value.call->intrinsic->name)
        .Default("");
  switch (value.call || value.operands.size() != 2 ? Operator::None : value.op) {
  case Operator::Add:
  case Operator::Subtract: return "+";
  case Operator::Multiply: return "*";
  case Operator::And: return ".and.";
  case Operator::Or: return ".or.";
  case Operator::Equivalent: return ".eqv.";
  case Operator::NotEquivalent: return ".neqv.";
  default: return "";
  }
}

Accesses accessesIn(llvm::ArrayRef<const Action*> actions) {
  AccessFinder finder;
  for (const Action* action : actions)
    finder.add(*action);
  return std::move(finder.accesses);
}

llvm::SmallVector<Guard, 4> guardsOf(const Action& action, const Region& region) {
  llvm::SmallVector<Guard, 4> guards;
  for (const Action* inner = &action; inner && region.encloses(inner->index); inner = inner->parent) {
    const Action* outer = inner->parent;
    const bool isInside = outer && region.encloses(outer->index);
    const bool tests =
        isInside && !outer->operands.empty() &&
        llvm::is_contained({Kind::If, Kind::IfThen, Kind::DoWhile, Kind::Where, Kind::SelectCase}, outer->kind);
    llvm::SmallVector<Guard, 2> branches;
    llvm::SmallVector<Guard, 2> jumps;
    if (tests)
      branches.push_back({outer->operands.front(), true, outer->kind == Kind::SelectCase});
    for (const Action* earlier : outer ? outer->children : region.body->actions) {
      if (earlier == inner)
        break;
      if (startsBranch(*earlier) && tests) {
        jumps.clear();
        branches.back().holds = branches.back().selects;
        if (earlier->kind == Kind::ElseIf && !earlier->operands.empty())
          branches.push_back({earlier->operands.front()});
      } else if (region.encloses(earlier->index) && !earlier->children.empty() && !earlier->operands.empty() &&
                 mayJump(*earlier)) {
        jumps.push_back({earlier->operands.front(), false, earlier->kind == Kind::SelectCase});
      }
    }
    guards.append(branches);
    guards.append(jumps);
  }
  return guards;
}

const Action* loopOver(const Symbol& index, const Action& inner) {
  for (const Action* outer = inner.parent; outer; outer = outer->parent)
    if (outer->kind == Kind::Do && outer->operands.size() > 2 && outer->operands.front()->symbol == &index)
      return outer;
  return nullptr;
}

bool callsProcedure(const Action& action) {
  bool calls = false;
  forEachCall(action, [&](const Value& call) { calls |= !call.call->intrinsic; });
  return calls;
}

bool areAlike(const Value* left, const Value* right) {
  if (!left || !right)
    return left == right;
  return left->kind == right->kind && left->op == right->op && left->name == right->name &&
         left->symbol == right->symbol && left->constant == right->constant &&
         llvm::equal(left->operands, right->operands, areAlike);
}

llvm::SmallVector<const Value*, 4> subscriptsOf(const Value& designator) {
  llvm::SmallVector<const Value*, 4> subscripts;
  for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
    subscripts.insert(subscripts.begin(), part->operands.begin() + 1, part->operands.end());
  return subscripts;
}

} // namespace gpuls::fortran
