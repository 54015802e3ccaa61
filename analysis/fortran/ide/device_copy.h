#pragma once

#include "analysis/fortran/ide/query.h"

namespace gpuls::fortran {

/// For the host array under the cursor.
void offerDeviceCopy(const Query& query, std::vector<Fix>& offers);

} // namespace gpuls::fortran
