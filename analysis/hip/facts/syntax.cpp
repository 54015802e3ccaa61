#include "analysis/hip/facts/syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace gpuls::hip {
namespace {

const Expr* unwrapOnce(const Expr& expression) {
  if (const auto* construct = dyn_cast<CXXConstructExpr>(&expression))
    return construct->getConstructor()->isCopyOrMoveConstructor() ? construct->getArg(0) : nullptr;
  if (const auto* call = dyn_cast<CXXMemberCallExpr>(&expression)) {
    // HIP's built-in variables are objects that convert to numbers.
    const auto* conversion = dyn_cast_or_null<CXXConversionDecl>(call->getMethodDecl());
    return conversion && isFromLibrary(*conversion) ? call->getImplicitObjectArgument() : nullptr;
  }
  if (const auto* temporary = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return temporary->getSubExpr();
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(&expression))
    return opaque->getSourceExpr();
  if (const auto* list = dyn_cast<InitListExpr>(&expression))
    return list->getNumInits() == 1 && list->getType()->isScalarType() ? list->getInit(0) : nullptr;
  return nullptr;
}

bool isLibraryVariable(const Expr* expression, llvm::StringRef name) {
  const VarDecl* variable = variableOf(expression);
  return variable && variable->getName() == name && isFromLibrary(*variable);
}

std::optional<unsigned> axisNamed(llvm::StringRef name) {
  const size_t axis = llvm::StringRef("xyz").find(name);
  return name.size() == 1 && axis != llvm::StringRef::npos ? std::optional<unsigned>(axis) : std::nullopt;
}

/// Macros such as `hipThreadIdx_x` stand for a call, which differs between releases.
std::optional<unsigned> axisOf(const Expr* expression, llvm::StringRef variable, llvm::StringRef hipPrefix,
                               llvm::StringRef ocklFunction) {
  expression = bare(expression);
  if (const auto* pseudo = dyn_cast_or_null<PseudoObjectExpr>(expression))
    expression = bare(pseudo->getSyntacticForm());
  if (const auto* member = dyn_cast_or_null<MemberExpr>(expression))
    if (member->getMemberDecl()->getIdentifier() && isLibraryVariable(member->getBase(), variable))
      return axisNamed(member->getMemberDecl()->getName());
  if (const auto* property = dyn_cast_or_null<MSPropertyRefExpr>(expression))
    if (isLibraryVariable(property->getBaseExpr(), variable))
      return axisNamed(property->getPropertyDecl()->getName());
  llvm::StringRef callee = libraryCallee(expression);
  if (callee.consume_front(hipPrefix))
    return axisNamed(callee);
  if (callee == ocklFunction)
    if (const auto* axis = dyn_cast<IntegerLiteral>(bare(cast<CallExpr>(expression)->getArg(0))))
      return axis->getValue().getLimitedValue(2);
  return std::nullopt;
}

template <typename Attribute>
bool hasWritten(const Decl& declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(), [](const Attr* each) { return !each->isImplicit(); });
}

PrintingPolicy briefPolicy(const ASTContext& ast) {
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  return policy;
}

} // namespace

const Expr* bare(const Expr* expression) {
  while (expression) {
    expression = expression->IgnoreParenCasts();
    const Expr* inner = unwrapOnce(*expression);
    if (!inner)
      break;
    expression = inner;
  }
  return expression;
}

