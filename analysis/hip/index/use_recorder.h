#pragma once

#include "analysis/hip/index/symbol_identity.h"
#include "analysis/hip/index/use_table.h"

namespace gpuls::hip {

/// Puts one tree's uses of declarations into a table, at the places where the user has written them.
class UseRecorder {
public:
  struct Use {
    const clang::Decl* declaration = nullptr;
    clang::SourceLocation at;
    /// Any declaration that it stands in.
    const clang::Decl* around = nullptr;
    backend::UseRole role = backend::UseRole::Refers;
    bool isInInstantiation = false;
    /// It counts only where the entity's own name stands.
    bool needsName = false;
  };

  UseRecorder(const Tree& tree, SymbolIdentities& identities, UseTable& table)
      : tree_(tree), places_(tree.places()), identities_(identities), table_(table) {}

  /// `Defines` implies `Declares`, and `Calls` implies `Refers`.
  void add(const Use& use);
  void addMacros();

private:
  const backend::IndexedSymbol* symbolOf(const clang::Decl* declaration);
  uint64_t containerOf(const clang::Decl* around);
  bool spells(clang::SourceLocation token, llvm::StringRef name) const;
  Span extentOf(const clang::Decl& declaration, Location name) const;

  const Tree& tree_;
  Places places_;
  SymbolIdentities& identities_;
  UseTable& table_;
  llvm::DenseMap<const clang::Decl*, const backend::IndexedSymbol*> symbols_;
};

} // namespace gpuls::hip
