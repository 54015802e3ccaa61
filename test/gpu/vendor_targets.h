#pragma once

#include "analysis/gpu/target.h"

namespace gpuls::gpu {

inline std::vector<const Target*> targetsOf(Vendor vendor) {
  std::vector<const Target*> targets;
  for (const Target& target : allTargets())
    if (target.vendor == vendor)
      targets.push_back(&target);
  return targets;
}

} // namespace gpuls::gpu
