#pragma once

#include "analysis/fortran/ide/occurrences.h"

namespace gpuls::fortran {

/// The name under the cursor.
struct NameAt {
  Span span;
  /// It may denote several things at once, as a generic and a type of one name do. An intrinsic has none.
  llvm::SmallVector<Occurrence, 2> meanings;
  /// The call whose name it is, if any.
  const Call* call = nullptr;

  /// The first of the meanings, or null.
  const Symbol* symbol() const { return meanings.empty() ? nullptr : meanings.front().symbol; }
};

NameAt nameAt(const FileView& view, uint32_t offset);

/// The procedure behind a binding, unless that is deferred; else the symbol itself.
const Symbol& boundProcedure(const Symbol& symbol);
/// What a call reaches, as far as the file can tell. Null for an intrinsic or an unknown name.
const Symbol* calleeOf(const Call& call);

} // namespace gpuls::fortran
