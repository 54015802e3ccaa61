#include "analysis/hip/facts/assignments.h"

namespace gpuls::hip {
namespace {

/// These keep a search short in generated code.
constexpr unsigned maxWrites = 64;
constexpr unsigned maxCopies = 16;

const Body* bodyDeclaring(const VarDecl& variable, Program& program) {
  const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  const bool isPlain = variable.hasLocalStorage() && variable.getType()->isScalarType();
  return isPlain && owner && program.functions().contains(owner) ? &program.bodyOf(*owner) : nullptr;
}

bool writes(const Stmt* user, const DeclRefExpr& variable) {
  if (const auto* assignment = dyn_cast_or_null<BinaryOperator>(user))
    return assignment->isAssignmentOp() && assignment->getLHS()->IgnoreParens() == &variable;
  return isa_and_nonnull<UnaryOperator>(user) && cast<UnaryOperator>(user)->isIncrementDecrementOp();
}

/// Goes back from a place, and outwards, to the first statement that bears on a variable.
class WriteSearch {
public:
  WriteSearch(const VarDecl& variable, llvm::ArrayRef<const Expr*> writes, const Body& body)
      : variable_(variable), writes_(writes), body_(body) {
    for (const Stmt* node : writes)
      while (node && holders_.insert(node).second)
        node = body.parentOf(node);
  }

  const Expr* before(const Stmt& place, Trips trips) const {
    const Stmt* inner = &place;
    for (const Stmt* outer = body_.parentOf(inner); outer; inner = outer, outer = body_.parentOf(outer)) {
      if (isa<SwitchCase, LabelStmt>(outer) || isChangedByLoop(*outer, *inner, trips))
        return nullptr;
      if (const std::optional<const Expr*> value = amongEarlierParts(*outer, *inner))
        return *value;
      // What lies in a branch may not run on the first trip.
      if (!loopBodyOf(*outer) && conditionOf(*outer) && conditionOf(*outer) != inner)
        trips = Trips::Every;
    }
    return nullptr;
  }

private:
  bool isChangedByLoop(const Stmt& loop, const Stmt& part, Trips trips) const {
    const auto* counted = dyn_cast<ForStmt>(&loop);
    if (!loopBodyOf(loop) || (counted && &part == counted->getInit()))
      return false;
    if (trips == Trips::First)
      return counted && &part == counted->getInc() && holders_.contains(loopBodyOf(loop));
    return holders_.contains(loopBodyOf(loop)) || holders_.contains(conditionOf(loop)) ||
           (counted && holders_.contains(counted->getInc()));
  }

  /// Empty if none of them bears on the variable.
  std::optional<const Expr*> amongEarlierParts(const Stmt& outer, const Stmt& inner) const {
    const auto* counted = dyn_cast<ForStmt>(&outer);
    const Statements earlier(outer.child_begin(), llvm::find(outer.children(), &inner));
    for (const Stmt* part : llvm::reverse(earlier)) {
      if (!part || (counted && part == counted->getInc()))
        continue;
      if (holders_.contains(part))
        return isa<CompoundStmt>(outer) || (counted && part == counted->getInit()) ? valueWritten(*part) : nullptr;
      if (part == variable_.getInit() ||
          (isa<DeclStmt>(part) && llvm::is_contained(cast<DeclStmt>(part)->decls(), &variable_)))
        return variable_.getInit();
      if (isa<SwitchCase, LabelStmt>(part))
        return nullptr;
    }
    return std::nullopt;
  }

  const Expr* valueWritten(const Stmt& statement) const {
    const Expr* write = bare(dyn_cast<Expr>(&statement));
    if (!llvm::is_contained(writes_, write))
      return nullptr;
    const auto* assignment = dyn_cast<BinaryOperator>(write);
    return assignment && assignment->getOpcode() == BO_Assign ? assignment->getRHS() : write;
  }

  const VarDecl& variable_;
  llvm::ArrayRef<const Expr*> writes_;
  const Body& body_;
  /// The writes, and all that they lie in.
  llvm::DenseSet<const Stmt*> holders_;
};

} // namespace

std::optional<llvm::SmallVector<const Expr*, 4>> writesOf(const VarDecl& variable, Program& program) {
  const Body* body = bodyDeclaring(variable, program);
  if (!body)
    return std::nullopt;
  llvm::SmallVector<const Expr*, 4> found;
  for (const DeclRefExpr* change : program.values.changesOf(variable)) {
    const Stmt* user = body->parents.getParentIgnoreParens(change);
    if (change->refersToEnclosingVariableOrCapture() || !writes(user, *change) || found.size() == maxWrites)
      return std::nullopt;
    found.push_back(cast<Expr>(user));
  }
  return found;
}

const Expr* lastWrite(const VarDecl& variable, const Stmt& place, Trips trips, Program& program) {
  const auto all = writesOf(variable, program);
  if (!all || (isa<DeclRefExpr>(place) && cast<DeclRefExpr>(place).refersToEnclosingVariableOrCapture()))
    return nullptr;
  return WriteSearch(variable, *all, *bodyDeclaring(variable, program)).before(place, trips);
}

const Expr* valueOf(const Expr* expression, Program& program) {
  expression = program.values.resolve(expression);
  for (unsigned copies = 0; copies < maxCopies && variableOf(expression); ++copies) {
    const Expr* value = lastWrite(*variableOf(expression), *expression, Trips::First, program);
    if (!value)
      break;
    expression = program.values.resolve(value);
  }
  return expression;
}

} // namespace gpuls::hip
