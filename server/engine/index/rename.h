#pragma once

#include "server/engine/bridge/bridge.h"
#include "server/engine/index/lookup.h"
#include "server/engine/index/rename_trial.h"

// Each answer means nothing if the lookup must then wait.
namespace gpuls::indexing {

/// The name under the cursor, and why it cannot be renamed whatever the new name. No name: an invalid place.
struct RenameTarget {
  Location place;
  std::string refusal;
};
RenameTarget prepareRename(Lookup& lookup, Location cursor);

struct RenamePlan {
  Renaming renaming;
  /// The edits may be given out only if it finds nothing. There is none if there are no edits.
  std::optional<RenameTrial> trial;
};
RenamePlan planRename(Lookup& lookup, Bridge& bridge, Location cursor, llvm::StringRef newName);

} // namespace gpuls::indexing
