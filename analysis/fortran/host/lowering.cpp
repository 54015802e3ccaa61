#include "analysis/fortran/host/lowering.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/host/device_accesses.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/fortran/host/statement_events.h"
#include "analysis/host/simplify.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran {
namespace {

using flow::Edge;
using flow::Node;
using Kind = StatementKind;

bool hasFixedTrips(const Action& loop) {
  return loop.kind == Kind::Do && loop.operands.size() == 3 && loop.operands[1]->integer() &&
         loop.operands[1]->integer() <= loop.operands[2]->integer();
}

/// Copies a body's graph, with further nodes for the directives and the inactive lines between its statements.
class Lowering {
public:
  Lowering(ProcedureBuilder& builder, const FileRegions& regions, const BodyGraph& code, host::Procedure& procedure)
      : file_(*builder.analysis().syntax), builder_(builder), code_(code), procedure_(procedure),
        directives_(builder, regions), statements_(builder, directives_), own_(code.graph().size()),
        incoming_(code.graph().size()), nextStatement_(builder.body().scope->begin),
        inactive_(file_.source->inactiveBranchesWithin(builder.body().scope->begin, builder.body().scope->end)) {}

  void run() {
    procedure_.steps.reserve(code_.graph().size() + 1);
    procedure_.graph.reserve(code_.graph().size() + 1);
    own_[flow::Graph::exit] = flow::Graph::exit;
    const Node start = addNode();
    procedure_.graph.connect(flow::Graph::entry, start);
    statements_.atEntry();
    directives_.atEntry();
    leave(flow::Graph::entry, start);
    for (const Node node : llvm::seq<Node>(2, code_.graph().size()))
      addStatement(node);
    builder_.moveToStep(flow::Graph::exit);
    statements_.atExit();
    for (const Node node : llvm::seq(code_.graph().size()))
      for (const Edge& edge : incoming_[node])
        procedure_.graph.connect(edge.from, own_[node], edge.kind);
  }

private:
  Node addNode() {
    procedure_.steps.emplace_back();
    const Node node = procedure_.graph.add();
    builder_.moveToStep(node);
    return node;
  }

  void leave(Node original, Node from) {
    for (const Edge& edge : code_.graph().successors(original))
      incoming_[edge.to].push_back({from, edge.to, edge.kind});
  }

  /// Leads some of the edges that go to a node through a new one.
  void addDetour(Node target, llvm::function_ref<bool(const Edge&)> takes) {
    const Node detour = addNode();
    llvm::erase_if(incoming_[target], [&](const Edge& edge) {
      const bool isTaken = takes(edge);
      if (isTaken)
        procedure_.graph.connect(edge.from, detour, edge.kind);
      return isTaken;
    });
    incoming_[target].push_back({detour, target});
  }

  bool hasLinesBefore(StatementIndex statement) const {
    const auto isDirective = [&](StatementIndex index) { return file_.statements[index]->kind == Kind::Offload; };
    return (!inactive_.empty() && inactive_.front().statement <= statement) ||
           (nextStatement_ < statement && llvm::any_of(llvm::seq(nextStatement_, statement), isDirective));
  }

  bool isInInternalProcedure(StatementIndex statement) const {
    return llvm::any_of(builder_.body().scope->children,
                        [&](const Scope* inner) { return inner->begin <= statement && statement < inner->end; });
  }

  void addLinesBefore(StatementIndex statement) {
    for (; nextStatement_ <= statement; ++nextStatement_) {
      builder_.moveTo(nextStatement_);
      for (; !inactive_.empty() && inactive_.front().statement <= nextStatement_; inactive_ = inactive_.drop_front())
        if (mayCall(file_, inactive_.front()))
          builder_.add(host::Call{}, inactive_.front().directive);
      if (file_.statements[nextStatement_]->kind == Kind::Offload && !isInInternalProcedure(nextStatement_))
        directives_.atDirective(nextStatement_);
    }
  }

  /// The lines ahead of an ELSE, a CASE or their END belong to the branch that ends there.
  void closeBranch(const Action& action) {
    const Action& construct = *action.parent;
    const Node opener = openers_.lookup(&construct);
    if (hasLinesBefore(action.index) && construct.children.back()->kind == Kind::End) {
      addDetour(code_.nodeOf(*construct.children.back()), [&](const Edge& edge) {
        return edge.from > opener || (edge.from == opener && edge.kind != Edge::Kind::False);
      });
      addLinesBefore(action.index);
    }
  }

