#include "analysis/hip/facts/guards.h"

#include "analysis/hip/facts/assignments.h"

namespace gpuls::hip {
namespace {

using Guards = llvm::SmallVector<Guard, 4>;

/// Bounds a search through variables, which may be cyclic.
constexpr unsigned maxDepth = 8;

/// What holds once control has gone through the statement, which may be an `assert` or a macro's `do … while (0)`.
void addExits(const Stmt* statement, Program& program, Guards& guards) {
  if (const auto* expression = dyn_cast_or_null<Expr>(statement))
    statement = expression->IgnoreParenCasts();
  if (isa_and_nonnull<IfStmt, ConditionalOperator>(statement)) {
    const auto [ifTrue, ifFalse] = sidesOf(*statement);
    const bool holds = program.alwaysLeaves(ifFalse);
    if (holds || program.alwaysLeaves(ifTrue)) {
      guards.push_back({statement, holds});
      addExits(holds ? ifTrue : ifFalse, program, guards);
    }
  } else if (isa_and_nonnull<CompoundStmt>(statement) ||
             (isa_and_nonnull<DoStmt>(statement) && !anyPartOf(statement, llvm::IsaPred<BreakStmt, ContinueStmt>))) {
    for (const Stmt* part : statement->children())
      addExits(part, program, guards);
  }
}

bool hangsOnIndex(const Expr* expression, Program& program, unsigned depth) {
  expression = valueOf(expression, program);
  if (const auto* operation = dyn_cast_or_null<BinaryOperator>(expression); operation && depth < maxDepth) {
    const bool left = hangsOnIndex(operation->getLHS(), program, depth + 1);
    const bool right = hangsOnIndex(operation->getRHS(), program, depth + 1);
    return operation->isLogicalOp() ? left && right : left || right;
  }
  if (const auto* unary = dyn_cast_or_null<UnaryOperator>(expression); unary && depth < maxDepth)
    return hangsOnIndex(unary->getSubExpr(), program, depth + 1);
  return threadAxis(expression) || blockIndexAxis(expression);
}

/// As `if (i >= n) return;` does, it sends away the threads that have no work.
bool checksBounds(const Stmt* branch, Program& program) { return hangsOnIndex(conditionOf(*branch), program, 0); }

void addConstantsWithinLimits(const Expr* test, bool holds, Program& program, std::vector<int64_t>& constants,
                              unsigned depth = 0) {
  test = valueOf(test, program);
  if (!test || depth > maxDepth)
    return;
  if (const auto* negation = dyn_cast<UnaryOperator>(test); negation && negation->getOpcode() == UO_LNot)
    addConstantsWithinLimits(negation->getSubExpr(), !holds, program, constants, depth + 1);
  const auto* operation = dyn_cast<BinaryOperator>(test);
  if (operation && operation->isLogicalOp()) {
    for (const Expr* operand : {operation->getLHS(), operation->getRHS()})
      addConstantsWithinLimits(operand, holds, program, constants, depth + 1);
  } else if (operation && operation->isRelationalOp()) {
    const bool leftIsLess = (operation->getOpcode() == BO_LT || operation->getOpcode() == BO_LE) == holds;
    const std::optional<int64_t> left = program.values.constant(operation->getLHS());
    const std::optional<int64_t> right = program.values.constant(operation->getRHS());
    if (leftIsLess ? left && !right : right && !left)
      constants.push_back(leftIsLess ? *left : *right);
  }
}

} // namespace

Guards guardsOf(const Stmt& node, const Body& body, Program& program) {
  Guards guards;
  const Stmt* inner = &node;
  for (const Stmt* outer = body.parentOf(inner); outer; inner = outer, outer = body.parentOf(outer)) {
    const auto [ifTrue, ifFalse] = sidesOf(*outer);
    if (inner == ifTrue || inner == ifFalse || (isa<ForStmt, WhileStmt>(outer) && inner == loopBodyOf(*outer)))
      guards.push_back({outer, inner != ifFalse});
    const auto* block = dyn_cast<CompoundStmt>(outer);
    if (!block)
      continue;
    // A label lets control in past what comes before it.
    for (const auto* statement = llvm::find(block->body(), inner);
         statement != block->body_begin() && !isa<LabelStmt, SwitchCase>(*statement);)
      addExits(*--statement, program, guards);
  }
  return guards;
}

bool someThreadRuns(const Stmt& node, const Body& body, Program& program) {
  if (!program.branchesAround(node, body).empty())
    return false;
  const auto mayStopAll = [&](const Stmt* earlier) {
    return isa<ReturnStmt, GotoStmt>(earlier) &&
           !llvm::all_of(program.branchesAround(*earlier, body),
                         [&](const Stmt* branch) { return checksBounds(branch, program); });
  };
  return std::none_of(body.nodes.begin(), llvm::find(body.nodes, &node), mayStopAll);
}

std::vector<int64_t> constantsTestedAgainstLimits(const Stmt& node, const Body& body, Program& program) {
  std::vector<int64_t> constants;
  for (const Guard& guard : guardsOf(node, body, program))
    if (!loopBodyOf(*guard.construct))
      addConstantsWithinLimits(conditionOf(*guard.construct), guard.holds, program, constants);
  return constants;
}

} // namespace gpuls::hip
