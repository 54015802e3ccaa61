#pragma once

#include "analysis/fortran/ide/query.h"

namespace gpuls::fortran {

/// For the loop under the cursor.
void offerCufKernel(const Query& query, std::vector<Fix>& offers);
/// For the procedure whose header is under the cursor, with its callees.
void offerHostDevice(const Query& query, std::vector<Fix>& offers);

} // namespace gpuls::fortran
