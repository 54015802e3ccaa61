#include "analysis/fortran/ide/completion_filters.h"

#include "analysis/fortran/modules/builtin_modules.h"

namespace gpuls::fortran {

using Place = CompletionPlace;

bool isSubroutine(const Symbol& symbol) {
  if (symbol.kind == SymbolKind::Generic)
    return llvm::any_of(symbol.specifics, [](const Symbol* specific) { return isSubroutine(*specific); });
  if (symbol.kind != SymbolKind::Procedure && symbol.kind != SymbolKind::Binding)
    return false;
  return symbol.interface ? !symbol.interface->result : !symbol.hasDeclaredType;
}

bool isCallableFrom(const Symbol& symbol, Space space) {
  if (symbol.kind == SymbolKind::Generic)
    return symbol.specifics.empty() || symbol.shadowed ||
           llvm::any_of(symbol.specifics, [&](const Symbol* specific) { return isCallableFrom(*specific, space); });
  const Space own = symbol.interface ? symbol.interface->space : Space::Host;
  if (symbol.isData() || symbol.kind == SymbolKind::DerivedType || own == Space::Unknown || space == Space::Unknown)
    return true;
  if (!runsOnDevice(space))
    return own != Space::Device;
  return own != Space::Host || symbol.offloaded ||
         (symbol.isBuiltin() && isStandardModule(symbol.owner->unit->scope->symbol->name.str()));
}

bool isReachable(const Symbol& symbol, const Scope& scope, Space space, MemoryMode mode) {
  // A `!$cuf` loop gets copies of the host's scalars.
  return !runsOnlyOnDevice(space) || symbol.kind != SymbolKind::Variable || !isHostOnly(symbol.memory) ||
         symbol.offloaded || (scope.space == Space::Host && symbol.rank == 0) || mode == MemoryMode::Unified ||
         (mode == MemoryMode::Managed && (symbol.isAllocatableOrPointer() || symbol.isDummy));
}

bool canStandAt(const ProjectSymbol& symbol, CompletionPlace place, Space space) {
  const bool isProcedure = symbol.kind >= EntityKind::Interface && symbol.kind <= EntityKind::Kernel;
  if (symbol.kind == EntityKind::Module || (runsOnDevice(space) && !symbol.suitsDevice))
    return false;
  switch (place) {
  case Place::Type: return symbol.kind == EntityKind::Type;
  case Place::Procedure: return symbol.kind == EntityKind::Function;
  case Place::Subroutine: return symbol.isSubroutine || symbol.kind == EntityKind::Interface;
  case Place::Guarded:
  case Place::StatementStart: return symbol.kind == EntityKind::Variable;
  case Place::Expression: return !isProcedure || !symbol.isSubroutine;
  default: return false;
  }
}

bool isOwnUnit(const Scope& scope, llvm::StringRef name) {
  return !name.empty() && name.equals_insensitive(scope.unit->scope->symbol->name.str());
}

} // namespace gpuls::fortran
