#pragma once

#include "analysis/base/source_file.h"
#include "analysis/host/check.h"

// What happens to device data, whatever the path.
namespace gpuls::host {

struct Milestone {
  enum class Kind : uint8_t { Allocated, Uploaded, Written, Downloaded, Freed };

  Kind kind;
  /// Of the procedure's own event: the call, if a callee does it.
  Location location;
};

/// For the places of the procedure that `wanted` accepts.
std::vector<Milestone> historyOf(const Procedure& procedure, Callees callees,
                                 llvm::function_ref<bool(const Place&)> wanted);
/// "In this file: allocated on line 4; written on lines 7 and 9." Empty if there are none. They lie in that file.
std::string describeHistory(llvm::ArrayRef<Milestone> history, const SourceFile& file);

} // namespace gpuls::host
