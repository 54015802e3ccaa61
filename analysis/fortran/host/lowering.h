#pragma once

#include "analysis/fortran/directives/regions.h"
#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/host/procedure_builder.h"

namespace gpuls::fortran {

/// The part that the names of all such routines share.
constexpr llvm::StringLiteral defaultStreamSetter = "setdefaultstream";

/// What the bodies of a file have in common.
struct HostFile {
  explicit HostFile(const FileAnalysis& analysis);

  /// Of both dialects, switched on or not.
  FileRegions regions;
  /// It chooses a default stream of its own.
  bool setsDefaultStream = false;
};

/// The events of a body, along the edges that `code` has. The body must not be opaque.
host::Procedure lower(const HostFile& file, const Body& body, const BodyGraph& code, Following following);

} // namespace gpuls::fortran
