#pragma once

#include "analysis/backend/index_messages.h"
#include "analysis/hip/parse/tree.h"

namespace clang {
class NamedDecl;
}

namespace gpuls::hip {

/// The declaration that stands for this one in the index: what is written in the template, for all that is made of it.
/// Null for what has no name of its own, such as a using-declaration.
const clang::NamedDecl* entityOf(const clang::Decl* declaration);

/// It belongs to one function or template head.
bool isLocal(const clang::Decl& declaration);

/// Gives entities the ids by which other passes and other translation units know them too.
class SymbolIdentities {
public:
  explicit SymbolIdentities(FileStore& files) : files_(files) {}

  backend::IndexedSymbol describe(const clang::NamedDecl& entity, const Places& places);
  backend::IndexedSymbol describe(const MacroMention& macro);
  /// With links followed. Empty for no file.
  const std::string& realPathOf(FileId file);

private:
  std::string placeKey(clang::SourceLocation location, const Places& places);
  std::string homeOf(const clang::Decl& declaration, const Places& places);

  FileStore& files_;
  std::map<FileId, std::string> realPaths_;
};

} // namespace gpuls::hip
