// The names by which the linker knows Fortran's entities, and by which other code may reach them.
#pragma once

#include "analysis/fortran/ide/file_view.h"

namespace gpuls::fortran {

/// BIND(C) without NAME= on something that is linked.
bool isBoundByName(const Symbol& symbol);
bool hasBindingLabel(const Symbol& procedure);
/// Whether the statement is a declaration with BIND(C) and no NAME=.
bool hasUnlabelledBind(const ParsedFile& file, StatementIndex index);
/// A module, an external procedure or an ENTRY of one.
bool isGlobal(const Symbol& symbol);

/// How compilers make an entity's name for the linker from its own.
struct Linkage {
  enum class Kind : uint8_t { None, External, CommonBlock, Module, InModule };
  Kind kind = Kind::None;
  /// The one that it is in.
  Name module;

  static Linkage of(const Symbol& symbol);
  /// Whether some compiler links an entity of that name, or one in a module of that name, by this label in lower case.
  bool yields(Name name, llvm::StringRef label) const;
  /// The first place in C or C++ that has such a label, or that makes one with a macro such as `F77_FUNC`.
  std::optional<Span> findInC(Name name, llvm::StringRef text) const;

  bool operator==(const Linkage&) const = default;
};

} // namespace gpuls::fortran
