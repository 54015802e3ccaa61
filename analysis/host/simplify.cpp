#include "analysis/host/simplify.h"

#include <llvm/ADT/Sequence.h>

#include <numeric>

namespace gpuls::host {
namespace {

using flow::Edge;
using flow::Node;

constexpr Node firstStep = 2;

class Bypasses {
public:
  explicit Bypasses(const Procedure& procedure) : graph_(procedure.graph), targets_(graph_.size()), busyBefore_{0} {
    std::iota(targets_.begin(), targets_.end(), 0);
    for (const auto [node, step] : llvm::enumerate(procedure.steps)) {
      // A test ahead of such a loop needs a node outside it for its two ways to meet.
      const bool isIdle = !step.hasFixedTrips && step.events.empty() && step.whenTrue.empty() &&
                          step.whenFalse.empty() && !graph_.successors(node).empty();
      busyBefore_.push_back(busyBefore_.back() + (isIdle ? 0 : 1));
    }
    for (Node last = graph_.size(); last-- > firstStep;) {
      Node first = last;
      for (const Edge& edge : graph_.successors(last))
        first = edge.to >= firstStep ? std::min(first, edge.to) : first;
      if (const Node target = onlyWayOut(first, last); target != flow::noNode) {
        std::fill(targets_.begin() + first, targets_.begin() + last + 1, target);
        last = first;
      }
    }
  }

  /// The node itself if it stays.
  Node targetOf(Node node) const { return targets_[node]; }

private:
  /// Of one node, or of a loop, in which nothing happens. The first node of a loop that stays must stay too.
  Node onlyWayOut(Node first, Node last) const {
    if (busyBefore_[first] != busyBefore_[last + 1])
      return flow::noNode;
    Node only = flow::noNode;
    for (const Node node : llvm::seq_inclusive(first, last)) {
      if (llvm::any_of(graph_.predecessors(node), [&](Node from) { return from > last; }))
        return flow::noNode;
      for (const Edge& edge : graph_.successors(node)) {
        if (edge.to >= first && edge.to <= last)
          continue;
        if ((edge.to < first && edge.to != flow::Graph::exit) || (only != flow::noNode && only != targets_[edge.to]))
          return flow::noNode;
        only = targets_[edge.to];
      }
    }
    return only;
  }

  const flow::Graph& graph_;
  std::vector<Node> targets_;
  std::vector<uint32_t> busyBefore_;
};

} // namespace

void simplify(Procedure& procedure) {
  const Bypasses bypasses(procedure);
  flow::Graph graph;
  std::vector<Step> steps;
  std::vector<Node> numbers(procedure.graph.size());
  const auto stays = [&](Node node) { return bypasses.targetOf(node) == node; };
  steps.reserve(llvm::count_if(llvm::seq(procedure.graph.size()), stays));
  graph.reserve(steps.capacity());
  for (const Node node : llvm::make_filter_range(llvm::seq(procedure.graph.size()), stays)) {
    numbers[node] = node < firstStep ? node : graph.add();
    steps.push_back(std::move(procedure.steps[node]));
  }
  for (const Node node : llvm::make_filter_range(llvm::seq(procedure.graph.size()), stays))
    for (const Edge& edge : procedure.graph.successors(node))
      graph.connect(numbers[node], numbers[bypasses.targetOf(edge.to)], edge.kind);
  procedure.graph = std::move(graph);
  procedure.steps = std::move(steps);
}

} // namespace gpuls::host
