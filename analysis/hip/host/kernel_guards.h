#pragma once

#include "analysis/hip/facts/program.h"

#include <map>

// What decides whether device code comes to a place.
namespace gpuls::hip {

/// From the weakest hold to the strongest.
enum class Hold : uint8_t {
  /// Nothing, or only which thread it is.
  Threads,
  /// What is in memory, or whether there are several blocks.
  Data,
  /// A value that all threads share, so that none may come there.
  Flag,
};

/// The parameters, members and captures that a launch, and the calls after it, give a constant.
using KnownIntegers = std::map<const ValueDecl*, int64_t>;

/// Those of the caller, and the callee's parameters.
KnownIntegers integersInside(const FunctionDecl& callee, const CallExpr& call, const KnownIntegers& integers,
                             Program& program);

/// Loops count as entered. A test that the integers make fail, as a count of zero does, holds like a flag.
Hold holdOn(const Stmt& node, const Body& body, const KnownIntegers& integers, Program& program);

/// `blockIdx.x * blockDim.x + threadIdx.x`, or a loop's counter that starts there.
bool isGridIndex(const Expr* index, Program& program);

/// The kernel's parameter `n`, if `index < n` is the only test on the way to the node.
const ParmVarDecl* countFor(const Expr* index, const Stmt& node, const Body& body, Program& program);

} // namespace gpuls::hip
