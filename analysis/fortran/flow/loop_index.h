#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

inline bool isIndexOf(const Action& loop, const Symbol& variable) {
  if (loop.kind == StatementKind::Do)
    return !loop.operands.empty() && loop.operands.front()->symbol == &variable;
  return (loop.kind == StatementKind::DoConcurrent || loop.kind == StatementKind::Forall) &&
         llvm::any_of(loop.controls, [&](const Value* index) { return index->symbol == &variable; });
}

inline bool holdsLoopOver(llvm::ArrayRef<const Action*> actions, const Symbol& variable) {
  return llvm::any_of(actions, [&](const Action* action) { return isIndexOf(*action, variable); });
}

} // namespace gpuls::fortran
