#include "analysis/host/later_uses.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::host {
namespace {

using Kind = Touch::Kind;

constexpr size_t searchesOfWholeProgram = 64;

/// It passes a loop that is taken to run, and is not also the way out after the last trip.
bool skipsLoop(const Program& program, const flow::Edge& edge) {
  const Step* step = program.nodes[edge.from].step;
  return step && step->entersLoop && edge.kind == flow::Edge::Kind::False && program.graph.isBranch(edge.from) &&
         llvm::all_of(program.graph.predecessors(edge.from), [&](flow::Node from) { return from < edge.from; });
}

} // namespace

LaterUses::LaterUses(const Program& program, const Observations& observations)
    : program_(program), observations_(observations),
      budget_(searchesOfWholeProgram * (program.nodes.size() + program.operations.size())) {
  llvm::DenseMap<BufferId, std::vector<OperationId>> writers;
  std::vector<BufferId> waiting;
  bool exposesAll = false;
  for (const auto [operation, touches] : llvm::enumerate(observations.touches))
    for (const Touch& touch : touches) {
      if (touch.buffer == noPlace)
        exposesAll = true;
      else if (touch.kind == Kind::Consumes)
        waiting.push_back(touch.buffer);
      else if (touch.kind != Kind::Feeds)
        writers[touch.buffer].push_back(operation);
    }
  for (const auto [place, variable] : llvm::enumerate(program.places))
    if (program.outlives(place) || variable.lifetime == Place::Lifetime::Parameter ||
        (exposesAll && variable.isExposed()))
      waiting.push_back(bufferOf(place));
  while (!waiting.empty()) {
    const BufferId buffer = waiting.back();
    waiting.pop_back();
    if (!useful_.insert(buffer).second)
      continue;
    for (const OperationId writer : writers.lookup(buffer))
      for (const Touch& touch : observations.touches[writer])
        if (touch.kind == Kind::Feeds)
          waiting.push_back(touch.buffer);
  }
}

bool LaterUses::search(BufferId buffer, OperationId after, llvm::function_ref<Verdict(OperationId, Kind)> judge) {
  const bool isExposed = program_.places[placeOf(buffer)].isExposed();
  bool isUsed = false;
  // Returns whether the values last to the end of the node.
  const auto scan = [&](OperationId begin, OperationId end) {
    const size_t cost = 1 + end - begin;
    isUsed |= cost > budget_;
    budget_ -= std::min(cost, budget_);
    for (OperationId operation = begin; operation < end && !isUsed; ++operation) {
      bool ends = false;
      for (const Touch& touch : observations_.touches[operation])
        if (touch.buffer == buffer || (touch.buffer == noPlace && isExposed)) {
          const Verdict verdict = touch.kind == Kind::Ends ? Verdict::Gone : judge(operation, touch.kind);
          ends |= verdict == Verdict::Gone;
          isUsed |= verdict == Verdict::Used;
        }
      if (ends)
        return false;
    }
    return !isUsed;
  };
  const flow::Node start = program_.operations[after].node;
  if (!scan(after + 1, program_.nodes[start].end))
    return isUsed;
  llvm::SmallDenseSet<flow::Node, 32> seen;
  for (std::vector<flow::Node> waiting{start}; !waiting.empty() && !isUsed;) {
    const flow::Node from = waiting.back();
    waiting.pop_back();
    for (const flow::Edge& edge : program_.graph.successors(from)) {
      if (skipsLoop(program_, edge) || !seen.insert(edge.to).second)
        continue;
      isUsed |= edge.to == flow::Graph::exit && program_.outlives(placeOf(buffer));
      if (scan(program_.nodes[edge.to].begin, program_.nodes[edge.to].end))
        waiting.push_back(edge.to);
    }
  }
  return isUsed;
}

bool LaterUses::mayBeRead(BufferId buffer, OperationId after) {
  return search(buffer, after,
                [](OperationId, Kind kind) { return kind == Kind::Changes ? Verdict::GoesOn : Verdict::Used; });
}

bool LaterUses::mayBeReadAsItIs(BufferId buffer, OperationId after, const Event& writer) {
  return search(buffer, after, [&](OperationId operation, Kind kind) {
    const Event* event = program_.operations[operation].event;
    if (event && event->origin == writer.origin && event->location.file == writer.location.file)
      return Verdict::GoesOn;
    return kind == Kind::Changes ? Verdict::Gone : Verdict::Used;
  });
}

bool LaterUses::mayReachHost(BufferId buffer, OperationId after, bool isResult) {
  return search(buffer, after, [&](OperationId operation, Kind kind) {
    if (kind != Kind::Changes)
      return kind == Kind::Consumes || hasOtherResult(operation, buffer) ? Verdict::Used : Verdict::GoesOn;
    const Program::Operation& writer = program_.operations[operation];
    const bool replaces = isResult && operation != after && std::holds_alternative<Launch>(writer.what) &&
                          !llvm::is_contained(observations_.touches[operation], Touch{Kind::Feeds, buffer});
    return replaces ? Verdict::Gone : Verdict::GoesOn;
  });
}

bool LaterUses::hasOtherResult(OperationId launch, BufferId buffer) const {
  const auto* work = std::get_if<Launch>(&program_.operations[launch].what);
  if (!work)
    return false;
  const auto& touches = observations_.touches[launch];
  const auto changes = [](const Touch& touch) { return touch.kind >= Kind::Changes; };
  llvm::SmallDenseSet<PlaceId> written;
  for (const Access& access : work->accesses)
    if (access.kind > Access::Kind::Read)
      written.insert(access.region.place);
  const bool writesUnknown = std::cmp_greater(written.size(), llvm::count_if(touches, changes));
  return work->hasOtherResults || writesUnknown || llvm::any_of(touches, [&](const Touch& touch) {
           return changes(touch) && touch.buffer != buffer && useful_.contains(touch.buffer);
         });
}

bool LaterUses::isCopiedOnlyAfter(OperationId begin, OperationId end, BufferId source, BufferId target) {
  const bool isExposed = program_.places[placeOf(source)].isExposed() || program_.places[placeOf(target)].isExposed();
  for (OperationId operation = begin; operation < program_.operations.size() && budget_ > 0; ++operation, --budget_) {
    const Program::Operation::What& what = program_.operations[operation].what;
    const auto& touches = observations_.touches[operation];
    const auto* copy = std::get_if<Copy>(&what);
    const bool changesTarget = llvm::any_of(
        touches, [&](const Touch& touch) { return touch.buffer == target && touch.kind >= Kind::Changes; });
    if (changesTarget)
      return operation >= end && copy && llvm::is_contained(touches, Touch{Kind::Consumes, source});
    const bool mayCopy = llvm::any_of(touches, [&](const Touch& touch) {
      return touch.buffer == source || touch.buffer == target || (touch.buffer == noPlace && isExposed);
    });
    const bool isUnknown = std::holds_alternative<Call>(what) || std::holds_alternative<Escape>(what);
    if (operation < end &&
        (copy ? copy->target.place != noPlace && copy->source.place != noPlace : isUnknown && mayCopy))
      return false;
  }
  return false;
}

} // namespace gpuls::host
