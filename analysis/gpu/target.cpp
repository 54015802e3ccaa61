#include "analysis/gpu/target.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <mutex>

namespace gpuls::gpu {
namespace {

/// `RTX 4090`, `rtx-4090` and `rtx4090` are one name, and so are `sm_80`, `compute_80`, `cc80` and `cc8.0`.
std::string normalised(llvm::StringRef name) {
  std::string result;
  for (const char c : name)
    if (!llvm::StringRef(" _-.").contains(c))
      result += llvm::toLower(c);
  for (const std::string_view prefix : {"cc", "compute", "lto"})
    if (result.starts_with(prefix))
      result.replace(0, prefix.size(), "sm");
  return result;
}

llvm::SmallVector<llvm::StringRef> namesOf(const Target& target) {
  llvm::SmallVector<llvm::StringRef> names{target.name};
  names.append(target.productNames());
  return names;
}

constexpr Target unknownTarget(llvm::StringRef name, Vendor vendor, unsigned lanes) {
  return {
      .name = name, .vendor = vendor, .lanes = lanes, .maxStaticSharedBytes = UINT32_MAX, .maxSharedBytes = UINT32_MAX};
}

class UnknownTargets {
public:
  static UnknownTargets& shared() {
    static UnknownTargets targets;
    return targets;
  }

  const Target& add(llvm::StringRef name) {
    const std::scoped_lock lock(mutex_);
    const Vendor vendor = normalised(name).starts_with("sm") ? Vendor::Nvidia : Vendor::Amd;
    const auto [entry, isNew] = byName_.try_emplace(name);
    if (isNew)
      entry->second = unknownTarget(entry->first(), vendor, 32);
    return entry->second;
  }

  const Target* find(llvm::StringRef name) {
    const std::scoped_lock lock(mutex_);
    const auto entry = byName_.find(name);
    return entry == byName_.end() ? nullptr : &entry->second;
  }

private:
  std::mutex mutex_;
  llvm::StringMap<Target> byName_;
};

} // namespace

llvm::SmallVector<llvm::StringRef> Target::productNames() const {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(products, names);
  return names;
}

llvm::StringRef Target::processor() const {
  // Clang has no `f` forms.
  if (isKnown() || this == &standInTarget())
    return isNvidia() ? name.rtrim('f') : name;
  return isNvidia() ? "sm_90" : "gfx1201";
}

const Target* findKnownTarget(llvm::StringRef name) {
  static const llvm::StringMap<const Target*> byName = [] {
    llvm::StringMap<const Target*> all;
    for (const Target& target : allTargets())
      for (const llvm::StringRef known : namesOf(target))
        all[normalised(known)] = &target;
    return all;
  }();
  return byName.lookup(normalised(name));
}

const Target& targetNamed(llvm::StringRef name) {
  const Target* known = findKnownTarget(name);
  return known ? *known : UnknownTargets::shared().add(name);
}

const Target* findTarget(llvm::StringRef name) {
  const Target* known = findKnownTarget(name);
  return known ? known : UnknownTargets::shared().find(name);
}

const Target& standInTarget() {
  static constexpr Target standIn = unknownTarget("gfx90a", Vendor::Amd, 64);
  return standIn;
}

const Target& withWave64(const Target& target) {
  static const std::vector<Target> wide = [] {
    std::vector<Target> all = allTargets();
    // A wavefront takes the registers of two narrow ones.
    for (Target& each : all) {
      each.lanes *= 2;
      each.laneRegisters /= 2;
      each.registerGranule /= 2;
    }
    return all;
  }();
  return target.canWiden ? *std::ranges::find(wide, target.name, &Target::name) : target;
}

std::string unknownTargetMessage(llvm::StringRef name) {
  const std::string wanted = normalised(name);
  llvm::StringRef nearest;
  unsigned nearestDistance = 3;
  for (const Target& target : allTargets())
    for (const llvm::StringRef known : namesOf(target))
      if (const unsigned distance = llvm::StringRef(normalised(known)).edit_distance(wanted);
          distance < nearestDistance) {
        nearest = known;
        nearestDistance = distance;
      }
  return "unknown target '" + name.str() + "'" + (nearest.empty() ? "." : "; did you mean '" + nearest.lower() + "'?") +
         " Name an architecture such as sm_80 or gfx90a, or a product such as h100 or mi250x; 'gpuls --doctor' lists "
         "them all";
}

std::string whyUnknown(const Target& target) {
  return "the target '" + target.name.str() + "' is unknown" +
         (target.name.ends_with("native") ? ", since this machine has no such GPU that gpuls knows" : " to gpuls");
}

std::vector<const Target*> selectTargets(llvm::ArrayRef<std::string> listed, Vendor native, bool takeAll) {
  std::vector<const Target*> selected;
  for (const std::string& name : listed)
    if (const Target* target = &targetNamed(name); !llvm::is_contained(selected, target))
      selected.push_back(target);
  if (selected.empty())
    return {findKnownTarget(native == Vendor::Nvidia ? "sm_80" : "gfx90a")};
  const auto isForeign = [native](const Target* target) { return target->vendor != native; };
  if (!takeAll && !llvm::all_of(selected, isForeign))
    llvm::erase_if(selected, isForeign);
  return selected;
}

} // namespace gpuls::gpu
