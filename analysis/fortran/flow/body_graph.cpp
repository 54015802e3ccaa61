#include "analysis/fortran/flow/body_graph.h"

#include "analysis/fortran/sema/jumps.h"
#include "analysis/fortran/syntax/branches.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;
using Way = flow::Edge::Kind;
using Actions = llvm::ArrayRef<const Action*>;
using flow::Node;

} // namespace

bool startsBranch(const Action& action) {
  // All blocks of a WHERE run.
  return startsBranch(action.kind) && action.kind != Kind::ElseWhere;
}

class BodyGraph::Builder {
public:
  Builder(BodyGraph& result, const ParsedFile& file, const Body& body)
      : result_(result), graph_(result.graph_), file_(file), body_(body), labels_(labelledActions(file, body)) {}

  void build() {
    // A loop has two nodes.
    const size_t nodes = 2 + body_.all.size() + (body_.all.size() / 4);
    graph_.reserve(nodes);
    result_.steps_.reserve(nodes);
    result_.nodes_.reserve(body_.all.size());
    addNodes(body_.actions);
    graph_.connect(flow::Graph::entry, link(body_.actions, flow::Graph::exit));
  }

private:
  Node addNode(const Action* action, bool repeats = false) {
    result_.steps_.push_back({action, repeats});
    return graph_.add();
  }

  void addNodes(Actions actions) {
    for (const Action* action : actions) {
      result_.nodes_[action] = addNode(action);
      addNodes(action->children);
      if (isDoLoop(action->kind))
        repeats_[action] = addNode(action, /*repeats=*/true);
    }
  }

  Node nodeOf(const Action* action) const { return result_.nodeOf(*action); }

  /// Returns where the sequence starts.
  Node link(Actions actions, Node next) {
    for (const Action* action : llvm::reverse(actions)) {
      linkAction(*action, next);
      next = nodeOf(action);
    }
    return next;
  }

  void linkAction(const Action& action, Node next) {
    const Node node = nodeOf(&action);
    if (!action.children.empty())
      afters_[&action] = next;
    switch (action.kind) {
    case Kind::If:
      graph_.connect(node, link(action.children, next), Way::True);
      return graph_.connect(node, next, Way::False);
    case Kind::IfThen:
    case Kind::SelectCase:
    case Kind::SelectType:
    case Kind::SelectRank: return linkBranches(action, next);
    case Kind::Do:
    case Kind::DoWhile:
    case Kind::DoConcurrent: return linkLoop(action, next);
    case Kind::Exit:
    case Kind::Cycle:
      if (const Action* construct = constructOfJump(action))
        graph_.connect(node, action.kind == Kind::Exit ? afters_.at(construct) : repeats_.at(construct));
      return;
    case Kind::Return: return graph_.connect(node, flow::Graph::exit, Way::Return);
    case Kind::Stop: return;
    case Kind::Entry: graph_.connect(flow::Graph::entry, node); return graph_.connect(node, next);
    default: return linkJumps(action, link(action.children, next));
    }
  }

  void linkJumps(const Action& action, Node next) {
    const Node node = nodeOf(&action);
    const auto labels = labelsNamedBy(file_, action);
    for (const uint32_t label : labels)
      if (const Action* target = labels_.lookup(label))
        graph_.connect(node, nodeOf(target), action.kind == Kind::GoTo ? Way::Next : Way::True);
    if (action.kind == Kind::ComputedGoTo && labels.empty())
      graph_.connect(node, anyLabel());
    else if (action.kind != Kind::GoTo && action.kind != Kind::ArithmeticIf)
      graph_.connect(node, next, labels.empty() ? Way::Next : Way::False);
  }

  Node anyLabel() {
    if (anyLabel_ == flow::noNode) {
      anyLabel_ = addNode(nullptr);
      for (const Action* action : body_.all)
        if (labels_.lookup(file_.source->statements[action->index].label) == action)
          graph_.connect(anyLabel_, nodeOf(action), Way::True);
    }
    return anyLabel_;
  }

