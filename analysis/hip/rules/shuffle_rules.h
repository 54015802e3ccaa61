#pragma once

#include "analysis/hip/rules/rules.h"

namespace gpuls::hip {

/// Of a function that may run with 64 lanes.
void checkShuffles(RuleContext& context, const Body& body);

} // namespace gpuls::hip
