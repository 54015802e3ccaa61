#pragma once

#include "analysis/fortran/rules/reporting/context.h"

namespace gpuls::fortran {

/// For a CALL of a barrier that stands directly in an IF. What came after the barrier stays after it.
void offerBarrierOutsideIf(RuleContext& context, Diagnostic& finding, const Action& barrier);

} // namespace gpuls::fortran
