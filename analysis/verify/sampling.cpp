#include "analysis/verify/sampling.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::verify {
namespace {

/// A grid of up to this many blocks, or a loop of up to this many warps, is run in full.
constexpr double fewBlocks = 8;
constexpr double fewWarps = 24;
/// So is a grid of up to this many, as long as its blocks are quick.
constexpr double severalBlocks = 48;
constexpr unsigned lanesInBatch = 256;

/// Distinct points of a grid, in the order in which they were first added.
class Points {
public:
  explicit Points(const Extents& grid) : grid_(grid) {}

  Extents last() const { return {grid_[0] - 1, grid_[1] - 1, grid_[2] - 1}; }
  Extents middle() const { return {grid_[0] / 2, grid_[1] / 2, grid_[2] / 2}; }

  /// One outside the grid is left out.
  void add(const Extents& point) {
    if (llvm::equal(point, grid_, std::less()) && !llvm::is_contained(points_, point))
      points_.push_back(point);
  }
  void addAlong(Extents point, unsigned axis, uint32_t index) {
    point[axis] = index;
    add(point);
  }
  void addAll() {
    for (uint32_t z = 0; z < grid_[2]; ++z)
      for (uint32_t y = 0; y < grid_[1]; ++y)
        for (uint32_t x = 0; x < grid_[0]; ++x)
          add({x, y, z});
  }
  /// The ends of the grid, their neighbours, and the middle.
  void addTelling() {
    add({});
    add(last());
    addAlong({}, 0, 1);
    add(middle());
    for (const unsigned axis : {0, 1, 2})
      addAlong({}, axis, 1);
    for (const unsigned axis : {0, 1, 2})
      addAlong(last(), axis, last()[axis] - 1);
    for (const unsigned axis : {0, 1, 2})
      addAlong({}, axis, last()[axis]);
  }

  llvm::ArrayRef<Extents> all() const { return points_; }

private:
  Extents grid_;
  std::vector<Extents> points_;
};

std::vector<Sample> blocksOf(const Shape& shape) {
  Points blocks(shape.grid);
  blocks.addTelling();
  if (shape.blocks() <= fewBlocks)
    blocks.addAll();
  const size_t needed = blocks.all().size();
  if (shape.blocks() <= severalBlocks)
    blocks.addAll();
  std::vector<Sample> samples;
  for (const Extents& block : blocks.all()) {
    Sample& sample = samples.emplace_back(blockAt(shape, block));
    sample.isSpare = samples.size() > needed;
    if (block == blocks.middle())
      sample.blocks = sample.weight = shape.blocks() - static_cast<double>(blocks.all().size() - 1);
  }
  return samples;
}

std::vector<Sample> batchesOf(const Shape& shape) {
  const Extents grid{static_cast<uint32_t>(llvm::divideCeil(shape.grid[0], shape.warpSize)), shape.grid[1],
                     shape.grid[2]};
  Points warps(grid);
  warps.addTelling();
  for (const Extents& warp :
       {Extents{0, 1, 1}, Extents{0, 2, 0}, Extents{0, 0, 2}, Extents{0, grid[1] - 1, grid[2] - 1}})
    warps.add(warp);
  if (static_cast<double>(grid[0]) * grid[1] * grid[2] <= fewWarps)
    warps.addAll();
  std::vector<Sample> batches;
  double iterations = 0;
  for (const Extents& warp : warps.all()) {
    if (batches.empty() || batches.back().threads.size() >= lanesInBatch)
      batches.emplace_back();
    Sample& batch = batches.back();
    for (uint32_t x = warp[0] * shape.warpSize; x < (warp[0] + 1) * shape.warpSize; ++x) {
      if (x < shape.grid[0]) {
        batch.lanes.insert(batch.threads.size());
        ++iterations;
      }
      batch.threads.push_back({{x, warp[1], warp[2]}});
    }
  }
  for (Sample& batch : batches) {
    batch.weight = shape.blocks() / iterations;
    batch.blocks = batch.weight * batch.lanes.count();
  }
  return batches;
}

} // namespace

std::vector<Sample> samplesOf(const Shape& shape) { return shape.iterates ? batchesOf(shape) : blocksOf(shape); }

Sample blockAt(const Shape& shape, const Extents& block, const Extents& firstThread) {
  Sample sample;
  for (uint32_t z = 0; z < shape.block[2]; ++z)
    for (uint32_t y = 0; y < shape.block[1]; ++y)
      for (uint32_t x = 0; x < shape.block[0]; ++x) {
        sample.lanes.insert(sample.threads.size());
        sample.threads.push_back({block, {firstThread[0] + x, firstThread[1] + y, firstThread[2] + z}});
      }
  return sample;
}

} // namespace gpuls::verify
