#include "analysis/verify/thread_operations.h"

namespace gpuls::verify {
namespace {

class OperationRun {
public:
  OperationRun(Machine& machine, const Op& op)
      : machine_(machine), block_(*machine.block), cohort_(block_.cohort), op_(op), warpSize_(machine.shape.warpSize) {}

  void run() {
    const Shape& shape = machine_.shape;
    const std::vector<runs::Thread>& threads = block_.sample.threads;
    switch (op_.operation) {
    case Operation::ThreadIndex:
      return giveIndex(shape.block[op_.detail] == 1, [&](Lane lane) { return threads[lane].thread[op_.detail]; });
    case Operation::BlockIndex:
      return giveIndex(!shape.iterates || shape.grid[op_.detail] == 1,
                       [&](Lane lane) { return threads[lane].block[op_.detail]; });
    case Operation::Lane: return giveIndex(false, [&](Lane lane) { return lane % warpSize_; });
    case Operation::BlockSize: return give(true, [&](Lane) { return Value::known(shape.block[op_.detail]); });
    case Operation::GridSize: return give(true, [&](Lane) { return Value::known(shape.grid[op_.detail]); });
    case Operation::BarrierCount: countVotes(); [[fallthrough]];
    case Operation::Barrier: return barrier();
    case Operation::GridSync: return gridSync();
    case Operation::WarpSync: return warpSync();
    case Operation::Shuffle: return shuffle();
    case Operation::Ballot:
    case Operation::Match:
    case Operation::WarpReduce: return gather();
    case Operation::Overwrite: overwrite(); [[fallthrough]];
    case Operation::Harmless:
    case Operation::Arbitrary: return giveUnknown();
    }
  }

private:
  const Register& operand(size_t place) const { return machine_.registers[op_.operands[place]]; }

  template <typename ValueOf>
  void give(bool isUniform, ValueOf valueOf) {
    for (const Slot slot : op_.results)
      machine_.assign(machine_.registers[slot], cohort_.present, isUniform, valueOf);
  }

  template <typename IndexOf>
  void giveIndex(bool isUniform, IndexOf indexOf) {
    const unsigned flags =
        Value::Varying | Value::Indexed | (op_.operation == Operation::BlockIndex ? Value::OfBlock : 0);
    give(isUniform, [&](Lane lane) { return Value::known(signExtended(indexOf(lane), op_.width), flags); });
  }

  void giveUnknown() {
    const Time now = machine_.beginEvent(op_);
    uint64_t count = 0;
    if (op_.operation == Operation::Arbitrary)
      give(false, [&](Lane) { return Value::unknown(mix(now, ++count), Value::Varying | Value::Indexed); });
    else
      give(true, [&](Lane) { return Value::vague(mix(now, ++count)); });
  }

  void overwrite() {
    const Time now = machine_.beginEvent(op_);
    block_.hasWritten = true;
    for (const Slot slot : op_.operands)
      for (const Lane lane : cohort_.lanes)
        if (const uint32_t object = machine_.registers[slot][lane].object;
            object != 0 && machine_.memory[object].space != runs::Space::Constant)
          machine_.memory.forget(object, now);
    machine_.budget.spend(op_.operands.size() * cohort_.lanes.size());
  }

  void barrier() {
    machine_.races.endInterval();
    machine_.timeline.passBarrier();
    block_.waited = {};
    block_.hasWaitedInBlock = false;
    block_.meetings.barrier(op_.site, cohort_);
    if (block_.meetings.isOutOfStep())
      cohort_.certain = {};
  }

  void gridSync() {
    barrier();
    machine_.memory.forgetAll(machine_.beginEvent(op_));
    machine_.timeline.passGridSync();
    if (!cohort_.certain.any())
      machine_.timeline.leaveGridOrder();
  }

  void countVotes() {
    Tally tally;
    int64_t count = 0;
    for (const Lane lane : cohort_.lanes) {
      note(tally, operand(0)[lane], lane);
      count += operand(0)[lane].bits != 0;
    }
    machine_.budget.spend(cohort_.lanes.size());
    give(true, [&](Lane) { return tally.result(signExtended(count, op_.width)); });
  }

  /// The lanes of its warp that a lane's mask names, and the lane itself.
  uint64_t maskOf(Lane lane) const {
    const Value& mask = operand(0)[lane];
    const uint64_t named = mask.isNumber() ? mask.bits | uint64_t{1} << (lane % warpSize_) : ~uint64_t{0};
    return named & block_.sample.lanes.ofWarp(lane / warpSize_, warpSize_);
  }

