#include "analysis/fortran/sema/generics.h"

#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/vendor_calls.h"

#include <llvm/ADT/SetVector.h>

namespace gpuls::fortran {

llvm::SmallVector<const Symbol*, 8> specificsOf(const Lookup& found, const Value* object) {
  llvm::SmallSetVector<const Symbol*, 8> specifics;
  for (const Symbol* generic : found.symbols) {
    for (const Symbol* specific : generic->specifics) {
      if (const Symbol* overriding = object ? lookupMember(*object->type.derived, specific->name).first() : nullptr)
        specific = overriding;
      specifics.insert(specific);
    }
  }
  return specifics.takeVector();
}

bool isPartial(const Lookup& found) {
  return found.uncertain || sharesVendorName(found) ||
         llvm::any_of(found.symbols, [](const Symbol* symbol) { return symbol->doubtful || isApproximate(*symbol); });
}

} // namespace gpuls::fortran
