#pragma once

#include "server/engine/bridge/bridge.h"
#include "server/engine/index/rename_group.h"

namespace gpuls::indexing {

struct LabelEdits {
  Renaming renaming;
  bool isDefinedInFortran = false;
};

/// Gives the new name as `name=` to the `bind(c)` procedures that stand for a group with C linkage. Their Fortran
/// names stay.
LabelEdits renameLabels(ProjectIndex& index, Bridge& bridge, const RenameGroup& group, llvm::StringRef newName);

} // namespace gpuls::indexing
