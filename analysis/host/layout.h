#pragma once

#include "analysis/host/program.h"

namespace gpuls::host {

/// The tests and loops that each node of a program lies in.
class Layout {
public:
  /// The nodes from the target of a jump back to the last jump there.
  struct Loop {
    flow::Node first = flow::noNode;
    flow::Node last = flow::noNode;

    bool contains(flow::Node node) const { return first <= node && node <= last; }
  };

  explicit Layout(const Program& program);

  /// Whether a test at or after `start` decides on the node. A loop that is taken to run is no test.
  bool isTestedSince(flow::Node start, flow::Node node) const;
  /// Each contains no node if there is none.
  Loop innermostLoop(flow::Node node) const { return loops_[loopOf_[node]].nodes; }
  Loop outermostLoop(flow::Node node) const { return loops_[loops_[loopOf_[node]].outermost].nodes; }
  unsigned depthOf(flow::Node node) const { return loops_[loopOf_[node]].depth; }
  /// The statement that starts a loop. Invalid if it is made of jumps.
  Location locationOf(Loop loop) const;

  /// The one test whose two ways, and no others, meet at the node, outside all loops and calls, unless it tests a
  /// size. Else `noNode`.
  flow::Node forkOf(flow::Node node) const { return forks_[node]; }
  /// Whether the node runs whichever way the test goes: no test, and no call that may end the program, lies between.
  /// The test may have seen that a loop is empty, unless its bounds are constants or `inAnyLoop` is set.
  bool followsBothWays(flow::Node fork, flow::Node node, bool inAnyLoop) const;

private:
  struct Guard {
    flow::Node meeting = flow::noNode;
    uint32_t outer = 0;
    /// The last test among it and those around it; the entry if there is none.
    flow::Node lastTest = flow::Graph::entry;
    /// The same, where a loop whose bounds are not constants counts as a test.
    flow::Node lastTestOrLoop = flow::Graph::entry;
  };
  struct NestedLoop {
    Loop nodes;
    uint32_t outermost = 0;
    unsigned depth = 0;
  };

  void findLoops();
  void findGuards();
  void countDoubts();

  const Program& program_;
  std::vector<Guard> guards_{1};
  std::vector<uint32_t> guardOf_;
  std::vector<NestedLoop> loops_{1};
  std::vector<uint32_t> loopOf_;
  std::vector<flow::Node> forks_;
  std::vector<uint32_t> doubtsBefore_;
};

/// A program's graph in which the first trip of each loop has nodes apart from its later trips. So what holds on a
/// first trip, such as that a sum has no value yet, is not lost among the others. A loop that is taken to run cannot be
/// skipped.
struct Trips {
  Trips(const Program& program, const Layout& layout);

  flow::Graph graph;
  /// For each node, that of the program.
  std::vector<flow::Node> origins{flow::Graph::entry, flow::Graph::exit};
};

} // namespace gpuls::host
