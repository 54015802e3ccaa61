#pragma once

#include "analysis/hip/pass_findings.h"

namespace gpuls::hip {

/// For an unknown target Clang reads the code as for some other GPU. This takes out what may hold only for that one.
/// It does nothing for a known target.
void dropWhatNeedsKnownTarget(PassFindings& findings, FileStore& files);

} // namespace gpuls::hip
