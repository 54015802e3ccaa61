#pragma once

#include "analysis/hip/facts/syntax.h"

#include <llvm/ADT/DenseSet.h>

#include <array>
#include <functional>

namespace gpuls::hip {

/// What is known of values wherever they are used: constant expressions, and locals that are never changed.
class Values {
public:
  Values(const ASTContext& ast, unsigned lanes) : ast_(ast), lanes_(lanes) {}

  /// Gives the value of an expression that is no constant, or none. It may ask `assumed` for the values of others.
  using Assumption = std::function<std::optional<int64_t>(const Expr& expression, Values& assumed)>;
  /// What is known if the assumption holds.
  Values assuming(Assumption assumption);

  /// The uses of a local or parameter that may change it.
  llvm::SmallVector<const DeclRefExpr*, 2> changesOf(const VarDecl& variable);
  /// The initialiser of a variable that keeps its first value, or null.
  const Expr* onlyValueOf(const VarDecl* variable);
  /// `bare`, and on through variables that keep their first value.
  const Expr* resolve(const Expr* expression);

  std::optional<int64_t> constant(const Expr* expression);
  /// Of a `dim3`.
  std::array<std::optional<int64_t>, 3> extents(const Expr* expression);
  /// For a `for` or `while` loop whose condition fails at once.
  bool isSkipped(const Stmt& loop);

private:
  std::optional<int64_t> fold(const Expr& expression);
  std::optional<int64_t> fold(const BinaryOperator& operation);
  std::optional<int64_t> fold(const UnaryOperator& operation);
  void findChanges(const Stmt* node, bool mayChange);

  const ASTContext& ast_;
  unsigned lanes_;
  Assumption assumption_;
  /// What is known without the assumption, if there is one.
  Values* certain_ = nullptr;
  llvm::DenseMap<const Expr*, std::optional<int64_t>> constants_;
  llvm::DenseSet<const DeclContext*> searched_;
  llvm::DenseMap<const Decl*, llvm::SmallVector<const DeclRefExpr*, 2>> changes_;
};

} // namespace gpuls::hip
