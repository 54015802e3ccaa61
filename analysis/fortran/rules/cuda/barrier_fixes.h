#pragma once

#include "analysis/fortran/flow/known_values.h"
#include "analysis/fortran/rules/reporting/context.h"

namespace gpuls::fortran {

inline bool startsBranch(const Action& action) {
  return action.kind == StatementKind::ElseIf || action.kind == StatementKind::Else ||
         action.kind == StatementKind::Case;
}

/// For a CALL of a barrier that stands directly in an IF. What came after the barrier stays after it.
void offerBarrierOutsideIf(RuleContext& context, Diagnostic& finding, const Action& barrier,
                           const Definitions& definitions);

} // namespace gpuls::fortran
