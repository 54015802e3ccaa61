#pragma once

#include "analysis/verify/meetings.h"
#include "analysis/verify/observer.h"
#include "analysis/verify/races.h"

namespace gpuls::verify {

/// What a block that is not in the grid would do. It changes no global memory, and shows no faults.
struct Ghost {
  /// The first time that each store was sure to go to elements that are there, and that no real thread wrote.
  llvm::MapVector<const Op*, Mark> freshWrites;
  llvm::DenseSet<const Op*> attempts;
  /// A guard tests an index with an argument added to it, so the launch may be meant to cover only a part.
  bool isShifted = false;
};

/// What is known of the block that is being run.
struct BlockState {
  const Sample& sample;
  Meetings meetings;
  Ghost* ghost = nullptr;
  Cohort cohort;
  /// Since the last barrier, these have waited for another thread by way of memory, as for a lock.
  LaneSet waited;
  /// One of those may have waited for a thread of its own block.
  bool hasWaitedInBlock = false;
  /// It has been taken one way where some blocks may go the other, so the only evidence is what any
  /// block would do alike: its accesses to shared memory and locals, at places that do not rest on its index.
  bool isDoubted = false;
  bool hasWritten = false;
  bool hasWaited = false;
  double weight = 1;
  bool isWeightGuessed = false;
};

/// A part of what a copy carries.
struct Chunk {
  int64_t bytes = 0;
  Value value;
};

/// The state of one run of a launch. The threads of a block run in step, and blocks one after the other.
struct Machine {
  Machine(const Program& program, const Shape& shape, bool isAmd, Budget& budget)
      : program(program), shape(shape), budget(budget), registers(program.slots), memory(budget),
        timeline(shape.warpSize), sightings(timeline), races(program, memory, timeline, sightings, budget, isAmd),
        reachedBlocks(program.blocks.size()) {}

  const Program& program;
  Shape shape;
  Budget& budget;
  std::vector<Register> registers;
  Memory memory;
  Timeline timeline;
  Sightings sightings;
  RaceDetector races;
  std::optional<BlockState> block;

  Observer* observer = nullptr;
  /// The sightings of an earlier run, which this one repeats to fill them in.
  llvm::MutableArrayRef<Sighting> portraits;
  /// By lane, between the two halves of a copy.
  std::vector<std::vector<Chunk>> clipboard;
  /// By object: which lane last read an element that is not known, and the identity of its address.
  llvm::DenseMap<uint32_t, std::pair<Lane, uint64_t>> unknownReads;

  std::vector<bool> reachedBlocks;
  /// An overflow hid what the access there does.
  llvm::DenseSet<runs::Site> unjudgedSites;
  std::string shortfall;

  Cohort& cohort() { return block->cohort; }
  unsigned laneCount() const { return block->sample.threads.size(); }
  bool isEvidence(Lane lane) const { return block->cohort.certain.contains(lane) && !block->ghost; }
  bool hasUniformOperands(const Op& op) const {
    return llvm::all_of(op.operands, [&](Slot slot) { return registers[slot].isUniform(); });
  }

  /// Gives each of the lanes `valueOf(lane)`. If that is the same for all, the other lanes get it too.
  template <typename ValueOf>
  void assign(Register& target, const LaneSet& lanes, bool isUniform, ValueOf valueOf) {
    if (isUniform) {
      target.setUniform(valueOf(lanes.first()));
      return;
    }
    Value* values = target.update(laneCount(), budget);
    lanes.forEach([&](Lane lane) { values[lane] = valueOf(lane); });
    budget.spend(lanes.count());
  }

  /// The value decides a branch or an address, or leaves the kernel. If it is tainted, its fault now matters.
  void use(const Value& value, Lane lane) {
    if (value.has(Value::Tainted) && value.origin() && isEvidence(lane) && !block->isDoubted)
      sightings.add(value.taint(), value.origin());
  }

  Time beginEvent(const Op& op);
  Occurrence occurrenceOf(const Op& op) const { return {op.source, op.site, block->weight, block->isWeightGuessed}; }
  void fallShort(const std::string& reason);
  /// Carries out an operation for the cohort.
  void execute(const Op& op);
};

} // namespace gpuls::verify