  void linkLoop(const Action& loop, Node next) {
    const Node first = link(loop.children, repeats_.at(&loop));
    const bool isEndless =
        loop.kind == Kind::Do && loop.syntax->as<Executable>()->operands.empty() && !loop.syntax->error;
    for (const Node node : {nodeOf(&loop), repeats_.at(&loop)}) {
      graph_.connect(node, first, isEndless ? Way::Next : Way::True);
      if (!isEndless)
        graph_.connect(node, next, Way::False);
    }
  }

  static bool isDefault(const Action& branch) {
    const auto* statement = branch.syntax->as<Executable>();
    return statement->operands.empty() && !statement->type && !statement->error;
  }

  void linkBranches(const Action& construct, Node next) {
    Actions rest = construct.children;
    if (!rest.empty() && rest.back()->kind == Kind::End)
      next = link(rest.consume_back(), next);
    const auto linkBlock = [&] {
      const Actions block = rest.take_until([](const Action* child) { return startsBranch(*child); });
      rest = rest.drop_front(block.size());
      return link(block, next);
    };
    const bool isIf = construct.kind == Kind::IfThen;
    Node test = nodeOf(&construct);
    if (const Node first = linkBlock(); isIf)
      graph_.connect(test, first, Way::True);
    Node otherwise = next;
    while (!rest.empty()) {
      const Action& branch = *rest.consume_front();
      const Node node = nodeOf(&branch);
      const bool isTest = isIf && branch.kind == Kind::ElseIf;
      if (isTest)
        graph_.connect(std::exchange(test, node), node, Way::False);
      else if (isDefault(branch))
        otherwise = node;
      else
        graph_.connect(test, node, Way::True);
      graph_.connect(node, linkBlock(), isTest ? Way::True : Way::Next);
    }
    graph_.connect(test, otherwise, Way::False);
  }

  BodyGraph& result_;
  flow::Graph& graph_;
  const ParsedFile& file_;
  const Body& body_;
  llvm::DenseMap<uint32_t, const Action*> labels_;
  /// Where control goes after each construct, and for each loop's next trip.
  llvm::DenseMap<const Action*, Node> afters_;
  llvm::DenseMap<const Action*, Node> repeats_;
  Node anyLabel_ = flow::noNode;
};

BodyGraph::BodyGraph(const ParsedFile& file, const Body& body) {
  Builder(*this, file, body).build();
  assert(nodes_.size() == body.all.size() && steps_.size() == graph_.size());
}

const Action* BodyGraph::evaluatedAt(Node node) const {
  return repeatsAt(node) && actionAt(node)->kind != Kind::DoWhile ? nullptr : actionAt(node);
}

void BodyGraph::keepEdges(llvm::function_ref<bool(const flow::Edge&)> keeps) {
  flow::Graph kept;
  while (kept.size() < graph_.size())
    kept.add();
  for (const Node node : llvm::seq(graph_.size())) {
    const auto edges = llvm::to_vector<2>(llvm::make_filter_range(graph_.successors(node), keeps));
    for (const flow::Edge& edge : edges)
      kept.connect(node, edge.to, edges.size() == 1 && edge.kind != Way::Return ? Way::Next : edge.kind);
  }
  graph_ = std::move(kept);
}

const Action* BodyGraph::constructAt(Node node) const {
  const Action* action = actionAt(node);
  return action && action->kind == Kind::ElseIf && action->parent ? action->parent : action;
}

gpu::DeviceCode::Test BodyGraph::testAt(Node node) const {
  const Action* construct = constructAt(node);
  return {construct, construct && isDoLoop(construct->kind)};
}

bool BodyGraph::encloses(Node test, Node node) const {
  const Action* inner = actionAt(node);
  while (inner && inner != constructAt(test))
    inner = inner->parent;
  return inner != nullptr;
}

} // namespace gpuls::fortran
