#include "analysis/hip/host/zero_sizes.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::hip {

using host::Amount;

void ZeroSizes::noteTest(const Amount& size) {
  size.substituted([&](uint32_t input) { return Amount::input(testedInputs_.emplace_back(input)); });
}

std::vector<host::PlaceId> ZeroSizes::optionalSince(Mark mark) const {
  const auto zeroIfTested = [&](uint32_t input) {
    return llvm::is_contained(llvm::drop_begin(testedInputs_, mark.tests), input) ? Amount::of(0)
                                                                                  : Amount::input(input);
  };
  std::vector<host::PlaceId> places;
  for (const auto& [place, bytes] : llvm::drop_begin(allocations_, mark.allocations))
    if (bytes.known() && bytes.substituted(zeroIfTested) != bytes)
      places.push_back(place);
  return places;
}

} // namespace gpuls::hip
