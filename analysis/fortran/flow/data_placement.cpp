#include "analysis/fortran/flow/data_placement.h"

#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/scope.h"

namespace gpuls::fortran {
namespace {

bool inHostProcedure(const Symbol& symbol) {
  return symbol.owner->enclosingUnit().isProcedure() && symbol.owner->space == Space::Host;
}

bool hasVariableBounds(const Symbol& symbol) {
  const auto varies = [](const Value* bound) { return bound && readsVariable(*bound); };
  return llvm::any_of(symbol.bounds,
                      [&](const Bounds& bounds) { return varies(bounds.lower) || varies(bounds.upper); });
}

} // namespace

bool inDeviceProcedure(const Symbol& symbol) {
  return !symbol.isComponent() && runsOnDevice(symbol.owner->enclosingUnit().space);
}

std::optional<Attribute> indirectionOf(const Symbol& symbol) {
  for (const Attribute attribute : {Attribute::Allocatable, Attribute::Pointer, Attribute::Target})
    if (symbol.has(attribute))
      return attribute;
  return std::nullopt;
}

bool isSaved(const Symbol& symbol) {
  const bool savedWithAll =
      symbol.owner->savesAll && !symbol.isResult && !symbol.has(Attribute::Common) && !hasVariableBounds(symbol);
  return !symbol.isDummy && (symbol.has(Attribute::Save) || symbol.initialised || savedWithAll);
}

Misplacement misplacementOf(const Symbol& symbol) {
  using enum Misplacement;
  if (!symbol.hasMemoryAttribute() || symbol.kind != SymbolKind::Variable || symbol.owner->space == Space::Unknown)
    return None;
  const auto onlyIf = [](bool broken, Misplacement fault) { return broken ? fault : None; };
  if (symbol.isComponent() && (symbol.memory == Memory::Constant || symbol.memory == Memory::Shared))
    return ComponentAttribute;
  switch (symbol.memory) {
  case Memory::Constant:
    if (indirectionOf(symbol))
      return ConstantAllocatable;
    return inHostProcedure(symbol) ? ConstantInHostProcedure : onlyIf(hasVariableBounds(symbol), ConstantBounds);
  case Memory::Shared:
    return indirectionOf(symbol) ? SharedAllocatable : onlyIf(!inDeviceProcedure(symbol), SharedOutside);
  case Memory::Pinned:
    // A pinned dummy of any shape takes an actual that is pinned already.
    if (symbol.isDummy || inDeviceProcedure(symbol))
      return onlyIf(!symbol.isDummy, PinnedInDeviceProcedure);
    return symbol.has(Attribute::Pointer) ? PinnedPointer
                                          : onlyIf(!symbol.has(Attribute::Allocatable), PinnedNotAllocatable);
  case Memory::Unified: return onlyIf(symbol.owner->isModule() || inDeviceProcedure(symbol), UnifiedOutside);
  case Memory::Device:
    if (symbol.isAllocatableOrPointer())
      return None;
    return symbol.isComponent() ? DeviceComponent
                                : onlyIf(inHostProcedure(symbol) && isSaved(symbol), SavedDeviceVariable);
  default: return None;
  }
}

bool isOnDevice(const Symbol& symbol) { return hasAttribute(symbol.memory) && symbol.memory != Memory::Pinned; }

bool hasUnavailableType(const Symbol& symbol) {
  const Type& type = symbol.type;
  return hasAttribute(symbol.memory) && !symbol.has(Attribute::Value) &&
         (!symbol.isResult || symbol.memorySite.valid()) &&
         (type.isNumeric() ? type.kind > 8 : type.is(TypeCategory::Character) && type.kind > 1);
}

bool hasBadDummyAttribute(const Symbol& symbol) {
  return symbol.isDummy && inDeviceProcedure(symbol) &&
         (symbol.memory == Memory::Constant || symbol.memory == Memory::Pinned || symbol.memory == Memory::Unified);
}

bool isBadlyDeclared(const Symbol& symbol) {
  return misplacementOf(symbol) != Misplacement::None || hasUnavailableType(symbol) || hasBadDummyAttribute(symbol) ||
         (isOnDevice(symbol) && symbol.attributes.hasAny({Attribute::Common, Attribute::Equivalence}));
}

} // namespace gpuls::fortran
