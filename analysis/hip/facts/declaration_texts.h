#pragma once

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/parse/tree.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::hip {

/// A declaration as it is written, with the parts that Clang could not read.
struct DeclarationText {
  const Decl* declaration;
  Location place;
  /// Of the whole file.
  llvm::StringRef fileText;
  /// The methods of a class, which are declarations of their own.
  std::vector<Span> gaps;
  /// What other code calls it by.
  std::vector<llvm::StringRef> names;

  bool holds(Location other) const;
  llvm::StringSet<> tokens(const Tree& tree) const;
};

/// What the users of each declaration outside a function depend on. For most functions that leaves out the body.
std::vector<DeclarationText> declarationTextsOf(const Tree& tree);

DeclarationText wholeTextOf(const FunctionDecl& definition, const Tree& tree);

} // namespace gpuls::hip
