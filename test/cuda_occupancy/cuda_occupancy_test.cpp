#include "analysis/gpu/occupancy.h"
#include "test/gpu/vendor_targets.h"

#include <catch2/catch.hpp>
#include <cuda_occupancy.h>

#include <random>

using namespace gpuls;
using namespace gpuls::gpu;

namespace {

/// What `cudaGetDeviceProperties` says, written out apart from our own table.
struct Device {
  int major;
  int minor;
  int threads;
  size_t unitKib;
  size_t optInKib;
  int blockRegisters = 65536;
};

int referenceBlocks(const Device& device, const Resources& resources, int blockSize, size_t dynamicBytes) {
  cudaOccDeviceProp properties;
  properties.computeMajor = device.major;
  properties.computeMinor = device.minor;
  properties.maxThreadsPerBlock = 1024;
  properties.maxThreadsPerMultiprocessor = device.threads;
  properties.regsPerBlock = device.blockRegisters;
  properties.regsPerMultiprocessor = 65536;
  properties.warpSize = 32;
  properties.sharedMemPerBlock = 49152;
  properties.sharedMemPerMultiprocessor = device.unitKib * 1024;
  properties.sharedMemPerBlockOptin = device.optInKib * 1024;
  properties.reservedSharedMemPerBlock = device.major >= 8 ? 1024 : 0;
  properties.numSms = 1;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = resources.registers;
  kernel.sharedSizeBytes = resources.sharedBytes;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = properties.sharedMemPerBlockOptin - resources.sharedBytes;
  kernel.numBlockBarriers = 1;
  const cudaOccDeviceState state;
  cudaOccResult result;
  const cudaOccError status =
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state, blockSize, dynamicBytes);
  return status == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : -1;
}

constexpr Device devices[] = {
    {5, 0, 2048, 64, 48},    {5, 2, 2048, 96, 48},        {5, 3, 2048, 64, 48, 32768}, {6, 0, 2048, 64, 48},
    {6, 1, 2048, 96, 48},    {6, 2, 2048, 64, 48, 32768}, {7, 0, 2048, 96, 96},        {7, 2, 2048, 96, 96},
    {7, 5, 1024, 64, 64},    {8, 0, 2048, 164, 163},      {8, 6, 1536, 100, 99},       {8, 7, 1536, 164, 163},
    {8, 8, 1536, 100, 99},   {8, 9, 1536, 100, 99},       {9, 0, 2048, 228, 227},      {10, 0, 2048, 228, 227},
    {10, 1, 1536, 228, 227}, {10, 3, 2048, 228, 227},     {11, 0, 1536, 228, 227},     {12, 0, 1536, 100, 99},
    {12, 1, 1536, 100, 99},
};

} // namespace

TEST_CASE("occupancy on NVIDIA is that of cuda_occupancy.h") {
  const Target& target = *GENERATE(from_range(targetsOf(Vendor::Nvidia)));
  CAPTURE(target.name.str());
  const Device* listed = std::ranges::find(
      devices, target.version, [](const Device& each) -> unsigned { return (10 * each.major) + each.minor; });
  REQUIRE(listed != std::end(devices));
  const Device& device = *listed;
  // An older toolkit has no figures for a newer device.
  if (referenceBlocks(device, {.registers = 1}, 32, 0) < 0)
    return;
  std::mt19937 random(1);
  for (unsigned registers = 1; registers <= 255; ++registers)
    for (unsigned blockSize = 16; blockSize <= 1024; blockSize += 16)
      for (const unsigned scale : {1U, 8192U, 49153U}) {
        const Resources resources{.registers = registers, .sharedBytes = random() % scale};
        const uint64_t dynamicBytes = random() % 2 * (random() % (uint64_t{5} * scale));
        const int expected = referenceBlocks(device, resources, blockSize, dynamicBytes);
        const Occupancy found = occupancy(target, resources, blockSize, dynamicBytes);
        const int warps = expected * ((blockSize + 31) / 32);
        if (static_cast<int>(found.blocks) != expected || found.fraction != Approx(warps * 32.0 / device.threads))
          FAIL(target.name.str() << ", " << registers << " registers, " << resources.sharedBytes << " + "
                                 << dynamicBytes << " bytes, " << blockSize << " threads: " << found.blocks
                                 << " blocks, not " << expected);
      }
  SUCCEED();
}
