#include "analysis/fortran/ide/semantic_tokens.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/occurrences.h"

#include <map>

namespace gpuls::fortran {
namespace {

void addMemory(SemanticToken& token, Memory memory) {
  if (isDeviceOnly(memory) || memory == Memory::Shared || memory == Memory::Texture)
    token.add(TokenTrait::Device);
  switch (memory) {
  case Memory::Managed:
  case Memory::Unified: return token.add(TokenTrait::Managed);
  case Memory::Constant: return token.add(TokenTrait::Constant);
  case Memory::Shared: return token.add(TokenTrait::Shared);
  case Memory::Pinned: return token.add(TokenTrait::Pinned);
  default: return;
  }
}

SemanticToken tokenOf(const Occurrence& occurrence) {
  const Symbol* symbol = occurrence.symbol;
  SemanticToken token{occurrence.location.span, symbol                     ? kindOf(*symbol)
                                                : occurrence.isMacro       ? EntityKind::Macro
                                                : occurrence.isCommonBlock ? EntityKind::Module
                                                                           : EntityKind::Label};
  if (occurrence.location == occurrence.entity)
    token.add(TokenTrait::Declaration);
  if (!symbol)
    return token;
  if (symbol->kind == SymbolKind::Constant || symbol->has(Attribute::IntentIn))
    token.add(TokenTrait::ReadOnly);
  if (symbol->isBuiltin())
    token.add(TokenTrait::BuiltIn);
  if (symbol->isData())
    addMemory(token, symbol->memory);
  else if (symbol->interface && runsOnDevice(symbol->interface->space))
    token.add(symbol->interface->space == Space::Kernel ? TokenTrait::Kernel : TokenTrait::Device);
  return token;
}

} // namespace

std::vector<SemanticToken> semanticTokens(const FileView& view) {
  // By where they end, which is also where a component's designator does.
  std::map<uint32_t, SemanticToken> byEnd;
  const auto isName = [&](Location place) {
    return place.file == view.analysis.file && !place.span.empty() && llvm::all_of(view.textAt(place), isNameCharacter);
  };
  for (const Occurrence& occurrence : occurrencesIn(view))
    if (occurrence.role == Occurrence::Role::Written && isName(occurrence.location))
      byEnd.try_emplace(occurrence.location.span.end, tokenOf(occurrence));
  for (const Action* action : view.actionsIn({0, UINT32_MAX}))
    forEachValue(*action, [&](const Value& whole) {
      walk(whole, [&](const Value& value) {
        if (value.call && value.call->intrinsic) {
          if (const Location name = view.syntax.locate(action->index, value.call->name.span); isName(name))
            byEnd.try_emplace(name.span.end, SemanticToken{name.span, EntityKind::Function})
                .first->second.add(TokenTrait::BuiltIn);
        } else if (value.kind == ValueKind::Component || value.memoryByMode) {
          if (const auto token = byEnd.find(view.syntax.locate(action->index, value.span).span.end);
              token != byEnd.end())
            addMemory(token->second, value.memory);
        }
        return true;
      });
    });
  std::vector<SemanticToken> tokens;
  for (const auto& [end, token] : byEnd)
    if (tokens.empty() || tokens.back().span.end <= token.span.begin)
      tokens.push_back(token);
  return tokens;
}

} // namespace gpuls::fortran
