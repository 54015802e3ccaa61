#include "analysis/hip/emit/site_places.h"
#include "analysis/hip/repair/scene.h"

#include <set>

namespace gpuls::hip {
namespace {

constexpr llvm::StringLiteral barrier = "__syncthreads();";

/// The spot itself, or the kernel's call that leads to it.
const Stmt* seenFromKernel(Spot spot, Scene& scene) {
  if (spot.body == &scene.kernel)
    return spot.node;
  for (const CallExpr* call : scene.kernel.all<CallExpr>())
    if (const FunctionDecl* callee = definitionCalled(*call);
        callee && scene.program.reachedFrom(*callee).contains(&spot.body->function))
      return call;
  return nullptr;
}

void offerBarriers(const Stmt* first, const Stmt* second, const Body& body, Scene& scene) {
  const auto holderIn = [&](const CompoundStmt& block, const Stmt* node) {
    return llvm::find_if(block.body(), [&](const Stmt* statement) { return body.holds(statement, node); });
  };
  for (const Stmt* outer = first; outer; outer = body.parentOf(outer)) {
    const auto* block = dyn_cast<CompoundStmt>(outer);
    if (!block || !body.holds(block, second))
      continue;
    const auto* one = holderIn(*block, first);
    const auto* other = holderIn(*block, second);
    const SourceLocation later = (*std::max(one, other))->getBeginLoc();
    if (one != other)
      scene.offer(llvm::formatv("Add a barrier before line {0}", scene.program.places.lineOf(later)),
                  scene.insertLine(later, later, barrier));
    if (const Stmt* owner = body.parentOf(block); owner && loopBodyOf(*owner) == block)
      scene.offer("Add a barrier at the end of the loop",
                  scene.insertLine(block->getRBracLoc(), block->body_back()->getBeginLoc(), barrier));
  }
}

/// A statement that changes a variable by an amount.
struct Update {
  const Expr* target = nullptr;
  BinaryOperatorKind operation = BO_Add;
  /// Null for 1.
  const Expr* amount = nullptr;
};

Update updateIn(const Expr& statement, const Scene& scene) {
  if (const auto* step = dyn_cast<UnaryOperator>(&statement); step && step->isIncrementDecrementOp())
    return {step->getSubExpr(), step->isIncrementOp() ? BO_Add : BO_Sub};
  const auto* assignment = dyn_cast<BinaryOperator>(&statement);
  if (!assignment || !assignment->isAssignmentOp())
    return {};
  if (assignment->isCompoundAssignmentOp())
    return {assignment->getLHS(), arithmeticOf(*assignment), assignment->getRHS()};
  const auto* value = dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts());
  if (!value || scene.text(*value->getLHS()) != scene.text(*assignment->getLHS()))
    return {};
  return {assignment->getLHS(), value->getOpcode(), value->getRHS()};
}

llvm::StringRef atomicFor(BinaryOperatorKind operation) {
  switch (operation) {
  case BO_Add: return "atomicAdd";
  case BO_Sub: return "atomicSub";
  case BO_And: return "atomicAnd";
  case BO_Or: return "atomicOr";
  case BO_Xor: return "atomicXor";
  default: return "";
  }
}

/// As in `a[i] += b[i]`. Threads that meet there do the same work twice, which an atomic would only hide.
bool takesOwnElementsOnly(const Update& update, const Scene& scene) {
  const auto subscriptsIn = [&](const Expr* expression) {
    std::set<std::string> subscripts;
    anyPartOf(expression, [&](const Stmt& part) {
      if (const auto* element = dyn_cast<ArraySubscriptExpr>(&part))
        subscripts.insert(scene.text(*element->getIdx()));
      return false;
    });
    return subscripts;
  };
  const std::set<std::string> taken = subscriptsIn(update.amount);
  return !taken.empty() && taken == subscriptsIn(update.target);
}

void offerAtomic(const Stmt& statement, const Body& body, Scene& scene) {
  const Stmt* owner = body.parentOf(&statement);
  const auto* expression = dyn_cast<Expr>(&statement);
  if (!expression || !owner || conditionOf(*owner) == expression)
    return;
  const Update update = updateIn(*expression->IgnoreImplicit(), scene);
  llvm::StringRef function = update.target ? atomicFor(update.operation) : "";
  if (function.empty() || !update.target->getType()->isArithmeticType() || takesOwnElementsOnly(update, scene))
    return;
  const Expr& target = *update.target->IgnoreParens();
  // The sum would be rounded at another point.
  if (update.amount && target.getType()->isIntegerType() &&
      !update.amount->IgnoreImpCasts()->getType()->isIntegerType())
    return;
  const bool negates = update.operation == BO_Sub && target.getType()->isFloatingType();
  function = negates ? "atomicAdd" : function;
  const std::string amount = !update.amount ? "1"
                             : negates      ? scene.operandText(*update.amount)
                                            : scene.text(*update.amount);
  const auto* pointed = dyn_cast<UnaryOperator>(&target);
  const bool hasPointer = pointed && pointed->getOpcode() == UO_Deref;
  const std::string place = scene.text(hasPointer ? *pointed->getSubExpr() : target);
  if (!amount.empty() && !place.empty() && !(negates && amount.starts_with('-')))
    scene.offer(
        "Update it with '" + function + "'",
        scene.replace(statement.getSourceRange(), llvm::formatv("{0}({1}{2}, {3}{4})", function, hasPointer ? "" : "&",
                                                                place, negates ? "-" : "", amount)));
}

} // namespace

void repairRace(Scene& scene) {
  const auto [node, body] = scene.spot;
  if (!scene.other.node)
    return;
  if (const Stmt& statement = statementOf(*node, *body);
      &statement == &statementOf(*scene.other.node, *scene.other.body)) {
    if (scene.text(*node) == scene.text(*scene.other.node))
      offerAtomic(statement, *body, scene);
    if (node == scene.other.node)
      return;
  }
  if (!scene.query.isWithinBlock)
    return;
  if (body == scene.other.body)
    offerBarriers(node, scene.other.node, *body, scene);
  else
    offerBarriers(seenFromKernel(scene.spot, scene), seenFromKernel(scene.other, scene), scene.kernel, scene);
}

} // namespace gpuls::hip
