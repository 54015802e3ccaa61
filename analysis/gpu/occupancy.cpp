#include "analysis/gpu/occupancy.h"

#include "analysis/gpu/wording.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace gpuls::gpu {
namespace {

using llvm::alignTo;
using llvm::divideCeil;

constexpr unsigned unlimited = 1U << 20U;
constexpr unsigned usualKernelBlock = 256;

unsigned schedulerWarpsByRegisters(const Target& target, unsigned registers) {
  return registers == 0 ? unlimited : target.laneRegisters / alignTo(registers, target.registerGranule);
}

/// Only AMD's targets before gfx10 share out scalar registers.
unsigned schedulerWarpsByScalarRegisters(const Target& target, unsigned count) {
  if (target.isNvidia() || target.version >= 10)
    return unlimited;
  if (target.version < 8)
    return count <= 48 ? unlimited : std::max(5U, 16 - static_cast<unsigned>(divideCeil(count, 8)));
  if (count <= 80)
    return unlimited;
  if (count <= 88)
    return 9;
  return count <= 100 ? 8 : 7;
}

/// NVIDIA checks a block as if each of four schedulers got as many of its warps as the fullest.
bool fitsBlockRegisters(const Target& target, unsigned registers, unsigned blockWarps) {
  return !target.isNvidia() ||
         alignTo(registers, target.registerGranule) * target.lanes * alignTo(blockWarps, 4) <= target.maxBlockRegisters;
}

unsigned blocksBySharedMemory(const Target& target, uint64_t bytes) {
  if (bytes > target.maxSharedBytes)
    return 0;
  const uint64_t taken = alignTo(bytes + target.reservedSharedBytes, target.sharedGranule);
  return taken == 0 ? unlimited : target.unitSharedBytes / taken;
}

/// The least of some limits, and the first that gives it.
struct Bound {
  unsigned value;
  Limiter limiter;

  void lower(unsigned other, Limiter cause) {
    if (other < value)
      *this = {other, cause};
  }
};

std::string registerAdvice(const Target& target, Resources resources, const OccupancySummary::AtLaunch& now) {
  const unsigned actual = resources.registers;
  while (resources.registers > 1) {
    --resources.registers;
    const Occupancy then = occupancy(target, resources, now.occupancy.blockSize, now.dynamicBytes);
    // On AMD the fraction counts waves, but only a whole further block can use them.
    if (then.blocks > now.occupancy.blocks && then.fraction > now.occupancy.fraction)
      return llvm::formatv("at {0} registers instead of {1}, {2} becomes {3}", resources.registers, actual,
                           percent(now.occupancy.fraction), percent(then.fraction));
  }
  return "";
}

std::string sharedMemoryAdvice(const Target& target, Resources resources, const OccupancySummary::AtLaunch& now) {
  const uint64_t actual = resources.sharedBytes + now.dynamicBytes;
  for (unsigned blocks = now.occupancy.blocks + 1; blocks <= target.unitBlocks; ++blocks) {
    resources.sharedBytes =
        llvm::alignDown(target.unitSharedBytes / blocks, target.sharedGranule) - target.reservedSharedBytes;
    resources.sharedBytes = std::min<uint64_t>(resources.sharedBytes, target.maxSharedBytes);
    const Occupancy then = occupancy(target, resources, now.occupancy.blockSize);
    if (then.fraction > now.occupancy.fraction)
      return llvm::formatv("at {0} bytes of shared memory instead of {1}, {2} becomes {3}", resources.sharedBytes,
                           actual, percent(now.occupancy.fraction), percent(then.fraction));
  }
  return "";
}

std::string advise(const Target& target, const Resources& resources, const OccupancySummary& summary) {
  const Occupancy& now = summary.headline.occupancy;
  std::string advice;
  if (now.limitedBy == Limiter::Registers)
    advice = registerAdvice(target, resources, summary.headline);
  else if (now.limitedBy == Limiter::SharedMemory)
    advice = sharedMemoryAdvice(target, resources, summary.headline);
  if (advice.empty() && summary.best.fraction > now.fraction && !summary.launches.empty())
    advice = llvm::formatv("at {0} threads a block instead of {1}, {2} becomes {3}", summary.best.blockSize,
                           now.blockSize, percent(now.fraction), percent(summary.best.fraction));
  return advice;
}

/// `at` never rises with the amount, so the end of a step is found by bisection.
std::vector<OccupancyStep> stepsUpTo(uint64_t most, llvm::function_ref<Occupancy(uint64_t)> at) {
  std::vector<OccupancyStep> steps;
  for (uint64_t first = 0; first <= most; first = steps.back().upTo + 1) {
    const auto amounts = llvm::seq_inclusive(first, most);
    const double level = at(first).fraction;
    const uint64_t last = *(llvm::partition_point(amounts, [&](uint64_t n) { return at(n).fraction == level; }) - 1);
    steps.push_back({last, at(last)});
  }
  return steps;
}

} // namespace

