#pragma once

#include "analysis/fortran/syntax/parsed_file.h"

namespace gpuls::fortran {

/// What other files need to know of a top-level unit before any name is resolved.
struct UnitOutline {
  struct Dependency {
    Name module;
    bool intrinsic = false;
    /// It asks for the project's own, even by the name of a standard module.
    bool nonIntrinsic = false;
  };

  UnitExtent extent;
  /// A submodule's is its `submoduleKey`.
  Name name;
  /// Each module that it uses anywhere, once.
  std::vector<Dependency> dependencies;
  /// The separate module procedures that it defines, each as a `submoduleKey` of its module.
  std::vector<Name> separateProcedures;
  /// The names by which it can be called from outside: its own, and those of its ENTRY statements.
  llvm::SmallVector<Name, 1> externals;
  /// Of the statements that another file's findings can depend on.
  uint64_t interfaceHash = 0;

  bool isModule() const { return extent.construct == Construct::Module || extent.construct == Construct::Submodule; }
};

std::vector<UnitOutline> outlineOf(const ParsedFile& file, bool builtin);

} // namespace gpuls::fortran
