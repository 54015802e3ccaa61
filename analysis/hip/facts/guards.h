#pragma once

#include "analysis/hip/facts/program.h"

// The tests that control has passed when it comes to a node.
namespace gpuls::hip {

struct Guard {
  /// A branch or loop around the node, or an earlier branch of which one side leaves.
  const Stmt* construct;
  /// How its condition came out.
  bool holds;
};

llvm::SmallVector<Guard, 4> guardsOf(const Stmt& node, const Body& body, Program& program);

/// The node lies in no branch, and after no `return` that all threads may take. Loops count as entered.
bool someThreadRuns(const Stmt& node, const Body& body, Program& program);

/// The constants that the node's guards have found to be within a limit that is not known, such as a device's.
std::vector<int64_t> constantsTestedAgainstLimits(const Stmt& node, const Body& body, Program& program);

} // namespace gpuls::hip
