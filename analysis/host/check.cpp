#include "analysis/host/check.h"

#include "analysis/base/stable_sort.h"
#include "analysis/flow/solver.h"
#include "analysis/host/interpreter.h"
#include "analysis/host/later_uses.h"
#include "analysis/host/wording.h"

#include <map>

namespace gpuls::host {
namespace {

/// A copy of less is not worth a note.
constexpr int64_t fewestBytesToNote = 64;

struct Analysis {
  using State = host::State;

  void transfer(flow::Node node, State& state) const {
    Interpreter(program, layout, state, observations).run(trips.origins[node]);
  }

  void follow(const flow::Edge& edge, State& state) const {
    const Program::Node& test = program.nodes[trips.origins[edge.from]];
    if (edge.kind != flow::Edge::Kind::Next)
      for (const Assumption& assumption : edge.kind == flow::Edge::Kind::True ? test.whenTrue : test.whenFalse)
        Interpreter(program, layout, state).assume(assumption);
    state.fork = layout.forkOf(trips.origins[edge.to]);
  }

  const Program& program;
  const Layout& layout;
  const Trips& trips;
  /// Set once the states are final.
  Observations* observations = nullptr;
};

/// Decides which suspicions have a path that the user can follow.
class Judge {
public:
  explicit Judge(const Program& program) : program_(program), layout_(program), observations_(program) {
    const Trips trips(program, layout_);
    Analysis analysis{program, layout_, trips};
    State atEntry(program);
    Interpreter(program, layout_, atEntry).begin();
    const flow::Solution solution(trips.graph, analysis, std::move(atEntry));
    analysis.observations = &observations_;
    solution.forEach([&](flow::Node node, const State& state) {
      observations_.copiesSeen[trips.origins[node]] += state.isImpossible ? 0 : 1;
    });
    for (const Suspicion& suspicion : observations_.suspicions)
      copiesWith_[keyOf(suspicion)].insert(suspicion.copy);
  }

  std::vector<Finding> findings(size_t ownPlaces, Unit unit, NeverSet isNeverSet) {
    std::vector<Finding> found;
    if (observations_.suspicions.empty())
      return found;
    LaterUses later(program_, observations_);
    std::vector<Suspicion>& suspicions = observations_.suspicions;
    stableSort(suspicions,
               [](const Suspicion& left, const Suspicion& right) { return left.operation < right.operation; });
    std::set<Key> judged;
    std::set<Key> reported;
    const auto own = [&](BufferId buffer) {
      return buffer != noPlace && placeOf(buffer) < ownPlaces ? placeOf(buffer) : noPlace;
    };
    for (const Suspicion& suspicion : suspicions) {
      if (reported.contains(remedyOf(suspicion)) || isCalleesOwn(suspicion) ||
          (!hasPath(suspicion) && !failsWheneverRun(suspicion, isNeverSet)) ||
          !judged.insert(keyOf(suspicion)).second || !isBorneOut(suspicion, later))
        continue;
      reported.insert(remedyOf(suspicion));
      const Event* cause = program_.ownEventOf(suspicion.cause);
      const Event* event = program_.ownEventOf(suspicion.operation);
      found.push_back({describe(suspicion, program_, layout_, unit), suspicion.fault, event ? event : cause, cause,
                       own(suspicion.buffer), own(suspicion.twin),
                       suspicion.fault == Fault::Absent && suspicion.fork == flow::Graph::entry});
    }
    return found;
  }

private:
  using Key = std::tuple<Fault, OperationId, BufferId>;

  static Key keyOf(const Suspicion& suspicion) { return {suspicion.fault, suspicion.operation, suspicion.buffer}; }

  /// Suspicions that one repair would end get one finding.
  static Key remedyOf(const Suspicion& suspicion) {
    switch (suspicion.fault) {
    case Fault::HostDoesNotWait:
    case Fault::ManagedReadTooEarly: return {Fault::HostDoesNotWait, suspicion.cause, noPlace};
    case Fault::CopyReversed: return {Fault::CopyNeverRead, suspicion.operation, noPlace};
    case Fault::UsedBesideTest:
    case Fault::Overrun:
    case Fault::CopyInWrongUnit:
    case Fault::CopyChangesNothing:
    case Fault::CopyNeverRead: return {suspicion.fault, suspicion.operation, noPlace};
    default: return {suspicion.fault, suspicion.cause, suspicion.buffer};
    }
  }

  uint32_t ownCallOf(uint32_t frame) const { return program_.frames[frame].outermost; }

  /// The callee's own check reports it.
  bool isCalleesOwn(const Suspicion& suspicion) const {
    const uint32_t call = ownCallOf(program_.operations[suspicion.operation].frame);
    if (call == 0)
      return false;
    const Program::Variable& variable = program_.places[placeOf(suspicion.buffer)];
    if (ownCallOf(variable.frame) == call || suspicion.fault == Fault::CopyNeverRead ||
        suspicion.fault == Fault::Absent || suspicion.fault == Fault::UsedBesideTest)
      return true;
    const bool needsCaller = (suspicion.fault == Fault::StaleOnHost || suspicion.fault == Fault::StaleOnDevice) &&
                             !isMirror(suspicion.buffer) && !isMirror(suspicion.twin);
    if (needsCaller || suspicion.cause == noOperation || ownCallOf(program_.operations[suspicion.cause].frame) != call)
      return false;
    const Layout::Loop loop = layout_.innermostLoop(program_.operations[suspicion.operation].node);
    return suspicion.cause < suspicion.operation || loop.first >= program_.frames[call].start;
  }

