#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/host/events.h"

namespace gpuls::host {

/// The body that a call leads to, which must last until the check ends. Null if it is not known or not worth following.
using Callees = llvm::function_ref<const Procedure*(const Call&)>;

/// Whether it is certain that nothing in the whole project allocates or writes the global.
using NeverSet = llvm::function_ref<bool(const Place&)>;

enum class Fault : uint8_t {
  // unallocated-use
  NotAllocated,
  /// See `Access::isBesideTest`.
  UsedBesideTest,
  UsedAfterFree,
  AllocatedTwice,
  FreedTwice,
  // absent-optional
  Absent,
  // uninitialized-read
  Unwritten,
  // stale-copy
  StaleOnHost,
  StaleOnDevice,
  /// An upload overwrites a kernel's result, where a download is meant.
  CopyReversed,
  // missing-synchronization
  /// The host uses what a copy or a queue may still work on, or asks for the time of an event that may lie ahead.
  HostDoesNotWait,
  /// The host reads managed memory that a kernel may still write.
  ManagedReadTooEarly,
  StreamsNotOrdered,
  // out-of-bounds
  Overrun,
  /// The size of a copy is in elements where bytes are meant, or the reverse.
  CopyInWrongUnit,
  /// `cause` is the allocation whose size is in elements.
  AllocationInWrongUnit,
  // device-memory-leak
  Leak,
  // redundant-transfer
  CopyChangesNothing,
  CopyNeverRead,
  // data-not-present
  NotPresent,
};

/// A worded finding with its path, and what a language needs to add a fix.
struct Finding {
  Diagnostic diagnostic;
  Fault fault = Fault::NotAllocated;
  /// The event of the checked procedure at which it is reported: the call, if the fault lies in a callee.
  const Event* event = nullptr;
  /// Likewise for what led to it: the allocation, the write, the work that is not waited for. May be null.
  const Event* cause = nullptr;
  /// The data, and its twin on the other side. Each is `noPlace` unless the checked procedure has a place for it.
  PlaceId place = noPlace;
  PlaceId twin = noPlace;
  /// It holds only if a caller leaves the parameter out, and nothing has asked whether one does.
  bool needsOmission = false;
};

/// How the language counts, for messages.
enum class Unit : uint8_t { Bytes, Elements };

/// The faults that the procedure has, or leads its callees into. Those that a callee has by itself are left out.
std::vector<Finding> check(const Procedure& procedure, Callees callees, Unit unit, NeverSet isNeverSet = nullptr);

} // namespace gpuls::host
