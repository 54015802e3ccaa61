#include "analysis/hip/index/use_recorder.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>

namespace gpuls::hip {
namespace {

using namespace clang;
using backend::IndexedSymbol;
using backend::UseRole;

uint32_t bitOf(UseRole role) { return static_cast<uint32_t>(role); }

uint32_t withImplied(UseRole role) {
  switch (role) {
  case UseRole::Defines: return bitOf(role) | bitOf(UseRole::Declares);
  case UseRole::Calls: return bitOf(role) | bitOf(UseRole::Refers);
  default: return bitOf(role);
  }
}

} // namespace

const IndexedSymbol* UseRecorder::symbolOf(const Decl* declaration) {
  const auto [entry, isNew] = symbols_.try_emplace(declaration);
  if (const NamedDecl* entity = isNew ? entityOf(declaration) : nullptr)
    entry->second = &table_.add(identities_.describe(*entity, places_));
  return entry->second;
}

uint64_t UseRecorder::containerOf(const Decl* around) {
  for (; around; around = cast_or_null<Decl>(around->getDeclContext()))
    if (const IndexedSymbol* symbol = isLocal(*around) ? nullptr : symbolOf(around))
      return symbol->id;
  return 0;
}

bool UseRecorder::spells(SourceLocation token, llvm::StringRef name) const {
  llvm::SmallString<32> buffer;
  return Lexer::getSpelling(token, buffer, places_.sources(), tree_.ast().getLangOpts()) == name;
}

Span UseRecorder::extentOf(const Decl& declaration, Location name) const {
  const Decl* head = declaration.getDescribedTemplate();
  const Location whole = places_.of((head ? *head : declaration).getSourceRange());
  return whole.file == name.file && whole.span.contains(name.span) ? whole.span : name.span;
}

void UseRecorder::add(const Use& use) {
  const IndexedSymbol* symbol = places_.isUsers(use.at) ? symbolOf(use.declaration) : nullptr;
  if (!symbol)
    return;
  const SourceLocation written = places_.sources().getSpellingLoc(use.at);
  const SourceLocation shown = places_.sources().getFileLoc(use.at);
  const bool isNamed =
      use.role != UseRole::Overridden && use.role != UseRole::Inherited && spells(written, symbol->name);
  if (use.needsName && !isNamed)
    return;
  const auto addAt = [&](SourceLocation at, uint32_t furtherRoles, bool dependsOnUnit) {
    const Location place = places_.of(SourceRange(at));
    const bool declares = use.role == UseRole::Declares || use.role == UseRole::Defines;
    if (place.valid())
      table_.add({.place = place,
                  .symbol = symbol->id,
                  .container = containerOf(use.around),
                  .roles = withImplied(use.role) | furtherRoles,
                  .extent = declares ? extentOf(*use.declaration, place) : Span(),
                  .dependsOnUnit = dependsOnUnit});
  };
  if (written == shown) {
    addAt(shown, isNamed ? bitOf(UseRole::Spelled) : 0, use.isInInstantiation);
  } else if (places_.isUsers(written)) {
    // In the body of a macro: it counts there, and where the macro is used.
    if (isNamed)
      addAt(written, bitOf(UseRole::Spelled), /*dependsOnUnit=*/true);
    addAt(shown, 0, use.isInInstantiation);
  } else if (!symbol->isLibrary || !places_.sources().isInSystemHeader(written)) {
    addAt(shown, isNamed ? bitOf(UseRole::Pasted) : 0, use.isInInstantiation);
  }
}

void UseRecorder::addMacros() {
  for (const MacroMention& mention : tree_.log.macros) {
    const UseRole role = mention.location == mention.definition ? UseRole::Defines : UseRole::Refers;
    if (mention.location.valid())
      table_.add({.place = mention.location,
                  .symbol = table_.add(identities_.describe(mention)).id,
                  .roles = withImplied(role) | bitOf(UseRole::Spelled),
                  .extent = mention.location.span});
  }
}

} // namespace gpuls::hip
