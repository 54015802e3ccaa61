#pragma once

#include "analysis/flow/graph.h"

#include <concepts>
#include <optional>
#include <set>

namespace gpuls::flow {

/// What an analysis knows at one point of a procedure.
///
/// - `join(other)` makes the state hold for the paths of both, and returns whether that changed it. Joining the same
///   state again must change nothing.
/// - Any series of joins may change a state only a finite number of times. That is what ends a loop's analysis, so a
///   domain with endless chains, such as intervals, must widen in `join`.
/// - There is no bottom value: a point that no path reaches has no state.
/// - `size()` is about the number of words that a copy takes.
template <typename State>
concept Lattice = std::copyable<State> && requires(State state, const State& other) {
  { state.join(other) } -> std::same_as<bool>;
  { other.size() } -> std::convertible_to<size_t>;
};

/// - `transfer(node, state)` applies the node. It runs many times, on states that are not final, so it reports nothing.
///   If it is monotone, the solution is the least one. If not, the solution still covers every state that was met.
/// - `follow(edge, state)`, which is optional, adds what taking that edge shows.
template <typename Analysis>
concept Dataflow = Lattice<typename Analysis::State> &&
                   requires(Analysis& analysis, typename Analysis::State& state) { analysis.transfer(Node(), state); };

/// The words of state that one solution may copy. Far more than any real procedure needs.
constexpr size_t maxWork = size_t{1} << 24;

/// A forward analysis, run to its fixed point with a worklist. States are kept only where paths split or meet.
template <Dataflow Analysis>
class Solution {
public:
  using State = typename Analysis::State;

  Solution(const Graph& graph, Analysis& analysis, State atEntry = {})
      : graph_(graph), analysis_(analysis), order_(graph), states_(graph.size()) {
    states_[Graph::entry] = std::move(atEntry);
    std::set<uint32_t> waiting{order_.positionOf(Graph::entry)};
    for (size_t work = 0; !waiting.empty() && work <= maxWork;) {
      const Node first = order_.nodes()[waiting.extract(waiting.begin()).value()];
      State state = *states_[first];
      const Node last = runFrom(first, state, [](Node, const State&) {});
      const llvm::ArrayRef<Edge> edges = graph.successors(last);
      work += edges.size() * (1 + state.size());
      for (const Edge& edge : edges) {
        // NOLINTNEXTLINE(bugprone-use-after-move): only the last edge takes it.
        if (propagate(edge, &edge == &edges.back() ? std::move(state) : State(state)))
          waiting.insert(order_.positionOf(edge.to));
      }
    }
    converged_ = waiting.empty();
  }

  /// Shows each node that the entry reaches, with the state ahead of it, and then applies the node.
  void forEach(llvm::function_ref<void(Node, const State&)> visit) const {
    for (const Node first : converged_ ? order_.nodes() : llvm::ArrayRef<Node>())
      if (std::optional<State> state = states_[first])
        runFrom(first, *state, visit);
  }

private:
  void follow(const Edge& edge, State& state) const {
    if constexpr (requires { analysis_.follow(edge, state); })
      analysis_.follow(edge, state);
  }

  /// Returns the last node of the straight run.
  Node runFrom(Node node, State& state, llvm::function_ref<void(Node, const State&)> visit) const {
    while (true) {
      visit(node, state);
      analysis_.transfer(node, state);
      const llvm::ArrayRef<Edge> edges = graph_.successors(node);
      if (edges.size() != 1 || graph_.predecessors(edges.front().to).size() != 1)
        return node;
      follow(edges.front(), state);
      node = edges.front().to;
    }
  }

  bool propagate(const Edge& edge, State state) {
    follow(edge, state);
    std::optional<State>& known = states_[edge.to];
    if (!known) {
      known = std::move(state);
      return true;
    }
    const bool changed = known->join(state);
    assert(!known->join(state) && "joining the same state again changes nothing");
    return changed;
  }

  const Graph& graph_;
  Analysis& analysis_;
  Order order_;
  std::vector<std::optional<State>> states_;
  bool converged_ = false;
};

} // namespace gpuls::flow