const VarDecl* variableOf(const Expr* expression) {
  const auto* reference = dyn_cast_or_null<DeclRefExpr>(bare(expression));
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

bool isFromLibrary(const Decl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  const SourceLocation location = declaration.getCanonicalDecl()->getLocation();
  return (function && function->getBuiltinID() != 0) ||
         (location.isValid() && declaration.getASTContext().getSourceManager().isInSystemHeader(location));
}

llvm::StringRef libraryCallee(const Stmt* call) {
  const FunctionDecl* callee = isa_and_nonnull<CallExpr>(call) ? cast<CallExpr>(call)->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && isFromLibrary(*callee) ? callee->getName() : "";
}

llvm::StringRef libraryClass(QualType type) {
  if (type.isNull())
    return "";
  const CXXRecordDecl* record = type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  return record && isFromLibrary(*record) ? record->getName() : "";
}

unsigned writtenArguments(const CallExpr& call) {
  return llvm::count_if(call.arguments(), [](const Expr* argument) { return !isa<CXXDefaultArgExpr>(argument); });
}

const ParmVarDecl* parameterFor(const FunctionDecl& callee, const CallExpr& call, unsigned argument) {
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (isa<CXXOperatorCallExpr>(call) && method && !method->isExplicitObjectMemberFunction() && argument-- == 0)
    return nullptr;
  return argument < callee.getNumParams() ? callee.getParamDecl(argument) : nullptr;
}

const FunctionDecl* definitionCalled(const CallExpr& call) {
  const FunctionDecl* definition = nullptr;
  return call.getDirectCallee() && call.getDirectCallee()->getBody(definition) ? definition : nullptr;
}

BinaryOperatorKind arithmeticOf(const BinaryOperator& operation) {
  return operation.isCompoundAssignmentOp() ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
                                            : operation.getOpcode();
}

std::optional<unsigned> threadAxis(const Expr* expression) {
  return axisOf(expression, "threadIdx", "__hip_get_thread_idx_", "__ockl_get_local_id");
}

std::optional<unsigned> blockIndexAxis(const Expr* expression) {
  return axisOf(expression, "blockIdx", "__hip_get_block_idx_", "__ockl_get_group_id");
}

std::optional<unsigned> blockSizeAxis(const Expr* expression) {
  return axisOf(expression, "blockDim", "__hip_get_block_dim_", "__ockl_get_local_size");
}

std::optional<unsigned> gridSizeAxis(const Expr* expression) {
  return axisOf(expression, "gridDim", "__hip_get_grid_dim_", "__ockl_get_num_groups");
}

bool isThreadIdx(const Expr* expression) { return isLibraryVariable(expression, "threadIdx"); }

bool isWarpSize(const Expr* expression) { return isLibraryVariable(expression, "warpSize"); }

const Expr* conditionOf(const Stmt& construct) {
  switch (construct.getStmtClass()) {
  case Stmt::IfStmtClass: return cast<IfStmt>(construct).getCond();
  case Stmt::WhileStmtClass: return cast<WhileStmt>(construct).getCond();
  case Stmt::DoStmtClass: return cast<DoStmt>(construct).getCond();
  case Stmt::ForStmtClass: return cast<ForStmt>(construct).getCond();
  case Stmt::CXXForRangeStmtClass: return cast<CXXForRangeStmt>(construct).getCond();
  case Stmt::SwitchStmtClass: return cast<SwitchStmt>(construct).getCond();
  case Stmt::ConditionalOperatorClass: return cast<ConditionalOperator>(construct).getCond();
  case Stmt::BinaryOperatorClass: {
    const auto& operation = cast<BinaryOperator>(construct);
    return operation.isLogicalOp() ? operation.getLHS() : nullptr;
  }
  default: return nullptr;
  }
}

std::pair<const Stmt*, const Stmt*> sidesOf(const Stmt& construct) {
  if (const auto* branch = dyn_cast<IfStmt>(&construct))
    return {branch->getThen(), branch->getElse()};
  if (const auto* choice = dyn_cast<ConditionalOperator>(&construct))
    return {choice->getTrueExpr(), choice->getFalseExpr()};
  const auto* logical = dyn_cast<BinaryOperator>(&construct);
  if (logical && logical->getOpcode() == BO_LAnd)
    return {logical->getRHS(), nullptr};
  return {nullptr, logical && logical->getOpcode() == BO_LOr ? logical->getRHS() : nullptr};
}

const Stmt* loopBodyOf(const Stmt& loop) {
  switch (loop.getStmtClass()) {
  case Stmt::WhileStmtClass: return cast<WhileStmt>(loop).getBody();
  case Stmt::DoStmtClass: return cast<DoStmt>(loop).getBody();
  case Stmt::ForStmtClass: return cast<ForStmt>(loop).getBody();
  case Stmt::CXXForRangeStmtClass: return cast<CXXForRangeStmt>(loop).getBody();
  default: return nullptr;
  }
}

bool anyPartOf(const Stmt* node, llvm::function_ref<bool(const Stmt&)> test) {
  return node &&
         (test(*node) || llvm::any_of(node->children(), [&](const Stmt* child) { return anyPartOf(child, test); }));
}

bool isInstantiation(const Decl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return function->isTemplateInstantiation();
  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration))
    return isTemplateInstantiation(record->getTemplateSpecializationKind());
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable && isTemplateInstantiation(variable->getTemplateSpecializationKind());
}

bool isKernel(const FunctionDecl& function) { return function.hasAttr<CUDAGlobalAttr>(); }

bool hasCLinkage(const FunctionDecl& function) {
  return function.getIdentifier() && function.isExternC() && !function.hasAttr<AsmLabelAttr>();
}

bool isLambda(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->getParent()->isLambda();
}

bool mayRunOnDevice(const FunctionDecl& function) { return isKernel(function) || function.hasAttr<CUDADeviceAttr>(); }

bool mayRunOnHost(const FunctionDecl& function) {
  return !mayRunOnDevice(function) || function.hasAttr<CUDAHostAttr>();
}

bool isWrittenHostAndDevice(const FunctionDecl& function) {
  return hasWritten<CUDAHostAttr>(function) && hasWritten<CUDADeviceAttr>(function);
}

Space spaceOf(const VarDecl& variable) {
  if (variable.getType()->isCUDADeviceBuiltinTextureType() || variable.getType()->isCUDADeviceBuiltinSurfaceType())
    return Space::Texture;
  if (variable.hasAttr<HIPManagedAttr>())
    return Space::Managed;
  if (variable.hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (hasWritten<CUDAConstantAttr>(variable))
    return Space::Constant;
  return hasWritten<CUDADeviceAttr>(variable) ? Space::Device : Space::Host;
}

const Expr* launchBoundOf(const FunctionDecl& kernel) {
  if (const auto* sizes = kernel.getAttr<AMDGPUFlatWorkGroupSizeAttr>())
    return sizes->getMax();
  const auto* bounds = kernel.getAttr<CUDALaunchBoundsAttr>();
  return bounds ? bounds->getMaxThreads() : nullptr;
}

std::string displayName(const NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, briefPolicy(declaration.getASTContext()), /*Qualified=*/false);
  return name;
}

std::string qualifiedName(const NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.getNameForDiagnostic(stream, declaration.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  return name;
}

std::string typeName(QualType type, const ASTContext& ast) { return type.getAsString(briefPolicy(ast)); }

std::optional<uint64_t> sizeOf(QualType type, const ASTContext& ast) {
  if (type.isNull() || type->containsErrors() || type->isDependentType() || type->isUndeducedType() ||
      type->isIncompleteType() || !type->isConstantSizeType())
    return std::nullopt;
  const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record && record->isInvalidDecl())
    return std::nullopt;
  return ast.getTypeSizeInChars(type).getQuantity();
}

} // namespace gpuls::hip
