#include "analysis/hip/ide/suitability.h"

#include "analysis/hip/facts/syntax.h"

#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Sema/Sema.h>

namespace gpuls::hip {

bool isThreadBuiltin(llvm::StringRef name) {
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "__syncthreads"}, name);
}

Side sideOf(const Sema& sema) {
  const FunctionDecl* function = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  if (function && isLambda(*function) && mayRunOnHost(*function) && mayRunOnDevice(*function)) {
    // A lambda of host code may be handed to a kernel.
    const FunctionDecl* outer = sema.getCurFunctionDecl();
    return outer && !mayRunOnHost(*outer) ? Side::Device : Side::Either;
  }
  if (!function || (mayRunOnHost(*function) && mayRunOnDevice(*function)))
    return Side::Either;
  return mayRunOnHost(*function) ? Side::Host : Side::Device;
}

bool isOfUse(const NamedDecl& declaration, Side side) {
  if (side == Side::Either)
    return true;
  if (const FunctionDecl* function = declaration.getAsFunction())
    return side == Side::Host ? mayRunOnHost(*function) || isKernel(*function)
                              : mayRunOnDevice(*function) && !isKernel(*function);
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || variable->isLocalVarDeclOrParm())
    return true;
  if (side == Side::Host)
    return spaceOf(*variable) != Space::Shared && !(isFromLibrary(*variable) && isThreadBuiltin(variable->getName()));
  return spaceOf(*variable) != Space::Host || variable->getType().isConstant(variable->getASTContext());
}

TypeMatch matchOf(const NamedDecl& declaration, QualType expected) {
  const ASTContext& ast = declaration.getASTContext();
  const auto* value = dyn_cast<ValueDecl>(&declaration);
  const FunctionDecl* function = declaration.getAsFunction();
  if (expected.isNull() || (!value && !function))
    return TypeMatch::None;
  QualType given = (function ? function->getReturnType() : value->getType()).getNonReferenceType();
  if (given->isArrayType())
    given = ast.getArrayDecayedType(given);
  expected = expected.getNonReferenceType();
  if (expected->isPointerType() && given->isPointerType()) {
    if (expected->isVoidPointerType())
      return TypeMatch::Loose;
    return ast.hasSameUnqualifiedType(given->getPointeeType(), expected->getPointeeType()) ? TypeMatch::Exact
                                                                                           : TypeMatch::None;
  }
  if (!expected->isBuiltinType())
    return ast.hasSameUnqualifiedType(given, expected) ? TypeMatch::Exact : TypeMatch::None;
  const bool isAlike = (expected->isIntegerType() && given->isIntegerType() && !given->isEnumeralType()) ||
                       (expected->isFloatingType() && given->isFloatingType());
  return isAlike ? TypeMatch::Loose : TypeMatch::None;
}

} // namespace gpuls::hip
