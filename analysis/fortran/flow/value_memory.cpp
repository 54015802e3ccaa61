#include "analysis/fortran/flow/value_memory.h"

#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {

const Symbol& placingSymbol(const Value& designator) {
  const auto path = pathOf(designator);
  for (const Symbol* symbol : llvm::reverse(llvm::drop_begin(path)))
    if (symbol->memorySite.valid() || symbol->isAllocatableOrPointer())
      return *symbol;
  const Symbol& root = *path.front();
  return root.kind == SymbolKind::Associate && root.value->isVariable() ? placingSymbol(*root.value) : root;
}

Memory trustedMemory(const Value& value) {
  if (!value.isVariable() || value.memory == Memory::Host)
    return value.memory;
  return isBadlyDeclared(placingSymbol(value)) ? Memory::Unknown : value.memory;
}

bool isHostArray(const Value& value) {
  if (!value.isVariable() || !isHostOnly(trustedMemory(value)))
    return false;
  const auto path = pathOf(value);
  const Symbol& root = *path.front();
  return llvm::any_of(path, [](const Symbol* symbol) { return symbol->rank > 0; }) ||
         (root.kind == SymbolKind::Associate && root.owner->space != Space::Host && isHostArray(*root.value));
}

bool overloadsDeviceArrays(const Scope& scope) { return usesModule(scope, "cutensorex"); }

} // namespace gpuls::fortran
