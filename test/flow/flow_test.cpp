#include "analysis/flow/solver.h"

#include <catch2/catch.hpp>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetOperations.h>

#include <map>
#include <random>

namespace gpuls::flow {
namespace {

using Nodes = std::set<Node>;

Graph graphOf(Node size, std::initializer_list<Edge> edges) {
  Graph graph;
  while (graph.size() < size)
    graph.add();
  for (const Edge& edge : edges)
    graph.connect(edge.from, edge.to, edge.kind);
  return graph;
}

/// Each node leads on to the next, and some also jump anywhere, into loops too.
Graph randomGraph(std::mt19937& random) {
  const Node size = 3 + random() % 20;
  Graph graph = graphOf(size, {{Graph::entry, 2}});
  for (const Node node : llvm::seq<Node>(2, size)) {
    graph.connect(node, node + 1 < size ? node + 1 : Graph::exit);
    if (random() % 3 == 0)
      graph.connect(node, 1 + random() % (size - 1));
  }
  return graph;
}

Nodes reachedFrom(const Graph& graph, Node start, Node avoided = noNode) {
  Nodes nodes;
  search(graph, start, [&](Node node) { return node != avoided && nodes.insert(node).second; });
  return nodes;
}

/// The nodes that some path has been through.
struct Passed {
  struct State {
    Nodes nodes;

    bool join(const State& other) { return llvm::set_union(nodes, other.nodes); }
    size_t size() const { return nodes.size(); }
  };

  static void transfer(Node node, State& state) { state.nodes.insert(node); }
};

TEST_CASE("the solution is that of all paths, whatever the shape of the loops") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = randomGraph(random);
    std::map<Node, Nodes> expected{{Graph::entry, {}}};
    for (const Node node : llvm::seq(graph.size()))
      for (const Edge& edge : graph.successors(node))
        for (const Node later : reachedFrom(graph, edge.to))
          expected[later].insert(node);
    std::map<Node, Nodes> found;
    Passed analysis;
    Solution(graph, analysis).forEach([&](Node node, const Passed::State& state) {
      REQUIRE(found.try_emplace(node, state.nodes).second);
    });
    REQUIRE(found == expected);
  }
}

/// Counts trips, and so has a chain as long as its limit.
struct Trips {
  struct State {
    unsigned count = 0;

    bool join(const State& other) { return std::exchange(count, std::max(count, other.count)) < other.count; }
    static size_t size() { return 1000; }
  };

  static void transfer(Node /*node*/, State& /*state*/) {}
  void follow(const Edge& edge, State& state) const {
    state.count += edge.kind == Edge::Kind::True && state.count < limit ? 1 : 0;
  }

  unsigned limit;
};

TEST_CASE("a loop is gone round until nothing changes, or else there is no solution") {
  const Graph loop = graphOf(4, {{Graph::entry, 2}, {2, 2, Edge::Kind::True}, {2, Graph::exit, Edge::Kind::False}});
  std::map<Node, unsigned> counts;
  const auto note = [&](Node node, const Trips::State& state) { counts[node] = state.count; };
  Trips endless{UINT32_MAX};
  const Solution abandoned(loop, endless);
  abandoned.forEach(note);
  CHECK(counts.empty());
  Trips many{500};
  Solution(loop, many).forEach(note);
  CHECK(counts == std::map<Node, unsigned>{{Graph::entry, 0}, {Graph::exit, 500}, {2, 500}});
}

TEST_CASE("a meeting point is the first node that all paths to the exit share") {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = randomGraph(random);
    const std::vector<Node> meetings = meetingPoints(graph);
    for (const Node node : llvm::seq<Node>(2, graph.size())) {
      Nodes shared;
      for (const Node other : llvm::seq(graph.size()))
        if (other != node && !reachedFrom(graph, node, other).contains(Graph::exit))
          shared.insert(other);
      Nodes chain;
      for (Node next = meetings[node]; next != noNode; next = meetings[next])
        chain.insert(next);
      REQUIRE(chain == shared);
    }
  }
}

TEST_CASE("a path that returns early does not put off the meeting of the others") {
  const Graph ending = graphOf(
      6, {{Graph::entry, 2}, {2, 3}, {2, 5}, {3, 4}, {3, 5}, {4, Graph::exit, Edge::Kind::Return}, {5, Graph::exit}});
  CHECK(meetingPoints(ending)[2] == 5);
  CHECK(meetingPoints(ending)[3] == 5);
}

} // namespace
} // namespace gpuls::flow
