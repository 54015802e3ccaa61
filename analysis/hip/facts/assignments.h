#pragma once

#include "analysis/hip/facts/program.h"

// The values of locals that are assigned after their declaration, where only one assignment can be the last.
namespace gpuls::hip {

/// In a loop that changes the variable, its value is known for the first trip only.
enum class Trips : uint8_t { First, Every };

/// The assignments, increments and decrements of a local. Empty if anything else may change it.
std::optional<llvm::SmallVector<const Expr*, 4>> writesOf(const VarDecl& variable, Program& program);

/// What a local holds at a place in its function: its initialiser, the right side of an `=`, or the whole of another
/// write. Null if that is not known.
const Expr* lastWrite(const VarDecl& variable, const Stmt& place, Trips trips, Program& program);

/// `Values::resolve`, and on through last writes, on the first trip.
const Expr* valueOf(const Expr* expression, Program& program);

} // namespace gpuls::hip
