#include "analysis/fortran/host/roles.h"

#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/sema/scope.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

constexpr unsigned deepestPlainType = 4;

/// It holds nothing but numbers and text, and none of them has a default.
bool isPlain(const Type& type, unsigned depth = 0) {
  if (!type.derived)
    return type.known() && !type.is(TypeCategory::Any);
  const Symbol& definition = *type.derived;
  if (type.polymorphic || definition.parentType || definition.isBuiltin() || definition.scope->open ||
      definition.scope->declared.empty() || depth == deepestPlainType)
    return false;
  return llvm::all_of(definition.scope->declared, [&](const Symbol* member) {
    return member->kind == SymbolKind::Variable && !member->isAllocatableOrPointer() && !member->initialised &&
           !member->value && !member->doubtful && isPlain(member->type, depth + 1);
  });
}

bool isHandle(const Symbol& symbol) {
  if (const Symbol* type = symbol.type.derived)
    return type->isBuiltin() && type->name == "cudaevent";
  return symbol.type.is(TypeCategory::Integer) && symbol.type.kind == streamKind && symbol.memory == Memory::Host &&
         (symbol.rank == 0 ? !symbol.isAllocatableOrPointer() : symbol.name.str().contains("str"));
}

} // namespace

bool isOnGpu(const Symbol& symbol) { return hasAttribute(symbol.memory); }

Role roleOf(const Symbol& symbol) {
  if (symbol.kind != SymbolKind::Variable || symbol.doubtful || !symbol.type.known() || symbol.rank == unknownRank ||
      symbol.isBuiltin() || symbol.memory == Memory::Unknown || symbol.memory == Memory::Texture ||
      symbol.attributes.hasAny({Attribute::Common, Attribute::Equivalence, Attribute::Volatile, Attribute::Bind,
                                Attribute::CrayPointer, Attribute::CrayPointee, Attribute::Codimension,
                                Attribute::External, Attribute::Asynchronous}) ||
      (symbol.memorySite.valid() && isBadlyDeclared(symbol)))
    return Role::None;
  // A pointer that was set elsewhere may stand for it.
  if (symbol.has(Attribute::Target) && symbol.owner->isModule() && !symbol.has(Attribute::Allocatable))
    return Role::None;
  if (isHandle(symbol))
    return Role::Handle;
  if (isPlain(symbol.type))
    return symbol.rank > 0 || symbol.isAllocatableOrPointer() || isOnGpu(symbol) ? Role::Data : Role::Scalar;
  return symbol.rank == 0 && symbol.type.derived && !symbol.has(Attribute::Pointer) ? Role::Container : Role::Opaque;
}

host::Memory hostMemoryOf(const Symbol& symbol, MemoryMode mode) {
  switch (symbol.memory) {
  case Memory::Device:
  case Memory::Constant: return host::Memory::Device;
  case Memory::Managed:
  case Memory::Unified: return host::Memory::Managed;
  case Memory::Pinned: return host::Memory::Pinned;
  default: break;
  }
  // nvfortran takes automatic arrays from the heap too.
  const bool isOnHeap = symbol.isAllocatableOrPointer() || (mode == MemoryMode::Managed && !elementCount(symbol));
  return mode == MemoryMode::Unified || (mode == MemoryMode::Managed && isOnHeap) ? host::Memory::Managed
                                                                                  : host::Memory::Pageable;
}

} // namespace gpuls::fortran
