#pragma once

#include "analysis/verify/machine.h"

namespace gpuls::verify {

/// Finds the branches on unknown data at which a whole block can be taken one way, since the code there is plainly
/// meant to run. Each lies on the way that the one before it chose, so no two conditions exclude each other.
class Assumptions {
public:
  explicit Assumptions(Machine& machine) : machine_(machine) {}

  void beginBlock() { allowed_ = {0, none}; }
  /// The edge that all the threads take at the end of this basic block.
  std::optional<size_t> wayAt(BlockId id, size_t openLoops);

private:
  /// A run of basic blocks.
  struct Region {
    BlockId first = 0;
    BlockId end = 0;

    bool contains(BlockId id) const { return first <= id && id < end; }
  };

  std::optional<size_t> wayPastEarlyExit(const BasicBlock& block, const Value& condition);
  std::optional<size_t> wayToBarrier(BlockId id, const Value& condition, bool isRepeated);

  Machine& machine_;
  /// Where a way may be chosen: at first anywhere, then on the way to the last barrier that was chosen, and nowhere
  /// once
  /// the block has left that.
  Region allowed_;
};

} // namespace gpuls::verify
