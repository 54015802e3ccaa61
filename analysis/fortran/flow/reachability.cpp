#include "analysis/fortran/flow/reachability.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;
using Actions = llvm::ArrayRef<const Action*>;

/// Far more than lie between a guard and its launch, and few enough for a body of any length.
constexpr size_t mostStatementsBack = 200;

bool startsBranch(const Action* action) {
  return llvm::is_contained({Kind::ElseIf, Kind::Else, Kind::Case}, action->kind);
}

bool leaves(const Action* action) {
  return llvm::is_contained({Kind::Return, Kind::Stop, Kind::Exit, Kind::Cycle, Kind::GoTo}, action->kind);
}

class Reachability {
public:
  Reachability(const Body& body, const Definitions& definitions) : body_(body), definitions_(definitions) {}

  bool isRuledOut(const Action& action) const {
    const Actions siblings = action.parent ? action.parent->children : body_.actions;
    const Actions before = siblings.take_front(
        llvm::partition_point(siblings, [&](const Action* other) { return other->index < action.index; }) -
        siblings.begin());
    for (const Action* earlier : llvm::reverse(before.take_back(mostStatementsBack))) {
      if (startsBranch(earlier))
        break;
      if (certainlyLeaves(*earlier))
        return true;
    }
    return action.parent && (skips(*action.parent, before) || isRuledOut(*action.parent));
  }

private:
  std::optional<int64_t> known(const Value* value, const Action& action) const {
    return integerOf(definitions_.evaluate({value, &action}));
  }

  /// One known operand can settle `.and.` and `.or.`.
  bool certainlyIs(bool truth, const Value& test, const Action& action) const {
    const Value& bare = withoutParentheses(test);
    const auto is = [&](const Value* operand) { return certainlyIs(truth, *operand, action); };
    if (bare.kind == ValueKind::Operation && bare.op == (truth ? Operator::Or : Operator::And))
      return llvm::any_of(bare.operands, is);
    return definitions_.evaluate({&bare, &action}) == Constant(truth);
  }

  bool testIs(bool truth, const Action& test) const {
    return !test.operands.empty() && certainlyIs(truth, *test.operands.front(), test);
  }

  bool certainlyLeaves(const Action& action) const {
    return (action.kind == Kind::If || action.kind == Kind::IfThen) &&
           llvm::any_of(action.children.take_until(startsBranch), leaves) && testIs(true, action);
  }

  /// Whether the construct passes over what follows those of its statements.
  bool skips(const Action& construct, Actions before) const {
    switch (construct.kind) {
    case Kind::If:
    case Kind::IfThen: return skipsBranch(construct, before);
    case Kind::DoWhile: return testIs(false, construct);
    case Kind::Do: return hasNoTrips(construct);
    case Kind::SelectCase: return skipsCase(construct, before);
    default: return false;
    }
  }

  bool skipsBranch(const Action& construct, Actions before) const {
    const Action* own = &construct;
    for (const Action* branch : llvm::make_filter_range(before, startsBranch))
      if (testIs(true, *std::exchange(own, branch)))
        return true;
    return testIs(false, *own);
  }

  bool hasNoTrips(const Action& loop) const {
    if (loop.operands.size() < 3)
      return false;
    const auto first = known(loop.operands[1], loop);
    const auto last = known(loop.operands[2], loop);
    const auto step = loop.operands.size() > 3 ? known(loop.operands[3], loop) : 1;
    return first && last && step && (*step > 0 ? *last < *first : *first < *last);
  }

  bool skipsCase(const Action& construct, Actions before) const {
    const auto selector = construct.operands.empty() ? std::nullopt : known(construct.operands.front(), construct);
    const auto own = llvm::find_if(llvm::reverse(before), startsBranch);
    if (!selector || own == before.rend())
      return false;
    const auto matches = [&](const Action* branch) {
      return startsBranch(branch) && llvm::any_of(branch->operands, [&](const Value* item) {
               if (item->kind != ValueKind::Range)
                 return known(item, *branch) == selector;
               return known(item->operands[0], *branch).value_or(*selector) <= *selector &&
                      *selector <= known(item->operands[1], *branch).value_or(*selector);
             });
    };
    return (*own)->operands.empty() ? llvm::any_of(construct.children, matches) : !matches(*own);
  }

  const Body& body_;
  const Definitions& definitions_;
};

} // namespace

bool isRuledOut(const Action& action, const Body& body, const Definitions& definitions) {
  return Reachability(body, definitions).isRuledOut(action);
}

} // namespace gpuls::fortran
