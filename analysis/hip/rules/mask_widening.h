#pragma once

#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// 0 for what is no integer.
unsigned bitsOf(const Expr& expression, const ASTContext& ast);

/// Widens the casts, locals and bit counts that a 64-bit lane mask goes through. It has no edits where the mask would
/// still be cut at once, or the code would no longer compile.
Fix wideningOf(const Expr& mask, const Body& body, Program& program);

} // namespace gpuls::hip
