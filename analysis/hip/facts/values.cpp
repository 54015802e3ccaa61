#include "analysis/hip/facts/values.h"

#include <clang/AST/ASTContext.h>

namespace gpuls::hip {
namespace {

/// `int a = a;` resolves to itself.
constexpr unsigned maxCopies = 16;

/// Wraps as the hardware does, where C++ leaves the result undefined.
std::optional<int64_t> apply(BinaryOperatorKind operation, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  switch (operation) {
  case BO_Add: return a + b;
  case BO_Sub: return a - b;
  case BO_Mul: return a * b;
  case BO_Div: return right > 0 ? std::optional(left / right) : std::nullopt;
  case BO_Rem: return right > 0 ? std::optional(left % right) : std::nullopt;
  case BO_Shl: return b < 64 ? std::optional<int64_t>(a << b) : std::nullopt;
  case BO_Shr: return b < 64 && left >= 0 ? std::optional<int64_t>(a >> b) : std::nullopt;
  case BO_And: return a & b;
  case BO_Or: return a | b;
  case BO_Xor: return a ^ b;
  case BO_LT: return left < right;
  case BO_GT: return left > right;
  case BO_LE: return left <= right;
  case BO_GE: return left >= right;
  case BO_EQ: return left == right;
  case BO_NE: return left != right;
  case BO_LAnd: return left != 0 && right != 0;
  case BO_LOr: return left != 0 || right != 0;
  default: return std::nullopt;
  }
}

/// What the first clause of a `for` gives to the variable.
const Expr* startOf(const VarDecl* variable, const Stmt* clause) {
  if (const auto* declarations = dyn_cast_or_null<DeclStmt>(clause))
    return llvm::is_contained(declarations->decls(), variable) ? variable->getInit() : nullptr;
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(clause);
  return variable && assignment && assignment->getOpcode() == BO_Assign && variableOf(assignment->getLHS()) == variable
             ? assignment->getRHS()
             : nullptr;
}

} // namespace

Values Values::assuming(Assumption assumption) {
  Values assumed(ast_, lanes_);
  assumed.assumption_ = std::move(assumption);
  assumed.certain_ = this;
  return assumed;
}

/// `mayChange` says whether what is around the node could assign to the object that the node names.
void Values::findChanges(const Stmt* node, bool mayChange) {
  if (!node)
    return;
  if (const auto* reference = dyn_cast<DeclRefExpr>(node); reference && mayChange)
    changes_[reference->getDecl()].push_back(reference);
  if (const auto* lambda = dyn_cast<LambdaExpr>(node)) {
    // What becomes of a plain capture shows in the body.
    for (const auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
      findChanges(value, lambda->isInitCapture(&capture));
    findChanges(lambda->getBody(), true);
    return;
  }
  const auto* conversion = dyn_cast<CastExpr>(node);
  const bool reads = conversion && (conversion->getCastKind() == CK_LValueToRValue ||
                                    conversion->getCastKind() == CK_ToVoid || conversion->getType().isConstQualified());
  const bool passesOn = isa<ParenExpr, MemberExpr, ConditionalOperator>(node) ||
                        (conversion && !reads && conversion->getCastKind() == CK_UncheckedDerivedToBase);
  const auto* member = dyn_cast<MemberExpr>(node);
  const bool callsMethod = member && isa<CXXMethodDecl>(member->getMemberDecl());
  for (const Stmt* child : node->children())
    findChanges(child, callsMethod || (passesOn ? mayChange : !reads));
}

llvm::SmallVector<const DeclRefExpr*, 2> Values::changesOf(const VarDecl& variable) {
  if (certain_)
    return certain_->changesOf(variable);
  const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (owner && searched_.insert(owner).second)
    findChanges(owner->getBody(), true);
  return changes_.lookup(&variable);
}

const Expr* Values::onlyValueOf(const VarDecl* variable) {
  if (!variable || isa<ParmVarDecl>(variable) || variable->isInvalidDecl() || variable->getType().isVolatileQualified())
    return nullptr;
  if (variable->getType().isConstQualified())
    return variable->getInit();
  const bool isLocal =
      variable->hasLocalStorage() && isa_and_nonnull<FunctionDecl>(variable->getParentFunctionOrMethod());
  return isLocal && changesOf(*variable).empty() ? variable->getInit() : nullptr;
}

const Expr* Values::resolve(const Expr* expression) {
  for (unsigned copies = 0; copies < maxCopies && !isWarpSize(expression); ++copies) {
    const Expr* value = onlyValueOf(variableOf(expression));
    if (!value)
      break;
    expression = value;
  }
  return bare(expression);
}

std::optional<int64_t> Values::constant(const Expr* expression) {
  if (!expression || expression->isInstantiationDependent() || expression->getType().isNull() ||
      !expression->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  // The empty entry ends a cycle.
  if (const auto [known, added] = constants_.try_emplace(expression); !added)
    return known->second;
  std::optional<int64_t> value;
  if (certain_)
    value = certain_->constant(expression);
  else if (Expr::EvalResult result; expression->EvaluateAsInt(result, ast_))
    value = result.Val.getInt().extOrTrunc(64).getZExtValue();
  if (!value)
    value = fold(*expression->IgnoreParens());
  const QualType type = expression->getType();
  if (value && type->isBooleanType())
    value = *value != 0;
  else if (const unsigned bits = ast_.getIntWidth(type); value && bits < 64)
    value = type->isSignedIntegerOrEnumerationType() ? llvm::SignExtend64(*value, bits)
                                                     : *value & llvm::maskTrailingOnes<uint64_t>(bits);
  return constants_[expression] = value;
}

std::optional<int64_t> Values::fold(const Expr& expression) {
  // From ROCm 7 on it is no constant expression.
  if (isWarpSize(&expression))
    return lanes_;
  if (const auto* conversion = dyn_cast<CastExpr>(&expression))
    return constant(conversion->getSubExpr());
  if (const std::optional<int64_t> assumed = assumption_ ? assumption_(expression, *this) : std::nullopt)
    return assumed;
  if (const auto* choice = dyn_cast<ConditionalOperator>(&expression)) {
    const std::optional<int64_t> holds = constant(choice->getCond());
    return holds ? constant(*holds != 0 ? choice->getTrueExpr() : choice->getFalseExpr()) : std::nullopt;
  }
  if (const auto* operation = dyn_cast<BinaryOperator>(&expression))
    return fold(*operation);
  if (const auto* operation = dyn_cast<UnaryOperator>(&expression))
    return fold(*operation);
  if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
    const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
    if (field && !member->isArrow() && libraryClass(member->getBase()->getType()) == "dim3")
      return extents(member->getBase()).at(field->getFieldIndex());
  }
  if (const Expr* inner = bare(&expression); inner != &expression && isa<InitListExpr, FullExpr>(expression))
    return constant(isa<FullExpr>(expression) ? cast<FullExpr>(expression).getSubExpr()
                                              : cast<InitListExpr>(expression).getInit(0));
  return isa<DeclRefExpr>(expression) ? constant(onlyValueOf(variableOf(&expression))) : std::nullopt;
}

std::optional<int64_t> Values::fold(const BinaryOperator& operation) {
  const std::optional<int64_t> left = constant(operation.getLHS());
  const std::optional<int64_t> right = constant(operation.getRHS());
  if (const int64_t decisive = operation.getOpcode() == BO_LOr ? 1 : 0;
      operation.isLogicalOp() && (left == decisive || right == decisive))
    return decisive;
  return left && right ? apply(arithmeticOf(operation), *left, *right) : std::nullopt;
}

std::optional<int64_t> Values::fold(const UnaryOperator& operation) {
  const std::optional<int64_t> operand = constant(operation.getSubExpr());
  if (operand && operation.getOpcode() == UO_LNot)
    return *operand == 0;
  if (operand && operation.getOpcode() == UO_Minus)
    return apply(BO_Sub, 0, *operand);
  if (operand && operation.getOpcode() == UO_Not)
    return apply(BO_Xor, -1, *operand);
  return std::nullopt;
}

std::array<std::optional<int64_t>, 3> Values::extents(const Expr* expression) {
  // A number that converts to a `dim3` is the argument of a constructor too.
  const auto* construct = dyn_cast_or_null<CXXConstructExpr>(resolve(expression));
  if (!construct || construct->getNumArgs() != 3 || libraryClass(construct->getType()) != "dim3")
    return {};
  return {constant(construct->getArg(0)), constant(construct->getArg(1)), constant(construct->getArg(2))};
}

bool Values::isSkipped(const Stmt& loop) {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  if (!counted)
    return isa<WhileStmt>(loop) && constant(conditionOf(loop)) == 0;
  const auto atStart = [&](const Expr& expression, Values&) {
    return constant(startOf(variableOf(&expression), counted->getInit()));
  };
  // `--n > 0` does not test the first value.
  const Expr* condition = counted->getCond();
  return condition && !condition->HasSideEffects(ast_) && assuming(atStart).constant(condition) == 0;
}

} // namespace gpuls::hip
