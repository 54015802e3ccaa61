#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

// Questions about single nodes. Each takes null, which a tree with errors may hold anywhere.
namespace gpuls::hip {

using namespace clang;

/// Without parentheses, casts, temporaries and copies.
const Expr* bare(const Expr* expression);
/// The variable that `bare` leaves.
const VarDecl* variableOf(const Expr* expression);

bool isFromLibrary(const Decl& declaration);
/// The name of the function called, if that is a built-in or declared in a system header.
llvm::StringRef libraryCallee(const Stmt* call);
/// The name of a class type, or of the class that it points to, if that is declared in a system header.
llvm::StringRef libraryClass(QualType type);
/// Not counting default arguments.
unsigned writtenArguments(const CallExpr& call);
/// The parameter that takes an argument; null for the object of an operator and for `...`.
const ParmVarDecl* parameterFor(const FunctionDecl& callee, const CallExpr& call, unsigned argument);
/// The definition of the function called, with the parameters that its body refers to.
const FunctionDecl* definitionCalled(const CallExpr& call);

/// The operator, with `+` for `+=` and so on.
BinaryOperatorKind arithmeticOf(const BinaryOperator& operation);

/// 0, 1 or 2 for `threadIdx.x`, `.y` or `.z`, in any of their spellings.
std::optional<unsigned> threadAxis(const Expr* expression);
/// The same for `blockIdx`, `blockDim` and `gridDim`.
std::optional<unsigned> blockIndexAxis(const Expr* expression);
std::optional<unsigned> blockSizeAxis(const Expr* expression);
std::optional<unsigned> gridSizeAxis(const Expr* expression);
/// `threadIdx` as a whole.
bool isThreadIdx(const Expr* expression);
bool isWarpSize(const Expr* expression);
/// The condition of a statement or operator that runs some of its parts only on a condition.
const Expr* conditionOf(const Stmt& construct);
/// The parts of an `if`, `?:`, `&&` or `||` that run if its condition holds, and if it does not.
std::pair<const Stmt*, const Stmt*> sidesOf(const Stmt& construct);
/// Null for what is no loop.
const Stmt* loopBodyOf(const Stmt& loop);
/// Whether the test holds for the node or for anything in it.
bool anyPartOf(const Stmt* node, llvm::function_ref<bool(const Stmt&)> test);

/// The compiler has made it from a template, at whose place it stands.
bool isInstantiation(const Decl& declaration);
bool isKernel(const FunctionDecl& function);
/// The linker knows it by its plain name.
bool hasCLinkage(const FunctionDecl& function);
bool isLambda(const FunctionDecl& function);
/// By its attributes, written or implied, as they are for lambdas and `constexpr` functions.
bool mayRunOnDevice(const FunctionDecl& function);
bool mayRunOnHost(const FunctionDecl& function);
bool isWrittenHostAndDevice(const FunctionDecl& function);

enum class Space : uint8_t { Host, Device, Constant, Shared, Managed, Texture };
/// As written. A local of device code is `Host` too.
Space spaceOf(const VarDecl& variable);
/// The first operand of `__launch_bounds__`.
const Expr* launchBoundOf(const FunctionDecl& kernel);

/// With template arguments, without scopes.
std::string displayName(const NamedDecl& declaration);
/// With template arguments and scopes.
std::string qualifiedName(const NamedDecl& declaration);
std::string typeName(QualType type, const ASTContext& ast);
/// Empty for a type of no constant size.
std::optional<uint64_t> sizeOf(QualType type, const ASTContext& ast);

} // namespace gpuls::hip
