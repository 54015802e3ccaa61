#include "analysis/gpu/divergence.h"

namespace gpuls::gpu {

Reunions::Reunions(const DeviceCode& code) : code_(code), meetings_(code.graph().size(), flow::noNode) {
  const std::vector<flow::Node> meetings = flow::meetingPoints(code.graph());
  for (flow::Node test = 0; test < meetings.size(); ++test) {
    flow::Node later = code.graph().isBranch(test) ? meetings[test] : flow::noNode;
    while (later != flow::noNode && code.encloses(test, later))
      later = meetings[later];
    if (later != flow::noNode)
      meetings_[test] = meetings[test];
  }
}

bool Reunions::areTogether(flow::Node test, flow::Node node) const {
  return meetings_[test] == flow::noNode ? !code_.encloses(test, node) : node == meetings_[test];
}

void Reunions::follow(const flow::Edge& edge, Partings& partings) const {
  if (partings.empty())
    return;
  const bool startsTrip = edge.kind == flow::Edge::Kind::True && code_.testAt(edge.from).loops;
  std::erase_if(partings, [&](flow::Node test) {
    // Threads that break out of a loop which has a test of its own often do so only in its last trip.
    return areTogether(test, edge.to) ||
           (startsTrip && code_.testAt(test).construct != code_.testAt(edge.from).construct &&
            code_.encloses(edge.from, test));
  });
}

} // namespace gpuls::gpu
