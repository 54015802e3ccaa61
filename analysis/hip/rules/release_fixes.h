#pragma once

#include "analysis/hip/facts/pointer_origins.h"

namespace gpuls::hip {

/// The function or operator that releases such memory. Empty for memory that is not allocated by a call.
llvm::StringRef releaseFor(const Origin& origin);

/// Puts that in the place of `release`, a call or a `delete` of the pointer.
void offerMatchingRelease(const Expr& release, const Expr& pointer, const Origin& origin, const Body& body,
                          Program& program, Diagnostic& finding);

} // namespace gpuls::hip
