#pragma once

#include "analysis/fortran/syntax/statement.h"

namespace gpuls::fortran {

/// It ends one block of a construct, and begins the next.
inline bool startsBranch(StatementKind kind) {
  using Kind = StatementKind;
  return llvm::is_contained({Kind::ElseIf, Kind::Else, Kind::ElseWhere, Kind::Case, Kind::TypeGuard, Kind::RankCase},
                            kind);
}

} // namespace gpuls::fortran
