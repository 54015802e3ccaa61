#include "analysis/hip/broken_names.h"

#include "analysis/hip/parse/text_tokens.h"

namespace gpuls::hip {

std::optional<BrokenNames> BrokenNames::of(const ClangMessage& error, const Tree& tree) {
  const Location place = error.diagnostic.location;
  const llvm::StringRef file = textOfFile(place.file, tree);
  if (file.empty() || file.substr(file.rfind('\n', place.span.begin) + 1).ltrim().starts_with("#"))
    return std::nullopt;
  std::vector<DeclarationText> declarations = declarationTextsOf(tree);
  const bool isInDeclaration =
      llvm::any_of(declarations, [&](const DeclarationText& each) { return each.holds(place); });
  // What Clang has skipped may have been an overload, or a specialisation, of what it has kept.
  llvm::StringSet<> skipped;
  if (!isInDeclaration || error.kind == ClangMessage::Kind::Syntax)
    skipped = tokensOf(
        file.slice(file.find_last_of(";{}", place.span.begin) + 1, file.find_first_of(";{", place.span.end)).str(),
        tree);
  if (skipped.contains("operator"))
    return std::nullopt;

  BrokenNames broken(tree);
  bool hasNamelessOne = false;
  const auto breaks = [&](const DeclarationText& text) {
    if (!text.holds(place) && !text.declaration->isInvalidDecl() && !broken.areAmong(text.tokens(tree)) &&
        llvm::none_of(text.names, [&](llvm::StringRef name) { return skipped.contains(name); }))
      return false;
    hasNamelessOne |= text.names.empty() && text.declaration->getAsFunction() != nullptr;
    broken.names_.insert_range(text.names);
    return true;
  };
  while (std::erase_if(declarations, breaks) > 0) {
  }
  return hasNamelessOne ? std::nullopt : std::optional(std::move(broken));
}

bool BrokenNames::areAmong(const llvm::StringSet<>& tokens) const {
  return llvm::any_of(names_.keys(), [&](llvm::StringRef name) { return tokens.contains(name); });
}

bool BrokenNames::touch(const FunctionDecl& definition) const {
  // An instantiation's name has its arguments, and a method's has its class.
  return areAmong(wholeTextOf(definition, *tree_).tokens(*tree_)) ||
         (!isLambda(definition) && areAmong(tokensOf(qualifiedName(definition), *tree_)));
}

} // namespace gpuls::hip
