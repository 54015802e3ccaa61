#pragma once

#include "analysis/fortran/ide/loose_text.h"

namespace gpuls::fortran {

/// What an unfinished statement needs next: an argument for some dummy, a subscript, a condition or a right side.
class Expectation {
public:
  /// `before` is the statement up to the word at the cursor, which `loose` has read. The scope may be null.
  Expectation(const FileView& view, const Scope* scope, llvm::StringRef before, const LooseText& loose);

  /// Positive if the symbol suits, and negative if it cannot stand there alone.
  int pointsFor(const Symbol& symbol) const;

private:
  void expectArgument(const FileView& view, const Scope& scope, const LooseText& loose);

  /// One for each specific that the call may reach.
  llvm::SmallVector<const Symbol*> dummies_;
  /// Where there is no dummy.
  TypeCategory category_ = TypeCategory::Unknown;
  /// The usual one of the library's constants that the dummy takes.
  const Symbol* constant_ = nullptr;
};

/// Whether a procedure here is passed on or pointed to, and not called.
bool takesProcedure(const FileView& view, llvm::StringRef before, const LooseText& loose);

} // namespace gpuls::fortran
