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
  };

  Mark mark() const { return {testedInputs_.size(), allocations_.size()}; }
  /// The code asks whether it is zero.
  void noteTest(const host::Amount& size);
  void noteAllocation(host::PlaceId place, const host::Amount& bytes) { allocations_.emplace_back(place, bytes); }

  /// The places that have been allocated since the mark, with a size that has been tested since.
  std::vector<host::PlaceId> optionalSince(Mark mark) const;

private:
  std::vector<uint32_t> testedInputs_;
  std::vector<std::pair<host::PlaceId, host::Amount>> allocations_;
};

} // namespace gpuls::hip
