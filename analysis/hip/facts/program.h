#pragma once

#include "analysis/hip/facts/values.h"
#include "analysis/hip/parse/tree.h"

#include <clang/AST/ParentMap.h>
#include <llvm/ADT/SetVector.h>

namespace gpuls::hip {

using FunctionSet = llvm::SetVector<const FunctionDecl*>;
using Statements = llvm::SmallVector<const Stmt*, 4>;

/// The body of a function that is no template.
struct Body {
  const FunctionDecl& function;
  /// In source order, less what is never evaluated and the bodies of lambdas.
  std::vector<const Stmt*> nodes;
  /// The definitions of the functions that it calls or names. Launched kernels are among them.
  FunctionSet callees;
  ParentMap parents;

  const Stmt* parentOf(const Stmt* node) const { return parents.getParent(node); }
  /// Whether `node` is `outer`, or lies in it.
  bool holds(const Stmt* outer, const Stmt* node) const {
    while (node && node != outer)
      node = parentOf(node);
    return node != nullptr;
  }

  template <typename Node>
  auto all() const {
    return llvm::map_range(llvm::make_filter_range(nodes, llvm::IsaPred<Node>), llvm::CastTo<Node>);
  }
};

/// The functions of a tree, and which reaches which.
class Program {
public:
  explicit Program(const Tree& tree);

  const Tree& tree;
  const ASTContext& ast;
  const Places places;
  Values values;

  /// Those that the user's files define, with lambdas and each instantiation of a template.
  const FunctionSet& functions() const { return functions_; }
  /// The same, and the templates themselves.
  const FunctionSet& definitions() const { return definitions_; }
  auto kernels() const {
    return llvm::make_filter_range(functions_, [](const FunctionDecl* function) { return isKernel(*function); });
  }
  /// Of the user's files, at file or namespace scope.
  llvm::ArrayRef<const VarDecl*> globals() const { return globals_.getArrayRef(); }

  const Body& bodyOf(const FunctionDecl& definition);
  /// The function and all that it may call, in libraries too. A launch is no call.
  const FunctionSet& reachedFrom(const FunctionDecl& definition);
  /// The user's kernels that reach it.
  std::vector<const FunctionDecl*> kernelsReaching(const FunctionDecl& definition);
  /// A host function, or a lambda that host functions call and no kernel does.
  bool runsOnHostOnly(const FunctionDecl& definition);

  /// The parts of a node that can be evaluated.
  Statements liveChildren(const Stmt& node);
  /// The statements that run, of a `switch` on a constant.
  std::optional<Statements> chosenCases(const SwitchStmt& selection);
  /// Null if the value skips the whole `switch`.
  const SwitchCase* chosenLabel(const SwitchStmt& selection, int64_t value);
  /// Control never goes on to the next statement.
  bool alwaysLeaves(const Stmt* statement);
  /// The branches and conditional operators around a node, innermost first. Loops count as entered.
  Statements branchesAround(const Stmt& node, const Body& body);

private:
  void collect(const Decl* declaration);
  void collectInside(const Stmt* node);
  void addNodes(const Stmt* node, Body& body);
  void addCallees(const Stmt& node, Body& body);
  bool neverReturns(const CallExpr& call);

  FunctionSet functions_;
  FunctionSet definitions_;
  llvm::SetVector<const VarDecl*> globals_;
  llvm::DenseSet<const Decl*> collected_;
  llvm::DenseMap<const FunctionDecl*, std::unique_ptr<Body>> bodies_;
  llvm::DenseMap<const FunctionDecl*, std::unique_ptr<FunctionSet>> reached_;
  llvm::DenseMap<const FunctionDecl*, bool> neverReturning_;
};

} // namespace gpuls::hip
