#pragma once

#include "analysis/fortran/ide/completion_place.h"
#include "analysis/fortran/ide/query.h"
#include "analysis/fortran/ide/symbol_index.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::fortran {

struct CompletionSite {
  const Scope& scope;
  /// The letters typed so far, in the file.
  Span word;
  CompletionPlace place;
  Space space;
};

/// The names that the scope does not see yet: external subroutines, and those of modules, each with the edit that adds
/// its USE. `offered` has, in lower case, those to leave out.
Completions namesFromElsewhere(const Query& query, SymbolIndex& index, const CompletionSite& site,
                               const llvm::StringSet<>& offered);

} // namespace gpuls::fortran
