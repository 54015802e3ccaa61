#include "analysis/fortran/ide/refactorings.h"

#include "analysis/fortran/ide/deferred_procedures.h"
#include "analysis/fortran/ide/device_copy.h"
#include "analysis/fortran/ide/implicit_clauses.h"
#include "analysis/fortran/ide/launch_check.h"
#include "analysis/fortran/ide/move_to_device.h"

namespace gpuls::fortran {

std::vector<Fix> refactoringsAt(const Query& query) {
  std::vector<Fix> offers;
  for (const auto offer : {offerDeferredProcedures, offerCufKernel, offerHostDevice, offerDeviceCopy, offerLaunchCheck,
                           offerImplicitClauses})
    offer(query, offers);
  std::erase_if(offers, [](const Fix& offer) { return offer.edits.empty(); });
  return offers;
}

} // namespace gpuls::fortran