  void warpSync() {
    machine_.beginEvent(op_);
    LaneSet done;
    for (const Lane lane : cohort_.lanes) {
      if (done.contains(lane))
        continue;
      const unsigned warp = lane / warpSize_;
      const uint64_t mask = maskOf(lane);
      const bool isWhole = mask == block_.sample.lanes.ofWarp(warp, warpSize_);
      machine_.timeline.syncWarp(warp, mask, isWhole);
      machine_.budget.spend(isWhole ? warpSize_ : warpSize_ * std::popcount(mask));
      block_.meetings.warpSync(warp, mask, mask & cohort_.present.ofWarp(warp, warpSize_));
      forEachOf(mask, lane, [&](Lane member) { done.insert(member); });
    }
    if (block_.meetings.isOutOfStep())
      cohort_.certain = {};
  }

  void shuffle() {
    const auto sourceOf = [&](Lane lane) -> std::optional<Lane> {
      const Value& source = operand(2)[lane];
      const Lane other = lane - lane % warpSize_ + (source.bits & (warpSize_ - 1));
      return source.isNumber() && cohort_.present.contains(other) ? std::optional(other) : std::nullopt;
    };
    give(operand(1).isUniform(), [&](Lane lane) {
      const std::optional<Lane> source = sourceOf(lane);
      if (operand(1).isUniform())
        return operand(1)[lane];
      if (!source)
        return Value::vague(mix(operand(1)[lane].identity(), operand(2)[lane].identity()));
      // Two lanes that swap values often go on to work out the same one, each in its own order.
      const Value& value = operand(1)[*source];
      const bool swaps = *source != lane && sourceOf(*source) == lane && value.has(Value::Unknown);
      return value.with(Value::Varying | (swaps ? Value::Vague : 0));
    });
    noteExchange();
  }

  /// What several lanes' values have in common.
  struct Tally {
    uint64_t identity = 0;
    unsigned flags = Value::Varying;

    Value result(int64_t bits) const {
      return (flags & Value::Unknown) != 0 ? Value::unknown(identity, flags) : Value::known(bits, flags);
    }
  };

  void note(Tally& tally, const Value& value, Lane lane) const {
    tally.identity = mix(tally.identity, value.identity());
    tally.flags |= value.flags | (cohort_.sure.contains(lane) ? 0 : Value::Unknown | Value::Vague);
  }

  /// A ballot, a match or a reduction.
  void gather() {
    const auto agree = [&](Lane first, Lane second) {
      return llvm::all_of(llvm::drop_begin(op_.operands), [&](Slot slot) {
        return machine_.registers[slot][first].isSame(machine_.registers[slot][second]);
      });
    };
    std::optional<std::pair<unsigned, uint64_t>> group;
    Value result;
    give(false, [&](Lane lane) {
      const unsigned warp = lane / warpSize_;
      const uint64_t members = maskOf(lane) & cohort_.present.ofWarp(warp, warpSize_);
      if (std::exchange(group, {{warp, members}}) == std::pair(warp, members) && op_.operation != Operation::Match)
        return result;
      Tally tally;
      if (op_.operation == Operation::WarpReduce || !operand(0)[lane].isNumber())
        tally.flags |= Value::Unknown;
      uint64_t bits = 0;
      forEachOf(members, lane, [&](Lane member) {
        for (const Slot slot : llvm::drop_begin(op_.operands))
          note(tally, machine_.registers[slot][member], member);
        if (op_.operation == Operation::Match ? agree(lane, member) : operand(1)[member].bits != 0)
          bits |= uint64_t{1} << (member % warpSize_);
      });
      if (op_.operation == Operation::Match)
        tally.identity = mix(tally.identity, bits);
      machine_.budget.spend(warpSize_);
      return result = tally.result(signExtended(bits, op_.width));
    });
    noteExchange();
  }

  void noteExchange() {
    for (unsigned warp = 0; warp * warpSize_ < machine_.laneCount(); ++warp)
      if (cohort_.present.ofWarp(warp, warpSize_) != 0)
        machine_.timeline.exchangeInWarp(warp);
  }

  /// The lanes of a mask, in the warp of `lane`.
  void forEachOf(uint64_t mask, Lane lane, llvm::function_ref<void(Lane)> visit) const {
    for (; mask != 0; mask &= mask - 1)
      visit(lane - lane % warpSize_ + std::countr_zero(mask));
  }

  Machine& machine_;
  BlockState& block_;
  Cohort& cohort_;
  const Op& op_;
  unsigned warpSize_;
};

} // namespace

void runOperation(Machine& machine, const Op& op) { OperationRun(machine, op).run(); }

} // namespace gpuls::verify
