#pragma once

#include "analysis/host/events.h"

namespace gpuls::hip {

/// Finds the allocations that code leaves out where their size is zero, as `if (n > 0) hipMalloc(&p, n)` does. What
/// uses such memory later does nothing for that size, so the way without it is no fault.
class ZeroSizes {
public:
  /// How much has been noted so far.
  struct Mark {
    size_t tests = 0;
    size_t allocations = 0;
    size_t steps = 0;
  };

  Mark mark(const host::Procedure& code) const {
    return {testedInputs_.size(), allocations_.size(), code.steps.size()};
  }
  /// The code asks whether it is zero.
  void noteTest(const host::Amount& size);
  void noteAllocation(const host::Amount& bytes) { allocations_.push_back(bytes); }

  /// Sets `Step::testsSize` from the mark on, if memory has been allocated since with a size that has been tested
  /// since.
  void excuseTestsSince(Mark mark, host::Procedure& code) const;

private:
  std::vector<uint32_t> testedInputs_;
  std::vector<host::Amount> allocations_;
};

} // namespace gpuls::hip
