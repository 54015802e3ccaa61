#pragma once

#include "analysis/fortran/sema/symbol.h"

#include <optional>

// Whether a variable may have its CUDA data attribute where it is declared.
namespace gpuls::fortran {

enum class Misplacement : uint8_t {
  None,
  ComponentAttribute,
  ConstantAllocatable,
  ConstantInHostProcedure,
  ConstantBounds,
  SharedAllocatable,
  SharedOutside,
  PinnedInDeviceProcedure,
  PinnedPointer,
  PinnedNotAllocatable,
  UnifiedOutside,
  DeviceComponent,
  SavedDeviceVariable,
};

/// The one way, if any, in which the attribute is wrong for where it is declared and with what.
Misplacement misplacementOf(const Symbol& symbol);
bool hasUnavailableType(const Symbol& symbol);
bool hasBadDummyAttribute(const Symbol& symbol);
/// Its CUDA attribute is reported where it is declared, so no rule speaks of it where it is used.
bool isBadlyDeclared(const Symbol& symbol);

bool inDeviceProcedure(const Symbol& symbol);
bool isOnDevice(const Symbol& symbol);
bool isSaved(const Symbol& symbol);
/// ALLOCATABLE, POINTER or TARGET.
std::optional<Attribute> indirectionOf(const Symbol& symbol);

} // namespace gpuls::fortran
