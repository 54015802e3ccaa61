#include "analysis/hip/ide/semantic_tokens.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/occurrences.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <map>

namespace gpuls::hip {
namespace {

void addMemory(const VarDecl& variable, SemanticToken& token) {
  const Space space = spaceOf(variable);
  const auto* owner = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  if (space == Space::Managed)
    token.add(TokenTrait::Managed);
  else if (space != Space::Host || (owner && !mayRunOnHost(*owner)))
    token.add(TokenTrait::Device);
  if (space == Space::Constant)
    token.add(TokenTrait::Constant);
  if (space == Space::Shared)
    token.add(TokenTrait::Shared);
}

SemanticToken tokenOf(const Occurrence& found) {
  const NamedDecl& declaration = *found.declaration.getUnderlyingDecl();
  SemanticToken token{found.location.span, kindOf(declaration)};
  if (found.declares)
    token.add(TokenTrait::Declaration);
  if (isFromLibrary(declaration))
    token.add(TokenTrait::BuiltIn);
  if (const auto* data = dyn_cast<ValueDecl>(&declaration);
      token.kind == EntityKind::Constant || (data && data->getType().getNonReferenceType().isConstQualified()))
    token.add(TokenTrait::ReadOnly);
  if (const auto* variable = dyn_cast<VarDecl>(&declaration))
    addMemory(*variable, token);
  if (const FunctionDecl* function = declaration.getAsFunction();
      function && (!mayRunOnHost(*function) || isWrittenHostAndDevice(*function)))
    token.add(isKernel(*function) ? TokenTrait::Kernel : TokenTrait::Device);
  return token;
}

SemanticToken tokenOf(const MacroMention& mention) {
  SemanticToken token{mention.location.span, EntityKind::Macro};
  if (mention.location == mention.definition)
    token.add(TokenTrait::Declaration);
  if (mention.isFromLibrary)
    token.add(TokenTrait::BuiltIn);
  return token;
}

} // namespace

std::vector<SemanticToken> semanticTokens(llvm::ArrayRef<const Tree*> trees, FileId file) {
  std::map<uint32_t, SemanticToken> byStart;
  for (const Tree* tree : trees) {
    forEachOccurrence(*tree, declarationsIn(*tree, file), [&](const Occurrence& found) {
      if (found.location.file == file)
        byStart.try_emplace(found.location.span.begin, tokenOf(found));
    });
    // `__global__` and its kin are macros only by their making, and editors colour them as keywords.
    for (const MacroMention& mention : tree->log.macros)
      if (mention.location.file == file && mention.location.span.size() == mention.name.size() &&
          !(mention.isFromLibrary && mention.name.ends_with("__")))
        byStart.try_emplace(mention.location.span.begin, tokenOf(mention));
  }
  const auto tokens = llvm::make_second_range(byStart);
  return {tokens.begin(), tokens.end()};
}

} // namespace gpuls::hip
