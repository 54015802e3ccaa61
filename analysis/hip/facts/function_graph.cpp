#include "analysis/hip/facts/function_graph.h"

#include <clang/Analysis/CFG.h>

namespace gpuls::hip {
namespace {

using Way = flow::Edge::Kind;

/// For `a` in `if (a && b)`, the `if`.
const Stmt* constructOf(const Stmt* terminator, const Body& body) {
  const auto isLogical = [](const Stmt* node) {
    return isa_and_nonnull<BinaryOperator>(node) && cast<BinaryOperator>(node)->isLogicalOp();
  };
  while (isLogical(terminator)) {
    const Stmt* outer = body.parents.getParentIgnoreParens(terminator);
    const Expr* condition = outer ? conditionOf(*outer) : nullptr;
    if (!isLogical(outer) && (!condition || condition->IgnoreParens() != terminator))
      break;
    terminator = outer;
  }
  return terminator;
}

/// `goto done`, where all that is left to do at `done` is to return.
bool jumpsToEnd(const Stmt* terminator, const Body& body) {
  const auto* jump = dyn_cast_or_null<GotoStmt>(terminator);
  const auto* block = dyn_cast<CompoundStmt>(body.function.getBody());
  const LabelStmt* label = jump ? jump->getLabel()->getStmt() : nullptr;
  return label && block && block->body_back() == label && isa<NullStmt, ReturnStmt>(label->getSubStmt());
}

} // namespace

class FunctionGraph::Builder {
public:
  Builder(FunctionGraph& result, Program& program, const CFG& cfg)
      : result_(result), program_(program), cfg_(cfg), live_(llvm::from_range, result.body_.nodes) {}

  void build() {
    while (result_.graph_.size() < cfg_.getNumBlockIDs() + 2)
      result_.graph_.add();
    result_.blocks_.resize(result_.graph_.size());
    result_.graph_.connect(flow::Graph::entry, nodeOf(cfg_.getEntry()));
    for (const CFGBlock* block : cfg_)
      if (block != &cfg_.getExit() && addSteps(*block))
        addWays(*block);
    // Any call may throw, so a handler can count on nothing.
    for (const CFGBlock* dispatch : cfg_.try_blocks())
      result_.graph_.connect(flow::Graph::entry, nodeOf(*dispatch));
  }

private:
  /// Clang numbers its blocks from the end of the text.
  flow::Node nodeOf(const CFGBlock& block) const {
    return &block == &cfg_.getExit() ? flow::Graph::exit : result_.graph_.size() - 1 - block.getBlockID();
  }

  /// False if control does not come out of the block.
  bool addSteps(const CFGBlock& source) {
    Block& block = result_.blocks_[nodeOf(source)];
    bool goesOn = true;
    for (const CFGElement& element : source) {
      const std::optional<CFGStmt> step = element.getAs<CFGStmt>();
      const Stmt* node = step ? step->getStmt() : nullptr;
      if (const auto* declaration = dyn_cast_or_null<DeclStmt>(node))
        for (const Decl* declared : llvm::make_filter_range(declaration->decls(), llvm::IsaPred<VarDecl>))
          block.steps.emplace_back(cast<VarDecl>(declared));
      if (!live_.contains(node))
        continue;
      block.steps.emplace_back(node);
      block.first = block.first ? block.first : node;
      goesOn = !isa<CallExpr, CXXThrowExpr>(node) || !program_.alwaysLeaves(node);
      if (!goesOn)
        break;
    }
    block.first = block.first ? block.first : source.getTerminatorStmt();
    return goesOn && !source.hasNoReturnElement();
  }

  void addWays(const CFGBlock& source) {
    const flow::Node node = nodeOf(source);
    Block& block = result_.blocks_[node];
    const Stmt* terminator = source.getTerminatorStmt();
    const auto returns = [](Step step) { return isa_and_nonnull<ReturnStmt>(dyn_cast<const Stmt*>(step)); };
    if (llvm::any_of(block.steps, returns) || jumpsToEnd(terminator, result_.body_))
      return result_.graph_.connect(node, flow::Graph::exit, Way::Return);
    if (terminator && conditionOf(*terminator)) {
      block.condition = isa<SwitchStmt>(terminator) ? conditionOf(*terminator) : source.getLastCondition();
      block.construct = constructOf(terminator, result_.body_);
    }
    llvm::SmallVector<flow::Edge, 2> ways;
    for (const auto [index, next] : llvm::enumerate(source.succs()))
      if (const Way way = index + 1 < source.succ_size() ? Way::True : Way::False;
          next.getReachableBlock() && mayTake(source, *next.getReachableBlock(), way))
        ways.push_back({node, nodeOf(*next.getReachableBlock()), way});
    for (const flow::Edge& way : ways)
      result_.graph_.connect(node, way.to, ways.size() > 1 ? way.kind : Way::Next);
  }

  bool mayTake(const CFGBlock& source, const CFGBlock& target, Way way) {
    const Expr* condition = result_.blocks_[nodeOf(source)].condition;
    if (!condition)
      return true;
    const Stmt& terminator = *source.getTerminatorStmt();
    const std::optional<int64_t> value =
        program_.values.isSkipped(terminator) ? 0 : program_.values.constant(condition);
    const auto* selection = dyn_cast<SwitchStmt>(&terminator);
    if (!value || !selection)
      return !value || (*value != 0) == (way == Way::True);
    // The last way out of a `switch` leads to its default, or past it.
    const auto* chosen = dyn_cast_or_null<CaseStmt>(program_.chosenLabel(*selection, *value));
    return chosen ? way == Way::True && target.getLabel() == chosen : way == Way::False;
  }

  FunctionGraph& result_;
  Program& program_;
  const CFG& cfg_;
  llvm::DenseSet<const Stmt*> live_;
};

FunctionGraph::FunctionGraph(Program& program, const Body& body) : body_(body) {
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  if (const auto cfg = CFG::buildCFG(&body.function, body.function.getBody(), &program.tree.ast(), options))
    Builder(*this, program, *cfg).build();
}

gpu::DeviceCode::Test FunctionGraph::testAt(flow::Node node) const {
  const Stmt* construct = blocks_[node].construct;
  return {construct, construct && loopBodyOf(*construct)};
}

bool FunctionGraph::encloses(flow::Node test, flow::Node node) const {
  return blocks_[test].construct && body_.holds(blocks_[test].construct, blocks_[node].first);
}

} // namespace gpuls::hip
