#pragma once

#include "analysis/hip/facts/program.h"

#include <map>

namespace gpuls::hip {

/// A barrier of the whole block.
bool isBarrier(const CallExpr& call);

/// Tells which calls wait at a barrier.
class BarrierCalls {
public:
  explicit BarrierCalls(Program& program) : program_(program) {}

  /// The barrier that the call is, or is sure to reach.
  const CallExpr* reachedBy(const CallExpr& call);

private:
  /// The parameters that a call gives a known value.
  using Arguments = std::map<const VarDecl*, int64_t>;

  const CallExpr* firstIn(const Body& body, const Arguments& arguments);
  bool entersLoopsAround(const Stmt& node, const Body& body, const Arguments& arguments);
  /// When control first comes to it.
  std::optional<int64_t> firstValue(const Expr* expression, const Arguments& arguments);

  Program& program_;
  std::map<std::pair<const FunctionDecl*, Arguments>, const CallExpr*> barriers_;
};

} // namespace gpuls::hip
