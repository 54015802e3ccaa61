#include "analysis/hip/index/symbol_identity.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/occurrences.h"
#include "analysis/project/files/paths.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Index/USRGeneration.h>

namespace gpuls::hip {
namespace {

using backend::digestOf;
using backend::IndexedSymbol;

/// Clang keeps no link from an instantiated field, alias or enumerator to the template's, but they share a place.
const NamedDecl* memberPatternOf(const NamedDecl& member) {
  const DeclContext* pattern = nullptr;
  if (const auto* record = dyn_cast<CXXRecordDecl>(member.getDeclContext()))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto* enumeration = dyn_cast<EnumDecl>(member.getDeclContext()))
    pattern = enumeration->getTemplateInstantiationPattern();
  if (pattern)
    for (const NamedDecl* written : pattern->lookup(member.getDeclName()))
      if (written->getLocation() == member.getLocation())
        return written;
  return nullptr;
}

/// One step nearer to what is written; null if there is none.
const NamedDecl* originOf(const NamedDecl& declaration) {
  if (const auto* shadow = dyn_cast<UsingShadowDecl>(&declaration))
    return shadow->getTargetDecl();
  if (const auto* indirect = dyn_cast<IndirectFieldDecl>(&declaration))
    return indirect->getAnonField();
  if (const auto* guide = dyn_cast<CXXDeductionGuideDecl>(&declaration))
    return guide->getDeducedTemplate();
  if (const auto* head = dyn_cast<TemplateDecl>(&declaration))
    return head->getTemplatedDecl();
  if (const auto* head = dyn_cast_or_null<RedeclarableTemplateDecl>(declaration.getDescribedTemplate()))
    return head->getInstantiatedFromMemberTemplate();
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (function->getPrimaryTemplate())
      return function->getPrimaryTemplate();
    return function->getInstantiatedFromMemberFunction();
  }
  if (const auto* specialisation = dyn_cast<ClassTemplateSpecializationDecl>(&declaration))
    return specialisation->getSpecializedTemplate();
  if (const auto* specialisation = dyn_cast<VarTemplateSpecializationDecl>(&declaration))
    return specialisation->getSpecializedTemplate();
  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration))
    return record->isInjectedClassName() ? cast<CXXRecordDecl>(record->getDeclContext())
                                         : record->getInstantiatedFromMemberClass();
  if (const auto* enumeration = dyn_cast<EnumDecl>(&declaration))
    return enumeration->getInstantiatedFromMemberEnum();
  if (const auto* variable = dyn_cast<VarDecl>(&declaration))
    return variable->getInstantiatedFromStaticDataMember();
  return memberPatternOf(declaration);
}

std::string usrOf(const Decl& declaration) {
  llvm::SmallString<128> usr;
  return index::generateUSRForDecl(&declaration, usr) ? "" : usr.str().str();
}

/// Constructors go by their class's name, without its template arguments.
std::string nameOf(const NamedDecl& entity) {
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(entity))
    return entity.getNameAsString();
  return (isa<CXXDestructorDecl>(entity) ? "~" : "") + cast<CXXMethodDecl>(entity).getParent()->getName().str();
}

std::string scopeOf(const NamedDecl& entity) {
  std::string scope;
  for (const DeclContext* around = entity.getDeclContext(); around; around = around->getParent())
    if (const auto* named = dyn_cast<NamedDecl>(around);
        named && named->getIdentifier() && !around->isTransparentContext())
      scope.insert(0, named->getName().str() + (scope.empty() ? "" : "::"));
  return scope;
}

bool isInLibrary(const Decl& entity) {
  const SourceManager& sources = entity.getASTContext().getSourceManager();
  return isFromLibrary(entity) || llvm::any_of(entity.redecls(), [&](const Decl* each) {
           return each->getLocation().isInvalid() ||
                  (!isa<FunctionDecl>(each) && sources.isInSystemHeader(each->getLocation()));
         });
}

/// The class template that has the entity as a member, itself or in a specialisation.
const NamedDecl* templateAround(const NamedDecl& entity) {
  const auto* record = dyn_cast<CXXRecordDecl>(entity.getDeclContext()->getRedeclContext());
  return record && (record->getDescribedClassTemplate() || isa<ClassTemplateSpecializationDecl>(record))
             ? entityOf(record)
             : nullptr;
}

} // namespace

