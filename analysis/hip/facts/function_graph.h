#pragma once

#include "analysis/gpu/divergence.h"
#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// A function's control flow: Clang's basic blocks, less the ways that known values rule out.
/// If errors leave Clang no graph, the entry leads nowhere.
class FunctionGraph : public gpu::DeviceCode {
public:
  /// An expression or statement whose operands have been evaluated, or a variable whose initialiser has.
  using Step = llvm::PointerUnion<const Stmt*, const VarDecl*>;

  FunctionGraph(Program& program, const Body& body);

  llvm::ArrayRef<Step> stepsAt(flow::Node node) const { return blocks_[node].steps; }
  /// What decides which way control leaves the node: a whole condition, or one operand of `&&` or `||`. May be null.
  const Expr* conditionAt(flow::Node node) const { return blocks_[node].condition; }
  /// The statement or operator that the condition belongs to.
  const Stmt* constructAt(flow::Node node) const { return blocks_[node].construct; }

  const flow::Graph& graph() const override { return graph_; }
  Test testAt(flow::Node node) const override;
  bool encloses(flow::Node test, flow::Node node) const override;

private:
  class Builder;
  struct Block {
    std::vector<Step> steps;
    const Expr* condition = nullptr;
    const Stmt* construct = nullptr;
    /// Where in the text the block starts. Null for an empty one.
    const Stmt* first = nullptr;
  };

  const Body& body_;
  flow::Graph graph_;
  std::vector<Block> blocks_{2};
};

} // namespace gpuls::hip
