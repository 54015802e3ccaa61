#pragma once

#include "analysis/fortran/ide/file_uses.h"

#include <set>

namespace gpuls::fortran {

/// A rename that is about to be made.
struct NameChange {
  /// Null if all that is named `from` is taken to change.
  const llvm::DenseSet<EntityKey>* entities = nullptr;
  /// The places that are edited.
  const std::set<Location>& places;
  Name from;
  Name to;
  /// `to` as it will be written.
  llvm::StringRef spelling;
  /// The entity is a module, an external procedure or a COMMON block, whose name the whole project shares.
  bool isGlobal = false;
  bool isCommonBlock = false;
};

/// Why a name in the file would be declared twice, or would mean something else, after the change. Empty if none would.
std::string findClash(const FileView& view, const NameChange& change);

/// Whether an ONLY list in reach has the name, of a module that was not found.
bool isListedInMissingModule(const Scope& scope, Name name);

/// The reason for a refusal, with the file and line behind it.
std::string withPlace(const std::string& why, const SourceFile& file, uint32_t offset);

} // namespace gpuls::fortran
