#pragma once

#include "analysis/fortran/sema/lookup.h"
#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

/// With the overriding binding in place of each one that the object's type overrides.
llvm::SmallVector<const Symbol*, 8> specificsOf(const Lookup& found, const Value* object);
/// Whether the generic may have specifics that we do not know.
bool isPartial(const Lookup& found);

} // namespace gpuls::fortran
