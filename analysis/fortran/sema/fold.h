#pragma once

#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

/// Gives the value of an operand. The default knows constants only; a caller may know variables too.
using Evaluator = llvm::function_ref<Constant(const Value&)>;
inline Constant constantOf(const Value& value) { return value.constant; }

/// One step of evaluation: the scalar value of a node, from those of its operands.
Constant fold(const Value& value, Evaluator operand = constantOf);

/// To single precision, if that is the type's: `int(0.3 / 0.1)` is 3 there, and 2 in double.
Constant rounded(const Constant& constant, const Type& type);
/// As an assignment to that type would leave it.
Constant converted(const Constant& constant, const Type& type);

/// The actual for a component in a structure constructor, or null.
const Value* componentValue(const Value& constructor, const Symbol& component);

/// It reads a variable, and so is certainly no constant expression.
bool readsVariable(const Value& value);

} // namespace gpuls::fortran
