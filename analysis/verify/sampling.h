#pragma once

#include "analysis/verify/lanes.h"

namespace gpuls::verify {

using Extents = std::array<uint32_t, 3>;

struct Shape {
  Extents grid{};
  Extents block{};
  /// The grid counts the iterations of a parallel loop.
  bool iterates = false;
  unsigned warpSize = 32;

  double blocks() const { return static_cast<double>(grid[0]) * grid[1] * grid[2]; }
};

/// A block to be run, or a batch of iterations.
struct Sample {
  /// By lane.
  std::vector<runs::Thread> threads;
  LaneSet lanes;
  /// How many like it it stands for.
  double weight = 1;
  /// How many of the grid's blocks that is.
  double blocks = 1;
  /// The run is as good as complete without it.
  bool isSpare = false;
};

/// The most telling come first: the first two hold the start and the end of the grid.
std::vector<Sample> samplesOf(const Shape& shape);

/// Any one block, which need not lie in the grid. `firstThread` is added to the index of each thread.
Sample blockAt(const Shape& shape, const Extents& block, const Extents& firstThread = {});

} // namespace gpuls::verify