llvm::StringRef nameOf(Limiter limiter) {
  constexpr llvm::StringLiteral names[] = {"threads", "blocks", "registers", "scalarRegisters", "shared"};
  return names[static_cast<size_t>(limiter)];
}

llvm::StringRef describe(Limiter limiter) {
  constexpr llvm::StringLiteral names[] = {"threads", "blocks", "registers", "scalar registers", "shared memory"};
  return names[static_cast<size_t>(limiter)];
}

Occupancy occupancy(const Target& target, const Resources& resources, unsigned blockSize, uint64_t dynamicBytes) {
  if (blockSize == 0 || blockSize > maxBlockThreads)
    return {.blockSize = blockSize};
  const unsigned schedulers = target.schedulers;
  const unsigned blockWarps = divideCeil(blockSize, target.lanes);
  Bound blocks{target.unitWarps / blockWarps, Limiter::Threads};
  // AMD's limit on blocks is one on barriers, and a single wave needs none.
  if (target.isNvidia() || blockWarps > 1)
    blocks.lower(target.unitBlocks, Limiter::Blocks);
  blocks.lower(blocksBySharedMemory(target, resources.sharedBytes + dynamicBytes), Limiter::SharedMemory);

  Bound byRegisters{schedulerWarpsByRegisters(target, resources.registers), Limiter::Registers};
  byRegisters.lower(schedulerWarpsByScalarRegisters(target, resources.scalarRegisters), Limiter::ScalarRegisters);
  Bound simdWaves{static_cast<unsigned>(divideCeil(blocks.value * blockWarps, schedulers)), blocks.limiter};
  simdWaves.lower(byRegisters.value, byRegisters.limiter);
  blocks.lower(schedulers * byRegisters.value / blockWarps, byRegisters.limiter);
  if (!fitsBlockRegisters(target, resources.registers, blockWarps))
    blocks.lower(0, Limiter::Registers);

  if (target.isNvidia() || blocks.value == 0)
    return {blockSize, blocks.value, 1.0 * blocks.value * blockWarps / target.unitWarps, blocks.limiter};
  return {blockSize, blocks.value, 1.0 * simdWaves.value * schedulers / target.unitWarps, simdWaves.limiter};
}

std::vector<Occupancy> occupancyCurve(const Target& target, const Resources& resources, unsigned maxBlockSize,
                                      uint64_t dynamicBytes) {
  std::vector<Occupancy> curve;
  for (unsigned size = std::min(target.lanes, maxBlockSize); size <= maxBlockSize; size += target.lanes)
    curve.push_back(occupancy(target, resources, size, dynamicBytes));
  return curve;
}

std::vector<OccupancyStep> registerSteps(const Target& target, Resources resources, unsigned blockSize,
                                         uint64_t dynamicBytes) {
  return stepsUpTo(target.maxThreadRegisters, [&](uint64_t registers) {
    resources.registers = registers;
    return occupancy(target, resources, blockSize, dynamicBytes);
  });
}

std::vector<OccupancyStep> sharedMemorySteps(const Target& target, Resources resources, unsigned blockSize) {
  resources.sharedBytes = 0;
  return stepsUpTo(target.maxSharedBytes,
                   [&](uint64_t bytes) { return occupancy(target, resources, blockSize, bytes); });
}

std::optional<OccupancySummary> summariseOccupancy(const KernelReport& report) {
  const Target* target = report.limits();
  if (!report.resources || !target)
    return std::nullopt;
  const Resources& resources = *report.resources;
  const int64_t bound = report.launchBound.value_or(0);
  const unsigned maxBlockSize = bound > 0 ? std::min<int64_t>(bound, maxBlockThreads) : maxBlockThreads;

  OccupancySummary summary;
  for (const Launch& launch : report.launches) {
    const uint64_t bytes = std::max<int64_t>(launch.dynamicBytes.value_or(0), 0);
    if (const std::optional<int64_t> threads = launch.block.count(); threads && *threads <= maxBlockSize)
      summary.launches.push_back({occupancy(*target, resources, *threads, bytes), bytes,
                                  launch.block.location.valid() ? launch.block.location : launch.location});
  }
  std::ranges::sort(summary.launches, {},
                    [](const auto& launch) { return std::pair(launch.occupancy.fraction, launch.location); });
  const unsigned usual = report.kind == KernelKind::Loop ? usualLoopBlock : usualKernelBlock;
  if (summary.launches.empty())
    summary.headline.occupancy = occupancy(*target, resources, bound > 0 ? maxBlockSize : usual);
  else
    summary.headline = summary.launches.front();

  summary.curve = occupancyCurve(*target, resources, maxBlockSize, summary.headline.dynamicBytes);
  const auto rank = [size = static_cast<int>(summary.headline.occupancy.blockSize)](const Occupancy& point) {
    return std::pair(point.fraction, -std::abs(static_cast<int>(point.blockSize) - size));
  };
  summary.best = std::ranges::max(summary.curve, {}, rank);
  summary.advice = advise(*target, resources, summary);
  return summary;
}

} // namespace gpuls::gpu
