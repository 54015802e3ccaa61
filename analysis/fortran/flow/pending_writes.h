#pragma once

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/summaries.h"

namespace gpuls::fortran {

/// Host code reads managed data that a kernel may still be writing.
struct EarlyRead {
  const Action* action;
  const Value* read;
  const Action* launch;
};

/// Whether the body launches a kernel with managed data.
bool launchesOnManagedData(const Body& body);
/// The first such read on each path from a launch. A path that needs two conditions to hold gives none.
std::vector<EarlyRead> findEarlyReads(const BodyGraph& code, const ParsedFile& file, FileFlow& flow);

} // namespace gpuls::fortran
