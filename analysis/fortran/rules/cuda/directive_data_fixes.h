#pragma once

#include "analysis/fortran/rules/reporting/context.h"
#include "analysis/host/check.h"

namespace gpuls::fortran {

/// Offers the `update` or the `wait` that a finding on the data of OpenACC or OpenMP lacks, on a line ahead of the
/// statement; where the data has left the device by then, the clause that copies it back. `variable` may be null.
void offerDirectiveBefore(RuleContext& context, StatementIndex statement, const Symbol* variable,
                          host::Finding& finding);

} // namespace gpuls::fortran
