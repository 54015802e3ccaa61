#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/hip/parse/tree.h"

namespace clang {
class Expr;
class NamedDecl;
} // namespace clang

namespace gpuls::hip {

/// A place where the name of a declaration is written.
struct Occurrence {
  const clang::NamedDecl& declaration;
  Location location;
  bool declares = false;
  bool writes = false;
};

void forEachOccurrence(const Tree& tree, llvm::ArrayRef<const clang::Decl*> declarations,
                       llvm::function_ref<void(const Occurrence&)> visit, llvm::StringRef onlyName = {});
/// The top-level declarations that begin in the file.
std::vector<const clang::Decl*> declarationsIn(const Tree& tree, FileId file);

/// Where the user has written it, if only as a macro's argument. Invalid inside a macro's definition.
Location writtenPlace(const clang::Expr& expression, const Places& places);

EntityKind kindOf(const clang::NamedDecl& declaration);

} // namespace gpuls::hip
