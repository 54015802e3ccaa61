#pragma once

#include "analysis/fortran/sema/file_analysis.h"
#include "analysis/gpu/divergence.h"

namespace gpuls::fortran {

/// ELSE IF, ELSE, CASE and the like.
bool startsBranch(const Action& action);

/// The control flow of a body: a node for each action, and a second one for each loop.
///
/// A loop's own node decides on its first trip, and the second on each further one. The cases of a SELECT and the
/// labels of a branch have `True` edges. A jump to what does not exist leads nowhere.
class BodyGraph : public gpu::DeviceCode {
public:
  BodyGraph(const ParsedFile& file, const Body& body);

  /// Null for the entry, the exit, and the node that spreads assigned GOTOs over all labels.
  const Action* actionAt(flow::Node node) const { return steps_[node].action; }
  /// It is the second node of a loop.
  bool repeatsAt(flow::Node node) const { return steps_[node].repeats; }
  /// As `actionAt`, but null where the action's operands are not evaluated: a counted loop reads them only once.
  const Action* evaluatedAt(flow::Node node) const;
  flow::Node nodeOf(const Action& action) const { return nodes_.at(&action); }

  void keepEdges(llvm::function_ref<bool(const flow::Edge&)> keeps);

  const flow::Graph& graph() const override { return graph_; }
  Test testAt(flow::Node node) const override;
  bool encloses(flow::Node test, flow::Node node) const override;
  /// The action itself, or for an ELSE IF its construct.
  const Action* constructAt(flow::Node node) const;

private:
  class Builder;
  struct Step {
    const Action* action = nullptr;
    bool repeats = false;
  };

  flow::Graph graph_;
  std::vector<Step> steps_{2};
  llvm::DenseMap<const Action*, flow::Node> nodes_;
};

} // namespace gpuls::fortran
