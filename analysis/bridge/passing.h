#pragma once

#include "analysis/backend/c_function.h"
#include "analysis/fortran/sema/symbol.h"

namespace gpuls::bridge {

/// How what Fortran passes differs from what C takes.
enum class Difference : uint8_t {
  /// They agree, or something about either is unknown, or there is a way to read them so that they do.
  None,
  LacksValue,
  HasValue,
  Descriptor,
  Type,
  Kind,
};

Difference compareArgument(const fortran::Symbol& dummy, const backend::CType& parameter);
Difference compareResult(const fortran::Symbol& result, const backend::CType& returned);

} // namespace gpuls::bridge
