// The limits are those of CUDA's cuda_occupancy.h and arch_traits.h, and of LLVM's AMDGPU back end. The tests compare
// them, and the list of names, with the installed tools.
#include "analysis/gpu/target.h"

namespace gpuls::gpu {
namespace {

constexpr uint32_t kib = 1024;

struct Multiprocessor {
  unsigned threads;
  unsigned blocks;
  uint32_t sharedKib;
  unsigned schedulers = 4;
  unsigned blockRegisters = 64 * kib;
};

constexpr Multiprocessor maxwell{2048, 32, 64};
constexpr Multiprocessor earlyTegra{2048, 32, 64, 4, 32 * kib};
constexpr Multiprocessor volta{2048, 32, 96};
constexpr Multiprocessor smallAmpere{1536, 16, 100};
constexpr Multiprocessor ada{1536, 24, 100};
constexpr Multiprocessor hopper{2048, 32, 228};
constexpr Multiprocessor thor{1536, 24, 228};

constexpr Target nvidia(std::string_view name, Multiprocessor unit, unsigned ptxVersion,
                        llvm::StringLiteral products = "") {
  unsigned version = 0;
  for (const char c : name)
    if (c >= '0' && c <= '9')
      version = (10 * version) + (c - '0');
  const uint32_t reserved = version >= 80 ? kib : 0;
  const uint32_t blockShared = version >= 70 ? (unit.sharedKib * kib) - reserved : 48 * kib;
  return {.name = name,
          .vendor = Vendor::Nvidia,
          .version = version,
          .ptxVersion = ptxVersion,
          .lanes = 32,
          .maxStaticSharedBytes = name.ends_with('a') ? blockShared : 48 * kib,
          .maxSharedBytes = blockShared,
          .unitSharedBytes = unit.sharedKib * kib,
          .reservedSharedBytes = reserved,
          .sharedGranule = version >= 80 ? 128U : 256U,
          .unitWarps = unit.threads / 32,
          .unitBlocks = unit.blocks,
          .schedulers = unit.schedulers,
          .laneRegisters = 2048 / unit.schedulers,
          .registerGranule = 8,
          .maxThreadRegisters = 255,
          .maxBlockRegisters = unit.blockRegisters,
          .products = products};
}

struct ComputeUnit {
  unsigned version;
  unsigned simdWaves;
  unsigned laneRegisters;
  unsigned registerGranule;
  unsigned threadRegisters;
  uint32_t blockSharedKib;
  /// As the hardware allocates LDS, which from gfx1030 on is coarser than a kernel's descriptor counts it.
  uint32_t sharedGranule;
  /// A block runs on two CUs, with the LDS and the barriers of both.
  bool isPaired = false;
};

constexpr ComputeUnit gcn1{6, 10, 256, 4, 256, 32, 256};
constexpr ComputeUnit gcn2{7, 10, 256, 4, 256, 64, 512};
constexpr ComputeUnit gcn3{8, 10, 256, 4, 256, 64, 512};
constexpr ComputeUnit vega{9, 10, 256, 4, 256, 64, 512};
constexpr ComputeUnit cdna2{9, 8, 512, 8, 512, 64, 512};
constexpr ComputeUnit cdna4{9, 8, 512, 8, 512, 160, 1280};
constexpr ComputeUnit rdna1{10, 20, 1024, 8, 256, 64, 512, true};
constexpr ComputeUnit rdna2{10, 16, 1024, 16, 256, 64, 1024, true};
constexpr ComputeUnit smallRdna3{11, 16, 1024, 16, 256, 64, 1024, true};
constexpr ComputeUnit rdna3{11, 16, 1536, 24, 256, 64, 1024, true};
constexpr ComputeUnit rdna4{12, 16, 1536, 24, 256, 64, 1024, true};
constexpr ComputeUnit gfx125{12, 16, 1024, 16, 1024, 320, 2048};

constexpr Target amd(llvm::StringLiteral name, ComputeUnit unit, llvm::StringLiteral products = "") {
  const unsigned computeUnits = unit.isPaired ? 2 : 1;
  return {.name = name,
          .vendor = Vendor::Amd,
          .version = unit.version,
          .lanes = unit.version >= 10 ? 32U : 64U,
          .canWiden = unit.isPaired,
          .maxStaticSharedBytes = unit.blockSharedKib * kib,
          .maxSharedBytes = unit.blockSharedKib * kib,
          .unitSharedBytes = computeUnits * unit.blockSharedKib * kib,
          .sharedGranule = unit.sharedGranule,
          .unitWarps = 4 * unit.simdWaves,
          .unitBlocks = 16 * computeUnits,
          .laneRegisters = unit.laneRegisters,
          .registerGranule = unit.registerGranule,
          .maxThreadRegisters = unit.threadRegisters,
          .products = products};
}

// A hyphen in a product's name stands for a blank, so that a shell takes the name as one word.
constexpr Target targets[] = {
    nvidia("sm_50", maxwell, 78),
    nvidia("sm_52", volta, 78),
    nvidia("sm_53", earlyTegra, 78),
    nvidia("sm_60", {2048, 32, 64, 2}, 78, "P100"),
    nvidia("sm_61", volta, 78),
    nvidia("sm_62", earlyTegra, 78),
    nvidia("sm_70", volta, 78, "V100 Titan-V"),
    nvidia("sm_72", volta, 78),
    nvidia("sm_75", {1024, 16, 64}, 78, "T4 RTX-2060 RTX-2070 RTX-2080 RTX-2080-Ti"),
    nvidia("sm_80", {2048, 32, 164}, 78, "A100 A30 A800"),
    nvidia("sm_86", smallAmpere, 78, "A10 A40 A6000 RTX-A6000 RTX-3060 RTX-3070 RTX-3080 RTX-3090"),
    nvidia("sm_87", {1536, 16, 164}, 78, "Orin"),
    nvidia("sm_88", smallAmpere, 90),
    nvidia("sm_89", ada, 78, "L4 L40 L40S RTX-4060 RTX-4070 RTX-4080 RTX-4090"),
    nvidia("sm_90", hopper, 80, "H100 H200 GH200 H20 H800"),
    nvidia("sm_90a", hopper, 80),
    nvidia("sm_100", hopper, 86, "B200 GB200"),
    nvidia("sm_100a", hopper, 86),
    nvidia("sm_100f", hopper, 88),
    nvidia("sm_101", thor, 86),
    nvidia("sm_101a", thor, 86),
    nvidia("sm_101f", thor, 88),
    nvidia("sm_103", hopper, 88, "B300 GB300"),
    nvidia("sm_103a", hopper, 88),
    nvidia("sm_103f", hopper, 88),
    nvidia("sm_110", thor, 90, "Thor"),
    nvidia("sm_110a", thor, 90),
    nvidia("sm_110f", thor, 90),
    nvidia("sm_120", ada, 87, "RTX-5060 RTX-5070 RTX-5080 RTX-5090 RTX-PRO-6000"),
    nvidia("sm_120a", ada, 87),
    nvidia("sm_120f", ada, 88),
    nvidia("sm_121", ada, 88, "GB10"),
    nvidia("sm_121a", ada, 88),
    nvidia("sm_121f", ada, 88),
    amd("gfx600", gcn1),
    amd("gfx601", gcn1),
    amd("gfx602", gcn1),
    amd("gfx700", gcn2),
    amd("gfx701", gcn2),
    amd("gfx702", gcn2),
    amd("gfx703", gcn2),
    amd("gfx704", gcn2),
    amd("gfx705", gcn2),
    amd("gfx801", gcn3),
    amd("gfx802", gcn3),
    amd("gfx803", gcn3),
    amd("gfx805", gcn3),
    amd("gfx810", gcn3),
    amd("gfx900", vega, "MI25"),
    amd("gfx902", vega),
    amd("gfx904", vega),
    amd("gfx906", vega, "MI50 MI60 Radeon-VII"),
    amd("gfx908", vega, "MI100"),
    amd("gfx909", vega),
    amd("gfx90a", cdna2, "MI210 MI250 MI250X"),
    amd("gfx90c", vega),
    amd("gfx942", cdna2, "MI300 MI300A MI300X MI325X"),
    amd("gfx950", cdna4, "MI350X MI355X"),
    amd("gfx1010", rdna1),
    amd("gfx1011", rdna1),
    amd("gfx1012", rdna1),
    amd("gfx1013", rdna1),
    amd("gfx1030", rdna2, "RX-6800 RX-6800-XT RX-6900-XT RX-6950-XT W6800 V620"),
    amd("gfx1031", rdna2, "RX-6700-XT RX-6750-XT"),
    amd("gfx1032", rdna2),
    amd("gfx1033", rdna2),
    amd("gfx1034", rdna2),
    amd("gfx1035", rdna2),
    amd("gfx1036", rdna2),
    amd("gfx1100", rdna3, "RX-7900-GRE RX-7900-XT RX-7900-XTX W7800 W7900"),
    amd("gfx1101", rdna3, "RX-7700-XT RX-7800-XT W7700"),
    amd("gfx1102", smallRdna3, "RX-7600 RX-7600-XT"),
    amd("gfx1103", smallRdna3),
    amd("gfx1150", smallRdna3),
    amd("gfx1151", rdna3, "Strix-Halo"),
    amd("gfx1152", smallRdna3),
    amd("gfx1153", smallRdna3),
    amd("gfx1200", rdna4, "RX-9060 RX-9060-XT"),
    amd("gfx1201", rdna4, "RX-9070 RX-9070-GRE RX-9070-XT"),
    amd("gfx1250", gfx125),
    amd("gfx1251", gfx125),
    amd("gfx9-generic", vega),
    amd("gfx9-4-generic", cdna2),
    amd("gfx10-1-generic", rdna1),
    amd("gfx10-3-generic", rdna2),
    amd("gfx11-generic", smallRdna3),
    amd("gfx12-generic", rdna4),
};

} // namespace

llvm::ArrayRef<Target> allTargets() { return targets; }

} // namespace gpuls::gpu
