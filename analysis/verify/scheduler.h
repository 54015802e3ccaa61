#pragma once

#include "analysis/verify/assumptions.h"
#include "analysis/verify/exit_tests.h"

namespace gpuls::verify {

/// The threads that are due at a basic block.
struct Arrivals {
  LaneSet present;
  LaneSet sure;
  /// These took both ways at a branch on unknown data, and those ways meet here.
  LaneSet rejoining;
  bool isEmpty = true;
};

/// What is kept of a loop while it runs.
struct LoopState {
  ExitTests tests;
  /// The threads that have taken an exit. One that also goes on did so on unknown data.
  LaneSet left;
  /// The trip stands for those that are skipped.
  bool repeatsTests = false;
  /// For each phi of the header: what it was at the start of a trip, and what it will be after the skipped ones.
  std::vector<Register> starts;
  std::vector<Register> advanced;
};

/// Takes the threads of a block through the program, one basic block at a time. At a branch on unknown data a thread
/// goes both ways, and its values are merged where those meet.
class Scheduler {
public:
  explicit Scheduler(Machine& machine);

  void runBlock(const Sample& sample, Ghost* ghost = nullptr);

  // For the sampling of loops:
  Machine& machine() { return machine_; }
  Arrivals& arrivalsAt(BlockId block) { return arrivals_[block]; }
  size_t depth() const { return openLoops_.size(); }
  bool isBlind() const { return blindTrips_ != 0; }
  void runTrip(const Loop& loop);
  /// A trip that stands for any number of them. It shows nothing, and its writes may or may not happen.
  void runBlindTrip(const Loop& loop);

private:
  void runRange(BlockId first, BlockId end);
  void runBasicBlock(BlockId id);
  void gatherCohort(Arrivals& arrivals);
  void branch(BlockId id);
  void take(const Edge& edge, const LaneSet& lanes, const LaneSet& sure);

  Machine& machine_;
  const Program& program_;
  std::vector<Arrivals> arrivals_;
  Assumptions assumptions_;
  std::vector<LoopState> loops_;
  /// Innermost last.
  std::vector<uint32_t> openLoops_;
  unsigned blindTrips_ = 0;
  /// For each thread that is not sure, the unknown conditions that it has met since it was.
  Register doubts_;
};

} // namespace gpuls::verify