  /// No test can save the use of a program's device data that nothing sets anywhere.
  bool failsWheneverRun(const Suspicion& suspicion, NeverSet isNeverSet) const {
    const Program::Variable& variable = program_.places[placeOf(suspicion.buffer)];
    return isNeverSet && (suspicion.fault == Fault::NotAllocated || suspicion.fault == Fault::Unwritten) &&
           suspicion.cause == noOperation && suspicion.fork == flow::noNode && variable.parent == noPlace &&
           variable.lifetime == Place::Lifetime::Global && variable.declared->memory == Memory::Device &&
           isNeverSet(*variable.declared);
  }

  bool hasPath(const Suspicion& suspicion) const {
    if (suspicion.isUnsure)
      return false;
    const Program::Operation& operation = program_.operations[suspicion.operation];
    // A test in a callee may be there for other callers.
    if (operation.frame != 0 && layout_.isTestedSince(program_.frames[operation.frame].start, operation.node))
      return false;
    // An array that is absent may be one of no elements, but a scalar has nothing to do with the bounds of a loop.
    if (suspicion.fork != flow::noNode)
      return layout_.followsBothWays(suspicion.fork, operation.node,
                                     /*inAnyLoop=*/suspicion.fault == Fault::Absent &&
                                         program_.places[placeOf(suspicion.buffer)].declared->isScalar);
    if (copiesWith_.at(keyOf(suspicion)).size() == observations_.copiesSeen[operation.node])
      return true;
    // What holds on only some trips of a loop must not stand under a test, which may pick the others, nor in a loop of
    // a callee, which may be empty on these.
    const Layout::Loop outermost = layout_.outermostLoop(operation.node);
    const flow::Node callStart = program_.frames[operation.frame].start;
    const bool isInCalledLoop = outermost.first <= callStart && layout_.innermostLoop(operation.node).first > callStart;
    return !isInCalledLoop && !layout_.isTestedSince(outermost.first, operation.node);
  }

  /// Two variables may be meant to differ. The evidence that they are not is that the change is of no use as it is.
  bool isBorneOut(const Suspicion& suspicion, LaterUses& later) const {
    const bool isWorthNote = suspicion.bytes.constant().value_or(fewestBytesToNote) >= fewestBytesToNote;
    const bool isMapped = isMirror(suspicion.buffer) || (suspicion.twin != noPlace && isMirror(suspicion.twin));
    switch (suspicion.fault) {
    case Fault::StaleOnHost: return isMapped || isResultLost(suspicion, later) || isFetchedTooLate(suspicion, later);
    case Fault::CopyReversed:
      return !later.mayBeRead(suspicion.buffer, suspicion.operation) &&
             !later.mayReachHost(suspicion.buffer, suspicion.cause, /*isResult=*/false) &&
             later.mayBeRead(suspicion.twin, suspicion.operation);
    case Fault::StaleOnDevice:
      return isMapped ||
             !later.mayBeReadAsItIs(suspicion.twin, suspicion.operation, *program_.operations[suspicion.cause].event);
    case Fault::CopyChangesNothing: return isWorthNote;
    case Fault::CopyNeverRead: return isWorthNote && !later.mayBeRead(suspicion.buffer, suspicion.operation);
    default: return true;
    }
  }

  bool isResultLost(const Suspicion& suspicion, LaterUses& later) const {
    const bool wasFetched = has(suspicion.start, Touch::Kind::Consumes, suspicion.twin);
    return !later.mayReachHost(suspicion.twin, suspicion.cause, /*isResult=*/wasFetched) &&
           !(mayBeScratch(suspicion) && later.hasOtherResult(suspicion.cause, suspicion.twin));
  }

  /// The host reads its copy again and again in the loop that changes the twin, and gets the twin only afterwards.
  bool isFetchedTooLate(const Suspicion& suspicion, LaterUses& later) const {
    const flow::Node read = program_.operations[suspicion.operation].node;
    const flow::Node change = program_.operations[suspicion.cause].node;
    const Layout::Loop loop =
        layout_.innermostLoop(change).contains(read) ? layout_.innermostLoop(change) : layout_.outermostLoop(change);
    return loop.contains(read) &&
           later.isCopiedOnlyAfter(program_.nodes[loop.first].begin, program_.nodes[loop.last].end, suspicion.twin,
                                   suspicion.buffer);
  }

  bool has(OperationId operation, Touch::Kind kind, BufferId buffer) const {
    return operation != noOperation && llvm::is_contained(observations_.touches[operation], Touch{kind, buffer});
  }

  /// The launch has read the twin too, and the host has not fetched that before, so it may be only room to work in.
  bool mayBeScratch(const Suspicion& suspicion) const {
    return !has(suspicion.start, Touch::Kind::Consumes, suspicion.twin) &&
           (has(suspicion.cause, Touch::Kind::Feeds, suspicion.twin) ||
            has(suspicion.cause, Touch::Kind::Consumes, suspicion.twin));
  }

  const Program& program_;
  Layout layout_;
  Observations observations_;
  std::map<Key, llvm::SmallDenseSet<uint32_t, 2>> copiesWith_;
};

} // namespace

std::vector<Finding> check(const Procedure& procedure, Callees callees, Unit unit, NeverSet isNeverSet) {
  const Program program = expand(procedure, callees);
  return Judge(program).findings(procedure.places.size(), unit, isNeverSet);
}

} // namespace gpuls::host
