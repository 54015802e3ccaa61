// The part of `Program` that tells which code can run.
#include "analysis/hip/facts/program.h"

namespace gpuls::hip {
namespace {

/// `case 1: case 2: f();` is one statement.
bool hasLabel(const Stmt* statement, const SwitchCase* label) {
  while (statement != label && isa_and_nonnull<SwitchCase>(statement))
    statement = cast<SwitchCase>(statement)->getSubStmt();
  return statement == label;
}

} // namespace

Statements Program::liveChildren(const Stmt& node) {
  Statements children;
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(node))
    return children;
  if (const auto* lambda = dyn_cast<LambdaExpr>(&node))
    llvm::append_range(children, lambda->capture_inits());
  else
    llvm::append_range(children, node.children());

  if (const auto* selection = dyn_cast<SwitchStmt>(&node)) {
    if (const std::optional<Statements> chosen = chosenCases(*selection)) {
      llvm::erase(children, selection->getBody());
      llvm::append_range(children, *chosen);
    }
  } else if (values.isSkipped(node)) {
    llvm::erase(children, loopBodyOf(node));
  } else if (const std::optional<int64_t> holds = values.constant(conditionOf(node))) {
    llvm::erase(children, *holds != 0 ? sidesOf(node).second : sidesOf(node).first);
  } else if (isa<CompoundStmt>(node)) {
    bool reachable = true;
    for (const Stmt*& statement : children) {
      if (reachable || isa<LabelStmt, SwitchCase>(statement))
        reachable = !alwaysLeaves(statement);
      else
        statement = nullptr;
    }
  }
  llvm::erase(children, nullptr);
  return children;
}

const SwitchCase* Program::chosenLabel(const SwitchStmt& selection, int64_t value) {
  const SwitchCase* otherwise = nullptr;
  for (const SwitchCase* label = selection.getSwitchCaseList(); label; label = label->getNextSwitchCase()) {
    const auto* option = dyn_cast<CaseStmt>(label);
    if (!option)
      otherwise = label;
    else if (values.constant(option->getLHS()) <= value &&
             value <= values.constant(option->getRHS() ? option->getRHS() : option->getLHS()))
      return label;
  }
  return otherwise;
}

std::optional<Statements> Program::chosenCases(const SwitchStmt& selection) {
  const std::optional<int64_t> value = values.constant(selection.getCond());
  const auto* block = dyn_cast_or_null<CompoundStmt>(selection.getBody());
  if (!value || !block)
    return std::nullopt;
  const SwitchCase* label = chosenLabel(selection, *value);
  Statements chosen;
  bool reachable = false;
  for (const Stmt* statement : block->body())
    if (reachable || isa<LabelStmt>(statement) || (label && hasLabel(statement, label))) {
      chosen.push_back(statement);
      reachable = !alwaysLeaves(statement);
    }
  // The label lies in an inner block.
  if (label && chosen.empty())
    return std::nullopt;
  return chosen;
}

bool Program::neverReturns(const CallExpr& call) {
  if (call.getDirectCallee() && call.getDirectCallee()->isNoReturn())
    return true;
  const FunctionDecl* callee = definitionCalled(call);
  if (!callee || isFromLibrary(*callee) || isKernel(*callee) ||
      (isa<CXXMethodDecl>(callee) && cast<CXXMethodDecl>(callee)->isVirtual()))
    return false;
  if (const auto [known, added] = neverReturning_.try_emplace(callee); !added)
    return known->second;
  const bool never =
      !anyPartOf(callee->getBody(), llvm::IsaPred<ReturnStmt, GotoStmt>) && alwaysLeaves(callee->getBody());
  return neverReturning_[callee] = never;
}

bool Program::alwaysLeaves(const Stmt* statement) {
  if (const auto* expression = dyn_cast_or_null<Expr>(statement))
    statement = expression->IgnoreParenCasts();
  if (!statement)
    return false;
  if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
    bool leaves = false;
    for (const Stmt* each : block->body())
      if (!leaves || isa<LabelStmt, SwitchCase>(each))
        leaves = alwaysLeaves(each);
    return leaves;
  }
  if (isa<IfStmt, ConditionalOperator>(statement)) {
    const std::optional<int64_t> holds = values.constant(conditionOf(*statement));
    const auto [ifTrue, ifFalse] = sidesOf(*statement);
    return (holds == 0 || alwaysLeaves(ifTrue)) && (holds == 1 || alwaysLeaves(ifFalse));
  }
  if (const auto* loop = dyn_cast<DoStmt>(statement))
    return alwaysLeaves(loop->getBody()) && !anyPartOf(loop, llvm::IsaPred<BreakStmt, ContinueStmt>);
  if (const auto* label = dyn_cast<SwitchCase>(statement))
    return alwaysLeaves(label->getSubStmt());
  if (const auto* attributed = dyn_cast<AttributedStmt>(statement))
    return alwaysLeaves(attributed->getSubStmt());
  if (const auto* call = dyn_cast<CallExpr>(statement))
    return neverReturns(*call);
  return isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, CXXThrowExpr>(statement);
}

Statements Program::branchesAround(const Stmt& node, const Body& body) {
  Statements branches;
  const Stmt* inner = &node;
  for (const Stmt* outer = body.parentOf(inner); outer; inner = outer, outer = body.parentOf(outer)) {
    const Expr* condition = conditionOf(*outer);
    if (condition && condition != inner && isa<IfStmt, SwitchStmt, Expr>(outer) &&
        (isa<SwitchStmt>(outer) || !values.constant(condition)))
      branches.push_back(outer);
  }
  return branches;
}

} // namespace gpuls::hip
