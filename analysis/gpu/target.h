#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace gpuls::gpu {

enum class Vendor : uint8_t { Nvidia, Amd };

/// The same on every target.
constexpr unsigned maxBlockThreads = 1024;

/// A GPU architecture and its limits. A "unit" is what a block runs on: an SM, a CU, or from gfx10 on a WGP.
struct Target {
  /// `sm_80`, `gfx90a`.
  llvm::StringRef name;
  Vendor vendor;
  /// 86 for `sm_86`; on AMD the major version, 9 for `gfx90a`. 0 if the target is unknown.
  unsigned version = 0;
  /// The oldest PTX that serves, so that an older toolkit does too: 78 for 7.8.
  unsigned ptxVersion = 0;
  unsigned lanes;
  /// It can run wavefronts of 64 lanes in place of its own.
  bool canWiden = false;
  uint32_t maxStaticSharedBytes;
  /// Static plus dynamic; on NVIDIA, once the host has opted in.
  uint32_t maxSharedBytes;
  uint32_t unitSharedBytes = 0;
  /// What the system takes from the unit's shared memory for each block.
  uint32_t reservedSharedBytes = 0;
  uint32_t sharedGranule = 1;
  unsigned unitWarps = 0;
  unsigned unitBlocks = 0;
  /// Of a unit. AMD calls them SIMDs.
  unsigned schedulers = 4;
  /// Registers for each lane of one scheduler.
  unsigned laneRegisters = 0;
  unsigned registerGranule = 1;
  unsigned maxThreadRegisters = 0;
  /// NVIDIA only.
  unsigned maxBlockRegisters = 0;
  /// Separated by spaces.
  llvm::StringRef products;

  llvm::SmallVector<llvm::StringRef> productNames() const;
  bool isNvidia() const { return vendor == Vendor::Nvidia; }
  /// If not, it has only the limits that all of its vendor's GPUs share, and nothing is compiled for it.
  bool isKnown() const { return version != 0; }
  /// What Clang reads code for.
  llvm::StringRef processor() const;
  unsigned maxBlockDepth() const { return isNvidia() ? 64 : maxBlockThreads; }
  /// Zero where there is no limit, or none that is known.
  uint32_t maxConstantBytes() const { return isNvidia() && isKnown() ? 65536 : 0; }
  uint32_t maxParameterBytes() const {
    if (!isNvidia() || !isKnown())
      return 0;
    return version < 70 ? 4096 : 32764;
  }
};

using TargetList = llvm::ArrayRef<const Target*>;

llvm::ArrayRef<Target> allTargets();

/// By `sm_`, `compute_`, `cc` or `gfx` name, or by product name, in any letter case. Null if there is none.
const Target* findKnownTarget(llvm::StringRef name);

/// The known target, or else one that has just this name. It lives as long as the program.
const Target& targetNamed(llvm::StringRef name);

/// A known target, or an unknown one that `targetNamed` has given out. Else null.
const Target* findTarget(llvm::StringRef name);

/// The unknown target for which HIP is analysed if it cannot be read for any of its own.
const Target& standInTarget();

/// As `-mwavefrontsize64` makes it. It keeps its name.
const Target& withWave64(const Target& target);

/// A sentence for a name that is not known, with the nearest one that is.
std::string unknownTargetMessage(llvm::StringRef name);

/// Why no kernel is compiled for a target that is not known.
std::string whyUnknown(const Target& target);

/// The targets for a language whose own vendor is `native`: the listed ones of that vendor, else the other
/// vendor's, else the default. With `takeAll`, every listed one. An unknown one counts like any other.
std::vector<const Target*> selectTargets(llvm::ArrayRef<std::string> listed, Vendor native, bool takeAll);

} // namespace gpuls::gpu
