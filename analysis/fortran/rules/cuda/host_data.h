#pragma once

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/rules/reporting/context.h"
#include "analysis/host/check.h"

namespace gpuls::fortran {

inline constexpr Rule readBeforeSync{"managed-read-before-sync", Severity::Warning};

/// The rules of `analysis/host/`, and subscripts that leave their array on some trip of a loop.
void checkHostData(RuleContext& context, const Cancellation& cancellation);
void checkLoopSubscripts(RuleContext& context, const Body& body);

void offerHostDataFixes(RuleContext& context, const Body& body, const host::Procedure& procedure,
                        host::Finding& finding);
/// Puts `cudaDeviceSynchronize` ahead of the action.
Edits synchroniseBefore(RuleContext& context, const BodyGraph& code, const Action& action);

} // namespace gpuls::fortran
