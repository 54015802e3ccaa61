#include "analysis/flow/graph.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace gpuls::flow {
namespace {

/// Without recursion, since a path may be as long as the procedure. `next(node, index)` is `noNode` past the last.
void appendPostorder(Node root, llvm::function_ref<Node(Node, size_t)> next, std::vector<bool>& seen,
                     std::vector<Node>& postorder) {
  std::vector<std::pair<Node, size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    const Node node = stack.back().first;
    const Node other = next(node, stack.back().second++);
    if (other == noNode) {
      postorder.push_back(node);
      stack.pop_back();
    } else if (!seen[other]) {
      seen[other] = true;
      stack.emplace_back(other, 0);
    }
  }
}

bool leaves(const Graph& graph, Node node) {
  return llvm::all_of(graph.successors(node), [](const Edge& edge) { return edge.kind == Edge::Kind::Return; });
}

/// Cooper, Harvey and Kennedy's dominator algorithm, on the reversed graph. A node belongs to the first end that it can
/// reach, and its edges to the nodes of later ends do not count.
class PostDominators {
public:
  explicit PostDominators(const Graph& graph)
      : graph_(graph), seen_(graph.size()), ranks_(graph.size(), noNode), parents_(graph.size(), noNode) {}

  std::vector<Node> find() && {
    const auto lastFirst = llvm::reverse(llvm::seq(graph_.size()));
    addEnd(Graph::exit);
    for (const Node node : lastFirst)
      if (leaves(graph_, node))
        addEnd(node);
    // Loops that nothing leaves.
    for (const Node node : lastFirst)
      addEnd(node);
    return std::move(parents_);
  }

private:
  void addEnd(Node end) {
    if (seen_[end])
      return;
    const auto predecessor = [&](Node node, size_t index) {
      if (index >= graph_.predecessors(node).size())
        return noNode;
      const Node other = graph_.predecessors(node)[index];
      return leaves(graph_, other) ? end : other;
    };
    std::vector<Node> members;
    appendPostorder(end, predecessor, seen_, members);
    members.pop_back();
    // A node has a rank once it has a parent.
    ranks_[end] = members.size();
    for (bool changed = true; changed;) {
      changed = false;
      for (const size_t rank : llvm::reverse(llvm::seq(members.size()))) {
        const Node parent = commonParent(members[rank]);
        changed |= std::exchange(parents_[members[rank]], parent) != parent;
        ranks_[members[rank]] = rank;
      }
    }
  }

  Node commonParent(Node node) const {
    Node common = noNode;
    for (const Edge& edge : graph_.successors(node))
      if (ranks_[edge.to] != noNode)
        common = common == noNode ? edge.to : meet(common, edge.to);
    assert(common != noNode && "the successor that it was found from comes first");
    return common;
  }

  Node meet(Node left, Node right) const {
    while (left != right) {
      Node& farther = ranks_[left] < ranks_[right] ? left : right;
      farther = parents_[farther];
    }
    return left;
  }

  const Graph& graph_;
  std::vector<bool> seen_;
  std::vector<uint32_t> ranks_;
  std::vector<Node> parents_;
};

} // namespace

Order::Order(const Graph& graph) : positions_(graph.size(), noNode) {
  // The last successor is taken first, so that the first comes first once the order is reversed.
  const auto successor = [&](Node node, size_t index) {
    const llvm::ArrayRef<Edge> edges = graph.successors(node);
    return index < edges.size() ? edges[edges.size() - 1 - index].to : noNode;
  };
  std::vector<bool> seen(graph.size());
  appendPostorder(Graph::entry, successor, seen, nodes_);
  std::ranges::reverse(nodes_);
  for (const auto [position, node] : llvm::enumerate(nodes_))
    positions_[node] = position;
}

void search(const Graph& graph, Node start, llvm::function_ref<bool(Node)> visit) {
  llvm::SmallDenseSet<Node, 32> seen{start};
  llvm::SmallVector<Node, 32> waiting{start};
  for (size_t next = 0; next < waiting.size(); ++next)
    if (const Node node = waiting[next]; visit(node))
      for (const Edge& edge : graph.successors(node))
        if (seen.insert(edge.to).second)
          waiting.push_back(edge.to);
}

std::vector<Node> meetingPoints(const Graph& graph) { return PostDominators(graph).find(); }

} // namespace gpuls::flow
