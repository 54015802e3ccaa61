#pragma once

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/known_values.h"
#include "analysis/fortran/flow/thread_values.h"

namespace gpuls::fortran {

/// A device procedure, and where the threads of a block part in it.
struct PartedBody {
  const BodyGraph& code;
  const gpu::Reunions& reunions;
  /// Those that hold on coming to each node.
  std::vector<gpu::Partings> partings;
};

/// Finds what differs between the threads of a block, through the device procedures of one file.
class ThreadDependence {
public:
  /// Hears of a body once for each way in which calls make its dummies differ.
  using Listener = std::function<void(const PartedBody&)>;

  ThreadDependence(const FileAnalysis& analysis, const KnownValues& values, Listener listener);

  /// A kernel's dummies are the same in all threads; of a device procedure's, nothing is known.
  void follow(const Body& body) { resultOf(body, {}); }

private:
  class Walk;
  /// For each dummy.
  using Arguments = std::vector<Spread>;

  Spread resultOf(const Body& body, const Arguments& arguments);

  const ParsedFile& file_;
  const KnownValues& values_;
  Listener listener_;
  llvm::DenseMap<const Scope*, const Body*> bodies_;
  std::map<const Body*, std::deque<std::pair<Arguments, Spread>>> results_;
  unsigned depth_ = 0;
};

} // namespace gpuls::fortran
