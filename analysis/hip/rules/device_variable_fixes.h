#pragma once

#include "analysis/hip/facts/program.h"

// Rewrites of host code that uses a `__device__` or `__constant__` variable as if it were its own.
namespace gpuls::hip {

/// For `access`, if it reads or assigns the variable or one element of it.
void offerSymbolCopy(const DeclRefExpr& variable, const Expr& access, const Body& body, Program& program,
                     Diagnostic& finding);

/// For an argument of a launch or of `hipMemcpy` that is the variable's address.
void offerSymbolAddress(const VarDecl& variable, const CallExpr& call, const Expr& argument, const Body& body,
                        Program& program, Diagnostic& finding);

} // namespace gpuls::hip
