#include "analysis/fortran/flow/thread_dependence.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/barrier_fixes.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/gpu/barrier_rule.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;
using flow::Node;

/// The calls that have been reported, since a body is followed once for each way that it is called.
using Reported = llvm::DenseSet<const Value*>;

class BarrierCheck {
public:
  BarrierCheck(RuleContext& context, const PartedBody& body, Reported& reported)
      : context_(context), body_(body), code_(body.code), reported_(reported) {}

  void run() {
    for (const Node node : llvm::seq(code_.graph().size()))
      if (const Action* action = body_.partings[node].empty() ? nullptr : code_.evaluatedAt(node))
        forEachCall(*action, [&](const Value& call) { check(node, *action, call); });
  }

private:
  /// One way out of a construct's tests, up to where its threads meet the others.
  struct Side {
    llvm::DenseSet<Node> nodes;
    bool mayWait = false;
    /// Past the construct, its threads do nothing more.
    bool justLeaves = true;
  };

  void check(Node node, const Action& action, const Value& call) {
    const Location reached = context_.flow.barrierReachedBy(call);
    if (!isBarrier(call) && !reached.valid())
      return;
    const gpu::Partings& partings = body_.partings[node];
    const Node test = gpu::partingToBlame(code_, node, partings, [&](Node each) { return isHarmless(each, node); });
    if (test == flow::noNode || !reported_.insert(&call).second)
      return;
    const Action& tester = *code_.actionAt(test);
    const Span condition{tester.operands[tester.kind == Kind::Do ? 1 : 0]->span.begin,
                         tester.operands.back()->span.end};
    Diagnostic finding = gpu::describe({context_.file.locate(action.index, call.span), reached,
                                        context_.file.locate(tester.index, condition), code_.testAt(test).loops});
    const Action* construct = code_.constructAt(test);
    if (isBarrier(call) && action.kind == Kind::Call && action.parent == construct &&
        (construct->kind == Kind::If || construct->kind == Kind::IfThen))
      offerBarrierOutsideIf(context_, finding, action);
    context_.add(std::move(finding), action.index);
  }

  /// The threads that miss the barrier wait at another, or just leave.
  bool isHarmless(Node test, Node barrier) {
    const auto others =
        llvm::make_filter_range(sidesOf(test), [&](const Side& side) { return !side.nodes.contains(barrier); });
    return llvm::any_of(others, std::mem_fn(&Side::mayWait)) || llvm::all_of(others, std::mem_fn(&Side::justLeaves));
  }

  bool isTestOf(const Action& construct, Node node) const { return code_.constructAt(node) == &construct; }

  const std::vector<Side>& sidesOf(Node test) {
    const auto [entry, isNew] = sides_.try_emplace(test);
    const Action& construct = *code_.constructAt(test);
    if (isNew)
      flow::search(code_.graph(), code_.repeatsAt(test) ? test : code_.nodeOf(construct), [&](Node node) {
        if (!isTestOf(construct, node))
          entry->second.push_back(sideFrom(node, test));
        return isTestOf(construct, node);
      });
    return entry->second;
  }

  Side sideFrom(Node first, Node test) {
    Side side;
    flow::search(code_.graph(), first, [&](Node node) {
      if (body_.reunions.areTogether(test, node))
        return false;
      side.nodes.insert(node);
      if (const Action* action = code_.evaluatedAt(node)) {
        side.mayWait |= isBroken(*action);
        forEachCall(*action, [&](const Value& call) { side.mayWait = side.mayWait || context_.flow.mayWait(call); });
      }
      return !isTestOf(*code_.constructAt(test), node);
    });
    flow::search(code_.graph(), first, [&](Node node) {
      side.justLeaves &= code_.encloses(test, node) || doesNothing(code_.actionAt(node));
      return side.justLeaves;
    });
    return side;
  }

  static bool doesNothing(const Action* action) {
    return !action ||
           llvm::is_contained({Kind::End, Kind::Continue, Kind::Return, Kind::GoTo, Kind::Exit}, action->kind);
  }

  RuleContext& context_;
  const PartedBody& body_;
  const BodyGraph& code_;
  Reported& reported_;
  std::map<Node, std::vector<Side>> sides_;
};

bool callsAnything(const Body& body) {
  bool found = false;
  for (const Action* action : body.all)
    forEachCall(*action, [&](const Value& call) { found |= isBarrier(call) || bodyCalled(*call.call); });
  return found;
}

} // namespace

void checkBarriers(RuleContext& context) {
  Reported reported;
  ThreadDependence dependence(context.analysis, context.flow.values(),
                              [&](const PartedBody& body) { BarrierCheck(context, body, reported).run(); });
  for (const Body& body : context.analysis.bodies)
    if (runsOnDevice(body.scope->space) && callsAnything(body))
      dependence.follow(body);
}

} // namespace gpuls::fortran
