#include "analysis/backend/scratch_folder.h"
#include "analysis/backend/tool.h"
#include "analysis/gpu/occupancy.h"
#include "test/gpu/vendor_targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <catch2/catch.hpp>

#include <random>

using namespace gpuls;
using namespace gpuls::gpu;

namespace {

/// A kernel that takes the registers and the LDS that it is told to.
std::string amdKernel(unsigned index, unsigned vectors, unsigned scalars, unsigned bytes, unsigned blockSize) {
  return llvm::formatv(R"(
@lds{0} = addrspace(3) global [{3} x i8] poison
define amdgpu_kernel void @k{0}() "amdgpu-flat-work-group-size"="{4},{4}" {{
  store volatile i8 0, ptr addrspace(3) @lds{0}
  call void asm sideeffect "", "~{{v{1}},~{{s{2}}"()
  ret void
})",
                       index, vectors - 1, scalars - 1, bytes, blockSize);
}

std::vector<unsigned> remarks(llvm::StringRef log, llvm::StringRef label) {
  std::vector<unsigned> numbers;
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (unsigned number = 0; !line.split(label).second.trim().getAsInteger(10, number))
      numbers.push_back(number);
  return numbers;
}

} // namespace

TEST_CASE("occupancy on AMD is that of LLVM's remarks") {
  const Target& target = *GENERATE(from_range(targetsOf(Vendor::Amd)));
  std::mt19937 random(2);
  std::string module;
  std::vector<unsigned> blockSizes;
  for (unsigned vectors = 1; vectors <= 256; vectors += 1 + random() % 7) {
    // LLVM's remarks leave the granule out, so they hold only for whole ones.
    const unsigned bytes =
        llvm::alignTo(1 + random() % (vectors % 3 == 0 ? target.maxSharedBytes : 4096), target.sharedGranule);
    blockSizes.push_back(16 * (1 + random() % (vectors <= 64 ? 64 : 16)));
    module += amdKernel(vectors, vectors, 1 + random() % (target.version == 8 ? 90 : 100), bytes, blockSizes.back());
  }
  const backend::ScratchFolder folder;
  const backend::ToolResult run =
      backend::runTool(GPULS_LLC, {"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + target.name.str(), "-filetype=null",
                                   "-pass-remarks-analysis=kernel-resource-usage", folder.write("kernels.ll", module)});
  const std::vector<unsigned> waves = remarks(run.output, "Occupancy [waves/SIMD]:");
  REQUIRE(waves.size() == blockSizes.size());
  const std::vector<unsigned> vectors = remarks(run.output, " VGPRs:");
  const std::vector<unsigned> scalars = remarks(run.output, "TotalSGPRs:");
  const std::vector<unsigned> bytes = remarks(run.output, "LDS Size [bytes/block]:");
  for (size_t i = 0; i < waves.size(); ++i) {
    CAPTURE(target.name.str(), vectors.at(i), scalars.at(i), bytes.at(i), blockSizes[i]);
    const Resources resources{.registers = vectors[i], .sharedBytes = bytes[i], .scalarRegisters = scalars[i]};
    REQUIRE(occupancy(target, resources, blockSizes[i]).fraction * target.unitWarps / 4 == Approx(waves[i]));
  }
}

TEST_CASE("AMD hands out shared memory in granules") {
  const auto [name, bytes, blocks] = GENERATE(table<std::string, unsigned, unsigned>({{"gfx90a", 21800, 2},
                                                                                      {"gfx90a", 21504, 3},
                                                                                      {"gfx942", 13100, 4},
                                                                                      {"gfx950", 32768, 4},
                                                                                      {"gfx950", 32000, 5},
                                                                                      {"gfx1030", 43009, 2},
                                                                                      {"gfx1201", 43008, 3}}));
  CAPTURE(name, bytes);
  CHECK(occupancy(targetNamed(name), {.sharedBytes = bytes}, 256).blocks == blocks);
}

TEST_CASE("advice on shared memory names a whole number of granules") {
  const KernelReport report{.target = "gfx90a", .resources = Resources{.registers = 8, .sharedBytes = 21800}};
  CHECK(summariseOccupancy(report)->advice == "at 21504 bytes of shared memory instead of 21800, 25% becomes 38%");
}

TEST_CASE("the summary takes the worst launch, and finds the best block") {
  KernelReport report{.target = "sm_86", .resources = Resources{.registers = 32}};
  CHECK(summariseOccupancy(report)->headline.occupancy.blockSize == 256);
  report.launches = {{.block = {{16, 16, 1}}}, {.block = {{1024, 1, 1}}}, {}};
  const OccupancySummary summary = *summariseOccupancy(report);
  CHECK(summary.launches.size() == 2);
  CHECK(summary.advice == "at 768 threads a block instead of 1024, 67% becomes 100%");
}

TEST_CASE("advice on registers makes room for a whole further block") {
  KernelReport report{.target = "gfx90a", .resources = Resources{.registers = 128}};
  report.launches = {{.block = {{1024, 1, 1}}}};
  CHECK(summariseOccupancy(report)->advice == "at 64 registers instead of 128, 50% becomes 100%");
}
