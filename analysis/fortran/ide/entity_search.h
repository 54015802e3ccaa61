#pragma once

#include "analysis/fortran/ide/file_uses.h"
#include "analysis/fortran/ide/query.h"

#include <set>

namespace gpuls::fortran {

/// How far a search follows the ties between declarations.
enum class Reach : uint8_t {
  /// The entity, in the file of the question.
  File,
  /// The entity, in the project.
  Project,
};

/// An entity and its places. It may have several declarations, as an interface body and the procedure behind it are.
struct EntityUses {
  struct Use {
    Location location;
    Occurrence::Role role;
    /// The file whose analysis found it, which may include the one where it stands.
    FileId analysed;
  };

  Name name;
  std::set<Location> declarations;
  /// Ordered by place. A place in an included file comes once for each file that includes it.
  std::vector<Use> uses;
};

/// `start` is not empty.
EntityUses findUses(const Query& query, llvm::ArrayRef<Occurrence> start, Reach reach);

} // namespace gpuls::fortran
