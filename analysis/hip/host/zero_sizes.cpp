#include "analysis/hip/host/zero_sizes.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::hip {

using host::Amount;

void ZeroSizes::noteTest(const Amount& size) {
  size.substituted([&](uint32_t input) { return Amount::input(testedInputs_.emplace_back(input)); });
}

void ZeroSizes::excuseTestsSince(Mark mark, host::Procedure& code) const {
  const auto zeroIfTested = [&](uint32_t input) {
    return llvm::is_contained(llvm::drop_begin(testedInputs_, mark.tests), input) ? Amount::of(0)
                                                                                  : Amount::input(input);
  };
  const auto isOptional = [&](const Amount& bytes) {
    return bytes.known() && bytes.substituted(zeroIfTested) != bytes;
  };
  // The first test may be part of the step that was open at the mark.
  if (llvm::any_of(llvm::drop_begin(allocations_, mark.allocations), isOptional))
    for (host::Step& step : llvm::drop_begin(code.steps, mark.steps - 1))
      step.testsSize = true;
}

} // namespace gpuls::hip
