#pragma once

#include "analysis/base/file_settings.h"
#include "analysis/fortran/sema/value.h"
#include "analysis/host/events.h"

namespace gpuls::fortran {

/// The integer kind of a stream.
constexpr uint8_t streamKind = 8;

/// What the host rules take a variable or a component for. It rests on the declaration alone, so that a caller and its
/// callee agree on it.
enum class Role : uint8_t {
  /// It can change in ways that are not followed, or something about it is unknown.
  None,
  /// A plain scalar of the host. Only its own procedure follows it.
  Scalar,
  /// An array, or anything that is allocated or lives on the GPU.
  Data,
  /// A scalar of a derived type whose components are followed one by one.
  Container,
  /// Only whether it is allocated or present is followed.
  Opaque,
  /// An event, or an integer that may hold a stream.
  Handle,
};

Role roleOf(const Symbol& symbol);
bool isOnGpu(const Symbol& symbol);
host::Memory hostMemoryOf(const Symbol& symbol, MemoryMode mode);

} // namespace gpuls::fortran
