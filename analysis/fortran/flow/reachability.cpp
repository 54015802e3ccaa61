#include "analysis/fortran/flow/reachability.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

class Outcomes {
public:
  Outcomes(const BodyGraph& code, const KnownValues& values) : code_(code), values_(values) {}

  bool rulesOut(const flow::Edge& edge) const {
    const Action* test = code_.actionAt(edge.from);
    if (!test || test->operands.empty() || !code_.graph().isBranch(edge.from))
      return false;
    const bool holds = edge.kind == flow::Edge::Kind::True;
    if (code_.repeatsAt(edge.from))
      return test->kind == Kind::DoWhile && test->operands.front()->constant == Constant(!holds);
    switch (test->kind) {
    case Kind::If:
    case Kind::IfThen:
    case Kind::ElseIf:
    case Kind::DoWhile: return certainlyIs(!holds, *test->operands.front(), *test);
    case Kind::Do: return hasTrips(*test) == !holds;
    case Kind::SelectCase: return skipsCase(*test, holds ? code_.actionAt(edge.to) : nullptr);
    default: return false;
    }
  }

private:
  std::optional<int64_t> known(const Value* value, const Action& action) const {
    return integerOf(values_.evaluate({value, &action}));
  }

  /// One known operand can settle `.and.` and `.or.`.
  bool certainlyIs(bool truth, const Value& test, const Action& action) const {
    const Value& bare = withoutParentheses(test);
    const auto is = [&](const Value* operand) { return certainlyIs(truth, *operand, action); };
    if (bare.kind == ValueKind::Operation && bare.op == (truth ? Operator::Or : Operator::And))
      return llvm::any_of(bare.operands, is);
    return values_.evaluate({&bare, &action}) == Constant(truth);
  }

  std::optional<bool> hasTrips(const Action& loop) const {
    if (loop.operands.size() < 3)
      return std::nullopt;
    const auto first = known(loop.operands[1], loop);
    const auto last = known(loop.operands[2], loop);
    const auto step = loop.operands.size() > 3 ? known(loop.operands[3], loop) : 1;
    if (!first || !last || !step)
      return std::nullopt;
    return *step > 0 ? *first <= *last : *last <= *first;
  }

  /// A null branch stands for the default.
  bool skipsCase(const Action& construct, const Action* branch) const {
    const auto selector = known(construct.operands.front(), construct);
    if (!selector)
      return false;
    const auto matches = [&](const Action* option) {
      return option->kind == Kind::Case && llvm::any_of(option->operands, [&](const Value* item) {
               if (item->kind != ValueKind::Range)
                 return known(item, *option) == selector;
               return known(item->operands[0], *option).value_or(*selector) <= *selector &&
                      *selector <= known(item->operands[1], *option).value_or(*selector);
             });
    };
    return branch ? !matches(branch) : llvm::any_of(construct.children, matches);
  }

  const BodyGraph& code_;
  const KnownValues& values_;
};

} // namespace

BodyGraph liveGraphOf(const ParsedFile& file, const Body& body, const KnownValues& values) {
  BodyGraph code(file, body);
  code.keepEdges([outcomes = Outcomes(code, values)](const flow::Edge& edge) { return !outcomes.rulesOut(edge); });
  return code;
}

bool isDeadAt(const Symbol& variable, flow::Node start, const BodyGraph& code, const KnownValues& values) {
  const auto isProcedure = [](const Scope* child) { return child->kind == ScopeKind::Procedure; };
  const Scope& owner = variable.owner->enclosingUnit();
  bool isRead =
      !values.isPrivate(variable) || variable.isDummy || variable.isResult || llvm::any_of(owner.children, isProcedure);
  const auto names = [&](const Value* value) {
    return contains(*value, [&](const Value& part) { return part.symbol == &variable; });
  };
  flow::search(code.graph(), start, [&](flow::Node node) {
    const Action* action = code.actionAt(node);
    if (!action)
      return true;
    const bool overwrites = (action->kind == Kind::Assignment || action->kind == Kind::Do) && !code.repeatsAt(node) &&
                            !action->operands.empty() && action->operands[0]->symbol == &variable;
    isRead |= &action->scope->enclosingUnit() != &owner || action->syntax->error ||
              llvm::any_of(action->operands.drop_front(overwrites ? 1 : 0), names) ||
              llvm::any_of(action->controls, names);
    return !overwrites && !isRead;
  });
  return !isRead;
}

} // namespace gpuls::fortran
