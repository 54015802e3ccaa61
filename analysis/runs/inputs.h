#pragma once

#include "analysis/runs/launch.h"

namespace gpuls::runs {

/// A number for each term.
using Choice = std::vector<std::optional<int64_t>>;

/// Sizes that nothing ties together start out equal, as they most often are.
inline constexpr int64_t plainSize = 100;
inline constexpr int64_t largestSize = int64_t{1} << 24;

/// What the shape of a launch shows about one of its inputs.
struct Input {
  enum class Role : uint8_t {
    /// The shape does not show what it may be. At most it is tested, to choose between shapes.
    StandIn,
    /// An extent of the block rests on it.
    BlockSize,
    /// The grid grows with it.
    Size,
  };

  Term term = 0;
  Role role = Role::StandIn;
  /// The grid divides it by these and rounds down, so the caller is taken to see that nothing is left over.
  std::vector<Term> exactDivisors;
  /// The grid divides it by these and rounds up, so it need not be a multiple.
  std::vector<Term> looseDivisors;
  /// With a block of `min(n, 256)`, a smaller `n` fills its one block, and so shows nothing about a larger.
  int64_t least = INT64_MIN;
  /// It is an extent of the launch that could not be followed, so it may well be 1.
  bool isBareExtent = false;

  /// A number near `wanted` that suits the divisors, which have these values.
  int64_t fitted(int64_t wanted, const Choice& values) const;
};

std::vector<Input> classifyInputs(const Launch& launch);

/// An argument of `min(64, n)` says that the kernel may get less than a whole tile. If the scenario gives it a whole
/// one, this is the launch with half of one. Its terms start with those of the launch.
std::optional<Launch> withHalfTile(const Launch& launch, const Scenario& scenario);

/// The numbers that are tried first, before they are fitted.
Choice plainChoice(const Launch& launch, llvm::ArrayRef<Input> inputs, int64_t blockSize);

} // namespace gpuls::runs
