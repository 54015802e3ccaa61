#include "analysis/hip/facts/pointer_access.h"

#include "analysis/hip/facts/assignments.h"
#include "analysis/hip/facts/guards.h"
#include "analysis/hip/facts/object_access.h"

#include <map>
#include <set>

namespace gpuls::hip {
namespace {

bool isPointerOrArray(const Expr& expression) {
  return !expression.getType().isNull() &&
         (expression.getType()->isPointerType() || expression.getType()->isArrayType());
}

bool libraryAccesses(llvm::StringRef callee) {
  return callee.starts_with("atomic") || callee.contains("afeAtomic") || callee.starts_with("__ld") ||
         llvm::is_contained({"memcpy", "memset", "memmove"}, callee);
}

PointerAccess accessAt(const Expr& place, const Expr& pointer) {
  return {&place, QualType(pointer.IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType(), 0)};
}

class AccessSearch {
public:
  /// The variables that hold the pointer, or one made from it.
  using Copies = std::set<const ValueDecl*>;

  struct Outcome {
    PointerAccess access;
    bool returnsPointer = false;
  };

  AccessSearch(Program& program, Certainty certainty) : program_(program), certainty_(certainty) {}

  Outcome walk(const FunctionDecl& function, Copies copies) {
    // The empty entry ends a recursion.
    const auto [known, added] = outcomes_.try_emplace({&function, copies});
    if (!added)
      return known->second;
    const Body& body = program_.bodyOf(function);
    PointerAccess access;
    std::optional<bool> returnsPointer;
    for (const Stmt* node : body.nodes) {
      followCopies(*node, body, copies);
      if (const auto* exit = dyn_cast<ReturnStmt>(node))
        returnsPointer = returnsPointer.value_or(true) && comesFrom(exit->getRetValue(), copies);
      if (!access.place)
        access = findAt(*node, body, copies);
    }
    return known->second = {access, returnsPointer.value_or(false)};
  }

private:
  bool counts(const Stmt& node, const Body& body) {
    return certainty_ == Certainty::OnSomePath || someThreadRuns(node, body, program_);
  }

  bool comesFrom(const Expr* value, const Copies& copies) {
    while (value && !isa<DeclRefExpr, CallExpr>(value))
      value = derivedFrom(*value);
    if (const auto* call = dyn_cast_or_null<CallExpr>(value))
      return isPointerOrArray(*call) && walkCallee(*call, copies).returnsPointer;
    return value && copies.contains(cast<DeclRefExpr>(value)->getDecl());
  }

