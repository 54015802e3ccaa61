#pragma once

#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

/// The part of the path whose declaration decides where the data lives; through ASSOCIATE, that of the selector.
const Symbol& placingSymbol(const Value& designator);
/// Unknown if its declaration has been reported.
Memory trustedMemory(const Value& value);
bool isHostArray(const Value& value);
/// Whether `cutensorex` is in use, whose overloads let host code compute with device arrays.
bool overloadsDeviceArrays(const Scope& scope);

} // namespace gpuls::fortran
