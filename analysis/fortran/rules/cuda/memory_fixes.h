#pragma once

#include "analysis/fortran/rules/reporting/context.h"

namespace gpuls::fortran {

/// Offers to give the variable each of these attributes, where its declaration can take it.
void offerMemories(Diagnostic& finding, const Value& variable, std::initializer_list<Memory> memories);
/// Offers to use a device array of the same type and shape whose name is like the variable's, as `a_d` is like `a`.
void offerDeviceTwin(RuleContext& context, Diagnostic& finding, const Action& action, const Value& variable);
/// Offers to copy the variable to the host ahead of the statement, and to read the copy.
void offerHostCopy(RuleContext& context, Diagnostic& finding, const Action& action, const Value& variable);
/// Says that the variable is declared as host, device or other data, and where.
Diagnostic& noteMemory(Diagnostic& finding, const Value& variable);
/// The statement that lines can be put ahead of in order to run before the action, if there is one.
const Action* insertionPointOf(const Action& action);

} // namespace gpuls::fortran
