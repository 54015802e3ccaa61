#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/gpu/divergence.h"

namespace gpuls::gpu {

/// The parting that keeps some threads from a barrier at the node: the outermost one around it, or else the first that
/// jumps past it. `flow::noNode` if there is none, or if all are harmless.
flow::Node partingToBlame(const DeviceCode& code, flow::Node barrier, const Partings& partings,
                          llvm::function_ref<bool(flow::Node test)> isHarmless = nullptr);

struct DivergentBarrier {
  /// Of the barrier, or of the call that leads to it.
  Location call;
  /// Where that call ends up, if it is no barrier itself.
  Location barrier;
  Location condition;
  /// The condition is a loop's.
  bool loops = false;
};

Diagnostic describe(const DivergentBarrier& fault);

} // namespace gpuls::gpu
