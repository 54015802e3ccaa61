#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cassert>
#include <vector>

namespace gpuls::flow {

using Node = uint32_t;
constexpr Node noNode = UINT32_MAX;

struct Edge {
  enum class Kind : uint8_t {
    Next,
    /// The node's test holds, or its selector picks this case.
    True,
    False,
    /// From a `return` to the exit.
    Return,
  };

  Node from;
  Node to;
  Kind kind = Kind::Next;
};

/// The control flow of one procedure. What a node stands for is the language's business.
/// Nodes are added in the order of the text. One with no successor, other than the exit, ends the program.
class Graph {
public:
  static constexpr Node entry = 0;
  static constexpr Node exit = 1;

  void reserve(size_t nodes) { nodes_.reserve(nodes); }
  Node add() {
    nodes_.emplace_back();
    return nodes_.size() - 1;
  }
  void connect(Node from, Node to, Edge::Kind kind = Edge::Kind::Next) {
    assert(from < size() && to < size() && from != exit && to != entry);
    assert((kind != Edge::Kind::Return || to == exit) && "a return leads to the exit");
    nodes_[from].successors.push_back({from, to, kind});
    nodes_[to].predecessors.push_back(from);
  }

  Node size() const { return nodes_.size(); }
  llvm::ArrayRef<Edge> successors(Node node) const { return nodes_[node].successors; }
  /// Once for each edge.
  llvm::ArrayRef<Node> predecessors(Node node) const { return nodes_[node].predecessors; }
  bool isBranch(Node node) const { return successors(node).size() > 1; }

private:
  struct Links {
    llvm::SmallVector<Edge, 2> successors;
    llvm::SmallVector<Node, 2> predecessors;
  };

  std::vector<Links> nodes_{2};
};

/// The nodes that the entry reaches, each before its successors except along the edges that close a loop.
class Order {
public:
  explicit Order(const Graph& graph);

  llvm::ArrayRef<Node> nodes() const { return nodes_; }
  bool reaches(Node node) const { return positions_[node] != noNode; }
  uint32_t positionOf(Node node) const { return positions_[node]; }
  bool goesBack(const Edge& edge) const { return positions_[edge.to] <= positions_[edge.from]; }

private:
  std::vector<Node> nodes_;
  std::vector<uint32_t> positions_;
};

/// Visits `start`, and goes on to the successors of each node for which `visit` is true. No node comes twice.
void search(const Graph& graph, Node start, llvm::function_ref<bool(Node)> visit);

/// For each node, the first one that all paths from it share: its immediate post-dominator, or `noNode`.
/// Paths that return or stop early are left out, as long as others go on.
std::vector<Node> meetingPoints(const Graph& graph);

} // namespace gpuls::flow
