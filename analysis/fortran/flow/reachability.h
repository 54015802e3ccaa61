#pragma once

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/known_values.h"

namespace gpuls::fortran {

/// The body's graph, less the edges that known values rule out.
BodyGraph liveGraphOf(const ParsedFile& file, const Body& body, const KnownValues& values);
/// Whether the variable is the procedure's own, and nothing reads the value that it has on coming to the node.
bool isDeadAt(const Symbol& variable, flow::Node node, const BodyGraph& code, const KnownValues& values);

} // namespace gpuls::fortran
