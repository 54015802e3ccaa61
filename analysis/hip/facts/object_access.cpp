#include "analysis/hip/facts/object_access.h"

#include "analysis/hip/facts/guards.h"

namespace gpuls::hip {
namespace {

bool isOfObject(const MemberExpr& member) {
  const auto* method = dyn_cast<CXXMethodDecl>(member.getMemberDecl());
  return method ? !method->isStatic() : isa<FieldDecl>(member.getMemberDecl());
}

/// Whether `outer` names a part of what `inner` names, or just the same.
bool selectsFrom(const Stmt& outer, const Expr& inner) {
  if (const auto* conversion = dyn_cast<ImplicitCastExpr>(&outer))
    return llvm::is_contained({CK_NoOp, CK_ArrayToPointerDecay, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                              conversion->getCastKind());
  if (const auto* member = dyn_cast<MemberExpr>(&outer); member && !member->isArrow())
    return isOfObject(*member);
  // A pointer here is an array that has decayed: a stored one would have been read first.
  return isa<ParenExpr, ExprWithCleanups>(outer) || dereferencedPointer(outer) == &inner;
}

const Expr& outermostPart(const Expr& object, const ParentMap& parents) {
  const Expr* inner = &object;
  for (const Stmt* outer = nullptr; (outer = parents.getParent(inner)) && selectsFrom(*outer, *inner);)
    inner = cast<Expr>(outer);
  return *inner;
}

class ReferenceSearch {
public:
  explicit ReferenceSearch(Program& program) : program_(program) {}

  const Expr* find(const Expr& object, const Body& body) {
    if (const Expr* access = directAccessTo(object, body.parents))
      return access;
    const Expr& part = outermostPart(object, body.parents);
    const Stmt* user = body.parentOf(&part);
    if (const auto* call = dyn_cast_or_null<CXXMemberCallExpr>(user); call && call->getCallee() == &part)
      return usesItsObject(definitionCalled(*call)) ? call : nullptr;
    if (!user || !part.isGLValue())
      return nullptr;
    if (const auto* choice = dyn_cast<ConditionalOperator>(user)) {
      // An access elsewhere may be under the test that chose the other side.
      const Expr* access = find(*choice, body);
      return access && (body.holds(access, choice) || someThreadRuns(*access, body, program_)) ? access : nullptr;
    }
    if (const auto* declarations = dyn_cast<DeclStmt>(user))
      return findThroughReference(*declarations, part, body);
    const auto* call = dyn_cast<CallExpr>(user);
    return call && usesArgument(*call, part) ? call : nullptr;
  }

private:
  const Expr* findThroughReference(const DeclStmt& declarations, const Expr& object, const Body& body) {
    for (const Decl* declaration : declarations.decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      if (!variable || variable->getInit() != &object || !seen_.insert(variable).second)
        continue;
      for (const DeclRefExpr* use : body.all<DeclRefExpr>())
        if (const Expr* access = use->getDecl() == variable ? find(*use, body) : nullptr)
          return access;
    }
    return nullptr;
  }

  bool usesArgument(const CallExpr& call, const Expr& argument) {
    // It copies its argument on either side of a branch.
    if (libraryCallee(&call) == "push_back")
      return true;
    const FunctionDecl* callee = definitionCalled(call);
    const size_t index = std::distance(call.arg_begin(), llvm::find(call.arguments(), &argument));
    if (!callee || index == call.getNumArgs())
      return false;
    const ParmVarDecl* parameter = parameterFor(*callee, call, index);
    if (!parameter)
      return index == 0 && usesItsObject(callee);
    return seen_.insert(parameter).second && isSureToUse(*callee, [&](const Stmt& node) {
             return isa<DeclRefExpr>(node) && cast<DeclRefExpr>(node).getDecl() == parameter;
           });
  }

  bool usesItsObject(const FunctionDecl* method) {
    return method && seen_.insert(method).second && isSureToUse(*method, llvm::IsaPred<CXXThisExpr>);
  }

  bool isSureToUse(const FunctionDecl& callee, llvm::function_ref<bool(const Stmt&)> namesObject) {
    if (isKernel(callee) || (isa<CXXMethodDecl>(callee) && cast<CXXMethodDecl>(callee).isVirtual()))
      return false;
    const Body& body = program_.bodyOf(callee);
    return llvm::any_of(body.all<Expr>(), [&](const Expr* use) {
      if (!namesObject(*use) || !someThreadRuns(*use, body, program_))
        return false;
      const Expr* access = find(*use, body);
      return access && someThreadRuns(*access, body, program_);
    });
  }

  Program& program_;
  /// The references, and the methods for their `this`, that have been followed.
  llvm::DenseSet<const Decl*> seen_;
};

} // namespace

const Expr* dereferencedPointer(const Stmt& node) {
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(&node))
    return subscript->getBase();
  if (const auto* unary = dyn_cast<UnaryOperator>(&node))
    return unary->getOpcode() == UO_Deref ? unary->getSubExpr() : nullptr;
  const auto* member = dyn_cast<MemberExpr>(&node);
  return member && member->isArrow() && isOfObject(*member) ? member->getBase() : nullptr;
}

const Expr* directAccessTo(const Expr& object, const ParentMap& parents) {
  const Expr* inner = &outermostPart(object, parents);
  const Stmt* outer = parents.getParent(inner);
  if (!outer || !inner->isGLValue())
    return nullptr;
  bool accesses = false;
  if (const auto* conversion = dyn_cast<CastExpr>(outer))
    accesses = conversion->getCastKind() == CK_LValueToRValue;
  else if (const auto* operation = dyn_cast<BinaryOperator>(outer))
    accesses = operation->isAssignmentOp() && operation->getLHS() == inner;
  else if (const auto* unary = dyn_cast<UnaryOperator>(outer))
    accesses = unary->isIncrementDecrementOp();
  else if (const auto* construct = dyn_cast<CXXConstructExpr>(outer))
    accesses = construct->getConstructor()->isCopyOrMoveConstructor();
  else if (const auto* call = dyn_cast<CXXOperatorCallExpr>(outer))
    accesses = call->isAssignmentOp() && call->getDirectCallee() &&
               (call->getDirectCallee()->isDefaulted() || isFromLibrary(*call->getDirectCallee()));
  return accesses ? cast<Expr>(outer) : nullptr;
}

const Expr* accessTo(const Expr& object, const Body& body, Program& program) {
  return ReferenceSearch(program).find(object, body);
}

} // namespace gpuls::hip
