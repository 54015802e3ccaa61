#pragma once

#include "analysis/hip/facts/program.h"

namespace gpuls::hip {

/// The pointer or array that a pointer is a copy, cast or offset of, one step back; null at the end.
const Expr* derivedFrom(const Expr& pointer);

enum class Certainty : uint8_t { OnSomePath, Always };

struct PointerAccess {
  /// Null if there is none.
  const Expr* place = nullptr;
  /// What the pointer, perhaps after a cast, points to there.
  QualType element;
};

/// Where the function or a callee first reads or writes through a pointer or array. `Always` looks only at code for
/// which `someThreadRuns` holds.
PointerAccess accessThrough(const VarDecl& pointer, const FunctionDecl& function, Program& program,
                            Certainty certainty);

} // namespace gpuls::hip
