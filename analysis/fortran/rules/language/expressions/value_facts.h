#pragma once

#include "analysis/fortran/rules/language/designators.h"
#include "analysis/fortran/sema/matching.h"

// Questions about values that several checks ask.
namespace gpuls::fortran::expressions {

/// A BOZ or Hollerith constant.
inline bool isTypeless(const Value& value) { return value.kind == ValueKind::Literal && !value.type.known(); }
/// Nothing is known of what it is, or of what it is part of.
bool isInDoubt(const Value& value);
/// What an associate name stands for; null for any other value.
const Value* selectorOf(const Value& value);
/// The Part has subscripts, and is no substring.
bool hasSubscripts(const Value& part);
bool isAssumedSize(const Value& value);
bool isAssumedRank(const Value& value);
/// A coarray, a part of one, or something unknown.
bool mayBeCoarray(const Value& value);
/// A pointer, or a function that gives one.
bool isPointer(const Value& value);
/// A variable that a pointer may point to.
bool isTarget(const Value& value);
/// A name that has at most a type may be that of a procedure.
bool mayBeProcedure(const Value& value);
/// Its elements certainly do not lie side by side.
bool hasGaps(const Value& value);

/// In category or kind. Derived types are compared by name.
bool typesDiffer(const Type& left, const Type& right);
/// Whether the type is the ancestor or extends it.
Fit extends(const Type& type, const Symbol& ancestor);
/// nvfortran converts among numbers and logical values.
inline bool isNumericOrLogical(const Type& type) { return type.isNumeric() || type.is(TypeCategory::Logical); }

} // namespace gpuls::fortran::expressions
