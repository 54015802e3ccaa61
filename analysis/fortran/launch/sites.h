#pragma once

#include "analysis/fortran/slice/slice.h"
#include "analysis/runs/subject.h"

// What the sites and names of a marked slice stand for in the source.
namespace gpuls::fortran {

/// Fills in the subject's sites and the names of its variables.
void addSites(const Slice& slice, runs::Subject& subject);

/// The reference that a site stands for. Null if it stands for a line.
const Marks::Reference* referenceAt(const Slice& slice, runs::Site site);
/// The statement of a site; where an IF guards another, the IF. Null if it has none.
const Action* actionAt(const Slice& slice, runs::Site site);
const FileAnalysis* analysisAt(const Slice& slice, runs::Site site);
/// The local variable that a fault names. May be null.
const Symbol* localOf(const Slice& slice, const runs::Fault& fault);

} // namespace gpuls::fortran
