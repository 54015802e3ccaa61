#pragma once

#include "analysis/fortran/sema/value.h"

// What an actual argument or a defined object is, beyond its type and rank.
namespace gpuls::fortran {

/// The symbols of a designator from the last component back to the variable, through associate names.
/// The last is an associate name only if that stands for an expression.
llvm::SmallVector<const Symbol*, 4> partsOf(const Value& designator);
/// The object, component or procedure that the value is, with no subscripts after it. Null for any other value.
const Symbol* wholeSymbol(const Value& value);
/// The result of the function that the value calls. Null unless that has an explicit interface.
const Symbol* resultOf(const Value& value);

/// It certainly is no variable. A function that returns a pointer is one.
bool isExpression(const Value& value);
bool isNull(const Value& value);
bool hasVectorSubscript(const Value& designator);
/// An element of an array, or a part of one.
bool isElement(const Value& designator);
/// Whether a section certainly has gaps, or a whole array is one that may have them.
bool isNotSimplyContiguous(const Value& designator);
/// It has cosubscripts, so it may lie on another image.
bool isCoindexed(const Value& designator);
/// Old code declares a dummy or a COMMON array as `a(1)` or `a(n,1)` where it means `a(*)`. `array` may be null.
bool standsForAssumedSize(const Symbol* array);

/// `a scalar`, `an array of rank 2`
std::string rankInWords(int rank);

} // namespace gpuls::fortran
