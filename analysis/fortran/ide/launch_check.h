#pragma once

#include "analysis/fortran/ide/query.h"

namespace gpuls::fortran {

/// For the launch or the `!$cuf` loop under the cursor.
void offerLaunchCheck(const Query& query, std::vector<Fix>& offers);

} // namespace gpuls::fortran
