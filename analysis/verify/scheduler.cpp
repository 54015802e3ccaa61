#include "analysis/verify/scheduler.h"

#include "analysis/verify/loop_run.h"

namespace gpuls::verify {
namespace {

constexpr unsigned stepsToEnterBlock = 32;

} // namespace

Scheduler::Scheduler(Machine& machine)
    : machine_(machine), program_(machine.program), arrivals_(program_.blocks.size()), assumptions_(machine) {
  for (const Loop& loop : program_.loops) {
    LoopState& state = loops_.emplace_back(LoopState{ExitTests(loop.tests)});
    state.starts.resize(program_.blocks[loop.header].phis.size());
    state.advanced.resize(state.starts.size());
  }
}

void Scheduler::runBlock(const Sample& sample, Ghost* ghost) {
  machine_.block.emplace(BlockState{sample, Meetings(sample, machine_.shape.warpSize, machine_.sightings), ghost});
  machine_.block->weight = sample.weight;
  assumptions_.beginBlock();
  machine_.timeline.beginBlock();
  machine_.memory.beginBlock(machine_.timeline.next());
  arrivals_.front() = {sample.lanes, sample.lanes, {}, false};
  runRange(0, program_.blocks.size());
  machine_.races.endInterval();
  if (!ghost && !machine_.budget.isSpent() && !machine_.block->meetings.endBlock())
    machine_.fallShort("its threads wait for each other at different places");
}

void Scheduler::runRange(BlockId first, BlockId end) {
  machine_.budget.spend((end - first) / 4);
  for (BlockId id = first; id < end && !machine_.budget.isSpent(); ++id) {
    if (arrivals_[id].isEmpty)
      continue;
    const uint32_t loop = program_.blocks[id].loop;
    if (loop == none) {
      runBasicBlock(id);
      continue;
    }
    openLoops_.push_back(loop);
    runLoop(*this, program_.loops[loop], loops_[loop]);
    openLoops_.pop_back();
    id = program_.loops[loop].end - 1;
  }
}

void Scheduler::runTrip(const Loop& loop) {
  runBasicBlock(loop.header);
  runRange(loop.header + 1, loop.end);
}

void Scheduler::runBlindTrip(const Loop& loop) {
  Observer* observer = std::exchange(machine_.observer, nullptr);
  ++blindTrips_;
  runTrip(loop);
  --blindTrips_;
  machine_.observer = observer;
}

void Scheduler::gatherCohort(Arrivals& arrivals) {
  Cohort& cohort = machine_.cohort();
  if (cohort.present != arrivals.present) {
    cohort.present = arrivals.present;
    cohort.lanes.clear();
    cohort.present.forEach([&](Lane lane) { cohort.lanes.push_back(lane); });
    machine_.budget.spend(cohort.lanes.size() / 2);
  }
  cohort.sure = arrivals.sure | (arrivals.rejoining & arrivals.present);
  cohort.certain = isBlind() || machine_.block->meetings.isOutOfStep() ? LaneSet() : cohort.sure;
  arrivals = {};
}

void Scheduler::runBasicBlock(BlockId id) {
  const BasicBlock& block = program_.blocks[id];
  const Cohort& cohort = machine_.cohort();
  machine_.budget.spend(stepsToEnterBlock);
  gatherCohort(arrivals_[id]);
  if (cohort.lanes.empty())
    return;
  if (!machine_.block->ghost && cohort.certain.any())
    machine_.reachedBlocks[id] = true;
  for (const Phi& phi : block.phis)
    std::swap(machine_.registers[phi.value], machine_.registers[phi.incoming]);
  for (const Op& op : block.ops) {
    if (machine_.budget.isSpent())
      return;
    machine_.execute(op);
    if (op.code != Op::Code::Compute || op.index == none)
      continue;
    LoopState& loop = loops_[openLoops_.back()];
    if (loop.repeatsTests)
      loop.tests.repeat(machine_, op);
    else if (!isBlind())
      loop.tests.record(machine_, op);
  }
  if (block.edges.size() == 2)
    branch(id);
  else if (block.edges.size() == 1)
    take(block.edges.front(), cohort.present, cohort.sure);
}

void Scheduler::branch(BlockId id) {
  const BasicBlock& block = program_.blocks[id];
  const Cohort& cohort = machine_.cohort();
  if (const std::optional<size_t> way = assumptions_.wayAt(id, openLoops_.size())) {
    take(block.edges[*way], cohort.present, cohort.sure);
    return;
  }
  const Register& conditions = machine_.registers[block.condition];
  std::array<LaneSet, 2> ways;
  LaneSet undecided;
  if (conditions.isUniform() && conditions[0].isKnown()) {
    ways[conditions[0].bits == 0] = cohort.present;
  } else {
    for (const Lane lane : cohort.lanes) {
      const Value& condition = conditions[lane];
      (condition.isKnown() ? ways[condition.bits == 0] : undecided).insert(lane);
      machine_.use(condition, lane);
    }
    machine_.budget.spend(cohort.lanes.size());
  }
  const auto traps = [&](size_t way) { return program_.blocks[block.edges[way].target].traps; };
  if (traps(0) != traps(1)) {
    // An assertion is taken to hold unless it is known not to.
    const size_t way = traps(0) ? 1 : 0;
    take(block.edges[way], ways[way] | undecided, cohort.sure);
    return;
  }
  if (undecided.any()) {
    machine_.assign(doubts_, undecided, false, [&](Lane lane) {
      const Value& condition = conditions[lane];
      return cohort.sure.contains(lane)
                 ? Value::unknown(condition.identity(), condition.flags)
                 : Value::unknown(mix(doubts_[lane].bits, condition.identity()), doubts_[lane].flags | condition.flags);
    });
    if (block.join != none) {
      arrivals_[block.join].rejoining |= undecided & cohort.sure;
      arrivals_[block.join].isEmpty = false;
    }
  }
  for (const auto [edge, lanes] : llvm::zip_equal(block.edges, ways))
    take(edge, lanes | undecided, cohort.sure - undecided);
}

void Scheduler::take(const Edge& edge, const LaneSet& lanes, const LaneSet& sure) {
  if (!lanes.any())
    return;
  Arrivals& arrivals = arrivals_[edge.target];
  const bool isFirst = !arrivals.present.any();
  for (const Edge::Move& move : edge.moves) {
    const Register& from = machine_.registers[move.from];
    Register& to = machine_.registers[move.to];
    const bool isUniform =
        from.isUniform() && (isFirst || (to.isUniform() && to[0].isSame(from[0]) && to[0].flags == from[0].flags));
    machine_.assign(to, lanes, isUniform, [&](Lane lane) {
      return arrivals.present.contains(lane) ? merge(to[lane], from[lane], doubts_[lane]) : from[lane];
    });
  }
  machine_.budget.spend(edge.moves.size());
  arrivals.present |= lanes;
  arrivals.sure |= lanes & sure;
  arrivals.isEmpty = false;
  for (const uint32_t loop : llvm::reverse(openLoops_)) {
    if (edge.target < program_.loops[loop].end)
      break;
    loops_[loop].left |= lanes;
  }
}

} // namespace gpuls::verify
