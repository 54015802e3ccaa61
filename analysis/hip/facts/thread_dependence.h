#pragma once

#include "analysis/hip/facts/barrier_calls.h"
#include "analysis/hip/facts/function_graph.h"

namespace gpuls::hip {

/// A function, and where the threads of a block part in it.
struct PartedFunction {
  const Body& body;
  const FunctionGraph& code;
  /// Those that hold on entering each node.
  std::vector<gpu::Partings> partings;
};

/// Finds what differs between the threads of a block, through the user's own functions and lambdas.
class ThreadDependence {
public:
  /// Hears of a function once for each set of its parameters and captures that calls make differ.
  using Listener = std::function<void(const PartedFunction&)>;

  ThreadDependence(Program& program, BarrierCalls& barriers, Listener listener)
      : program_(program), barriers_(barriers), listener_(std::move(listener)) {}

  /// With parameters that are the same in all threads.
  void follow(const FunctionDecl& function);

private:
  class Walk;
  using Variables = std::set<const ValueDecl*>;

  bool resultDepends(const FunctionDecl& function, const Variables& inputs);

  Program& program_;
  BarrierCalls& barriers_;
  Listener listener_;
  /// Whether a function's result depends on the thread, given which of its parameters and captures do.
  std::map<std::pair<const FunctionDecl*, Variables>, bool> results_;
  std::map<const CXXRecordDecl*, Variables> captures_;
};

} // namespace gpuls::hip
