#pragma once

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/known_values.h"

namespace gpuls::fortran {

/// The body's graph, less the edges that known values rule out.
BodyGraph liveGraphOf(const ParsedFile& file, const Body& body, const KnownValues& values);

} // namespace gpuls::fortran