const NamedDecl* entityOf(const Decl* declaration) {
  const auto* entity = dyn_cast_or_null<NamedDecl>(declaration);
  if (!entity)
    return nullptr;
  while (const NamedDecl* origin = originOf(*entity))
    entity = origin;
  const bool borrowsName =
      isa<BaseUsingDecl, UsingDirectiveDecl, UsingPackDecl, UnresolvedUsingValueDecl, UnresolvedUsingTypenameDecl>(
          entity);
  const bool isMadeUp = isa<VarDecl>(entity) && entity->isImplicit() && !cast<VarDecl>(entity)->isInitCapture();
  return borrowsName || isMadeUp || entity->getDeclName().isEmpty() || nameOf(*entity).empty() ? nullptr : entity;
}

bool isLocal(const Decl& declaration) {
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  // Each kernel may give the block's dynamic shared memory a name of its own.
  const bool namesSharedMemory = variable && variable->isLocalVarDecl() && spaceOf(*variable) == Space::Shared;
  return namesSharedMemory || isa<ParmVarDecl>(declaration) || declaration.isTemplateParameter() ||
         declaration.getParentFunctionOrMethod();
}

const std::string& SymbolIdentities::realPathOf(FileId file) {
  const auto [entry, isNew] = realPaths_.try_emplace(file);
  if (isNew && file != FileId::None)
    entry->second = realPath(files_.pathOf(file));
  return entry->second;
}

std::string SymbolIdentities::placeKey(SourceLocation location, const Places& places) {
  const Location place = places.of(SourceRange(location));
  return realPathOf(place.file) + "@" + llvm::utostr(place.span.begin);
}

std::string SymbolIdentities::homeOf(const Decl& declaration, const Places& places) {
  return realPathOf(places.of(SourceRange(declaration.getCanonicalDecl()->getLocation())).file);
}

IndexedSymbol SymbolIdentities::describe(const NamedDecl& entity, const Places& places) {
  const auto* function = dyn_cast<FunctionDecl>(&entity);
  const auto* variable = dyn_cast<VarDecl>(&entity);
  IndexedSymbol symbol{.name = nameOf(entity),
                       .kind = kindOf(entity),
                       .isLocal = isLocal(entity),
                       .isMember = entity.getDeclContext()->getRedeclContext()->isRecord(),
                       .isConstructor = isa<CXXConstructorDecl>(entity),
                       .isPureVirtual = function && function->getCanonicalDecl()->isPureVirtual(),
                       .hasCLinkage = function ? hasCLinkage(*function) : variable && variable->isExternC()};
  const std::string usr = symbol.isLocal ? "" : usrOf(entity);
  if (usr.empty()) {
    const SourceLocation at = variable ? entity.getLocation() : entity.getCanonicalDecl()->getLocation();
    symbol.id = digestOf(llvm::join_items(" ", symbol.name, llvm::utostr(entity.getKind()), placeKey(at, places),
                                          placeKey(places.sources().getSpellingLoc(at), places)));
    symbol.hasCLinkage = false;
    symbol.isLibrary = at.isInvalid() || !places.isUsers(at);
    return symbol;
  }
  symbol.scope = scopeOf(entity);
  // A host and a device function may have all else in common.
  const std::string key = usr + (function && !mayRunOnHost(*function) && !isKernel(*function) ? "#device" : "");
  if (isInLibrary(entity)) {
    const Location place = places.of(SourceRange(entity.getCanonicalDecl()->getLocation()));
    std::tie(symbol.libraryPath, symbol.librarySpan) = std::tie(realPathOf(place.file), place.span);
    symbol.id = digestOf(key);
    symbol.isLibrary = true;
    return symbol;
  }
  const std::string home = homeOf(entity, places);
  symbol.id = digestOf(key + home);
  if (!symbol.isMember && isa<FunctionDecl, VarDecl, TagDecl, NamespaceDecl>(entity) && entity.isExternallyVisible())
    symbol.linkName = digestOf(key);
  if (const NamedDecl* around = templateAround(entity)) {
    symbol.family = digestOf(usrOf(*around) + homeOf(*around, places) + symbol.name);
    symbol.isLibrary = isInLibrary(*around);
  } else if (function) {
    symbol.family = digestOf(usr + home);
  }
  return symbol;
}

IndexedSymbol SymbolIdentities::describe(const MacroMention& macro) {
  return {.id = digestOf("#define " + macro.name + (macro.isFromLibrary ? "" : realPathOf(macro.definition.file))),
          .name = macro.name,
          .kind = EntityKind::Macro,
          .isLibrary = macro.isFromLibrary || !macro.definition.valid()};
}

} // namespace gpuls::hip
