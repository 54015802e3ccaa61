#pragma once

#include "analysis/fortran/slice/slice.h"
#include "analysis/runs/subject.h"

namespace gpuls::fortran {

/// Puts a verdict in the terms of the source, and takes out what only the slice has caused.
void refineVerdict(const Slice& slice, runs::Subject& subject, runs::Verdict& verdict);

} // namespace gpuls::fortran