  void noteCaptures(const Stmt* node, const Copies& copies) {
    if (const auto* lambda = dyn_cast_or_null<LambdaExpr>(node))
      for (const auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
        if (capture.capturesVariable() && comesFrom(value, copies))
          captures_[lambda->getLambdaClass()].insert(capture.getCapturedVar());
  }

  void followCopies(const Stmt& node, const Body& body, Copies& copies) {
    if (const auto* declarations = dyn_cast<DeclStmt>(&node))
      for (const Decl* declaration : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->getType()->isPointerType() &&
                                                                   comesFrom(variable->getInit(), copies) &&
                                                                   writesOf(*variable, program_))
          copies.insert(variable);
    noteCaptures(&node, copies);
    const auto* assignment = dyn_cast<BinaryOperator>(&node);
    const VarDecl* target =
        assignment && assignment->getOpcode() == BO_Assign ? variableOf(assignment->getLHS()) : nullptr;
    if (target && !comesFrom(assignment->getRHS(), copies))
      copies.erase(target);
    else if (target && counts(node, body))
      copies.insert(target);
  }

  PointerAccess findAt(const Stmt& node, const Body& body, const Copies& copies) {
    if (const auto* call = dyn_cast<CallExpr>(&node)) {
      const PointerAccess access = findInCall(*call, copies);
      return access.place && counts(node, body) ? access : PointerAccess();
    }
    const Expr* pointer = dereferencedPointer(node);
    const Expr* access = comesFrom(pointer, copies) ? accessTo(cast<Expr>(node), body, program_) : nullptr;
    return access && counts(node, body) && counts(*access, body) ? accessAt(cast<Expr>(node), *pointer)
                                                                 : PointerAccess();
  }

  PointerAccess findInCall(const CallExpr& call, const Copies& copies) {
    if (!call.getDirectCallee() || !isFromLibrary(*call.getDirectCallee()))
      return walkCallee(call, copies).access;
    for (const Expr* argument : call.arguments()) {
      if (isPointerOrArray(*argument)) {
        if (libraryAccesses(libraryCallee(&call)) && comesFrom(argument, copies))
          return accessAt(call, *argument);
      } else if (const Expr* pointer = dereferencedPointer(*argument->IgnoreParenImpCasts());
                 argument->getType().isConstQualified() && comesFrom(pointer, copies)) {
        // `p[i]` bound to a reference: the library reads it, as `max` and the vector types' operators do.
        return accessAt(*argument, *pointer);
      }
    }
    return {};
  }

  /// A callee has the pointer as an argument, as a capture, or because it is no local.
  Outcome walkCallee(const CallExpr& call, const Copies& copies) {
    const FunctionDecl* callee = definitionCalled(call);
    if (!callee || isFromLibrary(*callee) || isKernel(*callee))
      return {};
    // A call comes before its arguments among a body's nodes.
    for (const Expr* argument : call.arguments())
      noteCaptures(bare(argument), copies);
    Copies inherited = isLambda(*callee) ? captures_[cast<CXXMethodDecl>(callee)->getParent()] : Copies();
    for (const ValueDecl* copy : copies)
      if (isa<VarDecl>(copy) && !cast<VarDecl>(copy)->hasLocalStorage())
        inherited.insert(copy);
    bool takesLambda = false;
    for (const auto [index, argument] : llvm::enumerate(call.arguments())) {
      const ParmVarDecl* parameter = parameterFor(*callee, call, index);
      if (parameter && isPointerOrArray(*argument) && comesFrom(argument, copies))
        inherited.insert(parameter);
      takesLambda |= captures_.contains(argument->getType()->getAsCXXRecordDecl());
    }
    return inherited.empty() && !takesLambda ? Outcome() : walk(*callee, std::move(inherited));
  }

  Program& program_;
  Certainty certainty_;
  std::map<std::pair<const FunctionDecl*, Copies>, Outcome> outcomes_;
  std::map<const CXXRecordDecl*, Copies> captures_;
};

/// The pointer through which an object is reached.
const Expr* pointerBehind(const Expr& object) {
  const Expr* part = object.IgnoreParens();
  for (const MemberExpr* member = nullptr; (member = dyn_cast<MemberExpr>(part)) && !member->isArrow();)
    part = member->getBase()->IgnoreParens();
  return dereferencedPointer(*part);
}

} // namespace

const Expr* derivedFrom(const Expr& pointer) {
  if (!isPointerOrArray(pointer))
    return nullptr;
  if (const auto* conversion = dyn_cast<CastExpr>(&pointer)) {
    // A pointer that is loaded from memory has nothing to do with where it was stored.
    const Expr* source = conversion->getSubExpr();
    const bool loads = conversion->getCastKind() == CK_LValueToRValue && !isa<DeclRefExpr>(source->IgnoreParens());
    return loads ? nullptr : source;
  }
  if (const Expr* inner = pointer.IgnoreParens(); inner != &pointer)
    return inner;
  if (const auto* full = dyn_cast<FullExpr>(&pointer))
    return full->getSubExpr();
  if (const auto* temporary = dyn_cast<MaterializeTemporaryExpr>(&pointer))
    return temporary->getSubExpr();
  if (const auto* list = dyn_cast<InitListExpr>(&pointer); list && pointer.getType()->isPointerType())
    return list->getNumInits() == 1 ? list->getInit(0) : nullptr;
  if (const auto* operation = dyn_cast<BinaryOperator>(&pointer); operation && operation->isAdditiveOp())
    return isPointerOrArray(*operation->getLHS()) ? operation->getLHS() : operation->getRHS();
  if (const auto* unary = dyn_cast<UnaryOperator>(&pointer)) {
    if (unary->isIncrementDecrementOp())
      return isa<DeclRefExpr>(unary->getSubExpr()->IgnoreParens()) ? unary->getSubExpr() : nullptr;
    if (unary->getOpcode() == UO_AddrOf)
      return pointerBehind(*unary->getSubExpr());
  }
  // A row of an array, or an array that is a member.
  return pointer.getType()->isArrayType() ? pointerBehind(pointer) : nullptr;
}

PointerAccess accessThrough(const VarDecl& pointer, const FunctionDecl& function, Program& program,
                            Certainty certainty) {
  return AccessSearch(program, certainty).walk(function, {&pointer}).access;
}

} // namespace gpuls::hip