  void addStatement(Node node) {
    const Action* action = code_.actionAt(node);
    const bool isFirst = action && !code_.repeatsAt(node);
    const bool endsBranch = isFirst && action->parent && openers_.contains(action->parent) &&
                            (startsBranch(*action) || action->kind == Kind::End);
    if (endsBranch)
      closeBranch(*action);
    own_[node] = addNode();
    if (isFirst) {
      addLinesBefore(action->index);
      if (endsBranch || action->kind == Kind::IfThen || action->kind == Kind::SelectCase ||
          action->kind == Kind::SelectType || action->kind == Kind::SelectRank)
        openers_[endsBranch ? action->parent : action] = own_[node];
    }
    host::Step& step = procedure_.steps[own_[node]];
    if (const Action* evaluated = code_.evaluatedAt(node)) {
      builder_.moveTo(evaluated->index);
      statements_.at(*evaluated, step);
    }
    if (action && code_.graph().isBranch(node))
      step.location = file_.locate(action->index);
    leave(node, own_[node]);
    if (action && !isFirst)
      closeLoop(node, *action);
  }

  void closeLoop(Node repeat, const Action& loop) {
    const Node start = own_[code_.nodeOf(loop)];
    procedure_.steps[start].entersLoop = builder_.lastBusyStep() <= start || isTakenToRun(loop);
    procedure_.steps[start].hasFixedTrips = builder_.lastBusyStep() > start && hasFixedTrips(loop);
    const auto* exit = llvm::find_if(code_.graph().successors(repeat),
                                     [](const Edge& edge) { return edge.kind == Edge::Kind::False; });
    if (loop.index == 0 || file_.statements[loop.index - 1]->kind != Kind::Offload ||
        exit == code_.graph().successors(repeat).end())
      return;
    addDetour(exit->to, [&](const Edge& edge) { return edge.from == own_[repeat] || edge.from == start; });
    builder_.moveTo(loop.index);
    directives_.afterLoop(loop);
  }

  bool isTakenToRun(const Action& loop) {
    const auto varies = [&](const Value* value) { return builder_.amounts().mayVary(*value); };
    const ValueList bounds = loop.operands.drop_front(loop.kind == Kind::Do && !loop.operands.empty() ? 1 : 0);
    return !loopAround(loop) || (llvm::none_of(bounds, varies) && llvm::none_of(loop.controls, varies));
  }

  const ParsedFile& file_;
  ProcedureBuilder& builder_;
  const BodyGraph& code_;
  host::Procedure& procedure_;
  DirectiveEvents directives_;
  StatementEvents statements_;
  /// For each node of the body's graph, the procedure's, and the edges that are to lead there.
  std::vector<Node> own_;
  std::vector<llvm::SmallVector<Edge, 1>> incoming_;
  /// For each IF and SELECT, the node that starts its current branch.
  llvm::DenseMap<const Action*, Node> openers_;
  StatementIndex nextStatement_;
  llvm::ArrayRef<InactiveBranch> inactive_;
};

} // namespace

HostFile::HostFile(const FileAnalysis& analysis)
    : regions(analysis, FileRegions::Dialects::All),
      setsDefaultStream(analysis.syntax->cuda &&
                        containsInAnyCase(analysis.syntax->mainFile().text(), defaultStreamSetter)) {}

host::Procedure lower(const HostFile& file, const Body& body, const BodyGraph& code, Following following) {
  host::Procedure procedure{.steps = std::vector<host::Step>(2), .isMain = body.scope->kind == ScopeKind::Program};
  ProcedureBuilder builder(file.regions.analysis(), body, following, file.setsDefaultStream, procedure);
  if (runsOnDevice(body.scope->space)) {
    procedure.graph.connect(flow::Graph::entry, flow::Graph::exit);
    escapeHiddenNames(builder);
    addDeviceBody(builder);
  } else {
    Lowering(builder, file.regions, code, procedure).run();
  }
  builder.finish();
  host::simplify(procedure);
  return procedure;
}

} // namespace gpuls::fortran
