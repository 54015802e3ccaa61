#include "analysis/host/layout.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Sequence.h>

namespace gpuls::host {
namespace {

using flow::Node;

/// Deeper loops share the nodes of their later trips.
constexpr unsigned deepestPeeledLoop = 3;

bool goesBack(const flow::Edge& edge) { return edge.to <= edge.from && edge.to != flow::Graph::exit; }

bool entersLoop(const Program& program, Node node) {
  return program.nodes[node].step && program.nodes[node].step->entersLoop && program.graph.isBranch(node);
}

} // namespace

Layout::Layout(const Program& program)
    : program_(program), guardOf_(program.graph.size()), loopOf_(program.graph.size()),
      forks_(program.graph.size(), flow::noNode) {
  findLoops();
  findGuards();
  countDoubts();
}

void Layout::findLoops() {
  std::vector<uint32_t> open{0};
  for (const Node node : llvm::seq<Node>(2, program_.graph.size())) {
    while (open.size() > 1 && !loops_[open.back()].nodes.contains(node))
      open.pop_back();
    Node last = 0;
    for (const Node from : program_.graph.predecessors(node))
      last = std::max(last, from);
    if (last >= node) {
      open.push_back(loops_.size());
      loops_.push_back({{node, last}, open[1], static_cast<unsigned>(open.size() - 1)});
    }
    loopOf_[node] = open.back();
  }
}

void Layout::findGuards() {
  const flow::Graph& graph = program_.graph;
  const std::vector<Node> meetings = flow::meetingPoints(graph);
  // The guard on the edges that leave each node.
  std::vector<uint32_t> leaving(graph.size());
  for (const Node node : llvm::seq<Node>(2, graph.size())) {
    for (const Node from : graph.predecessors(node)) {
      uint32_t guard = from < node ? leaving[from] : 0;
      while (guards_[guard].meeting == node)
        guard = guards_[guard].outer;
      guardOf_[node] = std::max(guardOf_[node], guard);
    }
    leaving[node] = guardOf_[node];
    if (!graph.isBranch(node))
      continue;
    const Guard around = guards_[guardOf_[node]];
    const Node meeting = meetings[node];
    const bool isTest = !entersLoop(program_, node);
    leaving[node] = guards_.size();
    // A series of jumps to one place makes no deep nest.
    guards_.push_back({meeting, around.meeting == meeting ? around.outer : guardOf_[node],
                       isTest ? node : around.lastTest,
                       isTest || !program_.nodes[node].step->hasFixedTrips ? node : around.lastTestOrLoop});
    const bool testsSize = program_.nodes[node].step && program_.nodes[node].step->testsSize;
    if (isTest && !testsSize && meeting != flow::noNode && around.meeting != meeting && depthOf(node) == 0 &&
        graph.successors(node).size() == 2 && graph.predecessors(meeting).size() == 2)
      forks_[meeting] = node;
  }
  for (const Program::Frame& frame : llvm::drop_begin(program_.frames))
    for (Node node = frame.start; frame.caller == 0 && node < frame.end; ++node)
      forks_[node] = flow::noNode;
}

void Layout::countDoubts() {
  doubtsBefore_.push_back(0);
  for (const Node node : llvm::seq(program_.graph.size())) {
    const Program::Node& own = program_.nodes[node];
    const bool calls = llvm::any_of(llvm::seq(own.begin, own.end), [&](OperationId operation) {
      return std::holds_alternative<Call>(program_.operations[operation].what);
    });
    const bool stops = node != flow::Graph::exit && program_.graph.successors(node).empty();
    doubtsBefore_.push_back(doubtsBefore_.back() + (stops || (calls && guardOf_[node] != 0) ? 1 : 0));
  }
}

bool Layout::isTestedSince(Node start, Node node) const {
  const Node test = guards_[guardOf_[node]].lastTest;
  return test != flow::Graph::entry && test >= start;
}

bool Layout::followsBothWays(Node fork, Node node, bool inAnyLoop) const {
  const Guard& atFork = guards_[guardOf_[fork]];
  const Guard& atNode = guards_[guardOf_[node]];
  return fork <= node && doubtsBefore_[fork] == doubtsBefore_[node] &&
         (inAnyLoop ? atFork.lastTest == atNode.lastTest : atFork.lastTestOrLoop == atNode.lastTestOrLoop);
}

Location Layout::locationOf(Loop loop) const {
  if (loop.first == flow::noNode)
    return {};
  // A loop is tested at its top, or ahead of its first trip and then at its bottom.
  for (const Node node : {loop.last, loop.first})
    if (const Step* step = program_.nodes[node].step; step && step->location.valid())
      return step->location;
  return {};
}

Trips::Trips(const Program& program, const Layout& layout) {
  struct Copy {
    Node origin;
    /// The depth of the outermost loop that is past its first trip; zero for none.
    unsigned repeating;
    /// It decides on a first trip, and so can only enter.
    bool enters;
  };
  constexpr unsigned copiesOfNode = 2 * (deepestPeeledLoop + 1);
  std::vector<Copy> copies{{flow::Graph::entry}, {flow::Graph::exit}};
  std::vector<Node> known(size_t{program.graph.size()} * copiesOfNode, flow::noNode);
  known[size_t{flow::Graph::exit} * copiesOfNode] = flow::Graph::exit;
  graph.reserve(size_t{program.graph.size()} * 2);
  for (Node node = 0; node < copies.size(); ++node) {
    const Copy from = copies[node];
    for (const flow::Edge& edge : program.graph.successors(from.origin)) {
      if (from.enters && edge.kind == flow::Edge::Kind::False)
        continue;
      Copy to{edge.to, from.repeating, !goesBack(edge) && entersLoop(program, edge.to)};
      const unsigned depth = layout.depthOf(edge.to);
      const bool startsLoop = layout.innermostLoop(edge.to).first == edge.to;
      if (goesBack(edge))
        to.repeating = std::min({depth, deepestPeeledLoop, from.repeating ? from.repeating : depth});
      else if (depth - (startsLoop ? 1 : 0) < from.repeating)
        to.repeating = 0;
      Node& id = known[(size_t{to.origin} * copiesOfNode) + (size_t{2} * to.repeating) + (to.enters ? 1 : 0)];
      if (id == flow::noNode) {
        id = graph.add();
        copies.push_back(to);
        origins.push_back(to.origin);
      }
      graph.connect(node, id, edge.kind);
    }
  }
}

} // namespace gpuls::host
