#pragma once

#include "analysis/fortran/ide/query.h"

namespace gpuls::fortran {

/// Anywhere on its lines will do.
inline const Action* actionAtCursor(const Query& query, llvm::function_ref<bool(const Action&)> suits) {
  const SourceFile& text = query.view.text();
  for (const Action* action : query.view.actionsIn(text.lineSpan(text.lineOf(query.offset))))
    if (suits(*action))
      return action;
  return nullptr;
}

} // namespace gpuls::fortran
