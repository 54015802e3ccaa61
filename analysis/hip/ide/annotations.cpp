#include "analysis/hip/ide/annotations.h"

#include "analysis/hip/facts/syntax.h"
#include "analysis/hip/ide/occurrences.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <map>

namespace gpuls::hip {
namespace {

/// By where the name is written, then by the name, since one use of a macro may declare several.
using Items = std::map<std::pair<uint32_t, std::string>, NamedItem>;

std::string detailOf(const NamedDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (isKernel(*function))
      return "kernel";
    const char* side = isWrittenHostAndDevice(*function) ? "__host__ __device__ "
                       : mayRunOnHost(*function)         ? ""
                                                         : "__device__ ";
    return side + typeName(function->getType(), function->getASTContext());
  }
  if (const auto* tag = dyn_cast<TagDecl>(&declaration))
    return tag->getKindName().str();
  if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration))
    return typeName(alias->getUnderlyingType(), alias->getASTContext());
  const auto* data = dyn_cast<DeclaratorDecl>(&declaration);
  return data ? typeName(data->getType(), data->getASTContext()) : "";
}

std::string outlineName(const NamedDecl& declaration) {
  if (!declaration.getDeclName())
    return "(anonymous)";
  const auto* scope = declaration.isOutOfLine() ? dyn_cast<NamedDecl>(declaration.getDeclContext()) : nullptr;
  return (scope ? displayName(*scope) + "::" : "") + displayName(declaration);
}

/// What the compiler has made from a template stands at the template's place.
bool isInstantiation(const Decl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration))
    return function->isTemplateInstantiation();
  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration))
    return isTemplateInstantiation(record->getTemplateSpecializationKind());
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable && isTemplateInstantiation(variable->getTemplateSpecializationKind());
}

void addItems(const Decl& whole, const Tree& tree, FileId file, Items& items) {
  const auto* pattern = dyn_cast<TemplateDecl>(&whole);
  const Decl& declaration = pattern && pattern->getTemplatedDecl() ? *pattern->getTemplatedDecl() : whole;
  if (declaration.isImplicit() || isInstantiation(declaration))
    return;
  if (isa<NamespaceDecl, TagDecl, TypedefNameDecl, DeclaratorDecl, EnumConstantDecl, ConceptDecl>(declaration)) {
    const auto& named = cast<NamedDecl>(declaration);
    const Location name = tree.places().of(named.getLocation());
    const Location text = tree.places().of(whole.getSourceRange());
    if (name.file != file)
      return;
    Span extent = name.span;
    if (text.file == file)
      extent = {std::min(text.span.begin, extent.begin), std::max(text.span.end, extent.end)};
    NamedItem item{outlineName(named), detailOf(named), kindOf(named), name, extent};
    items.try_emplace({name.span.begin, item.name}, item);
  }
  if (isa<NamespaceDecl, LinkageSpecDecl, TagDecl>(declaration))
    for (const Decl* inner : cast<DeclContext>(declaration).decls())
      addItems(*inner, tree, file, items);
}

/// Items come in the order of their names, so one can lie only in the last.
void nest(NamedItem item, std::vector<NamedItem>& level) {
  if (NamedItem* last = level.empty() ? nullptr : &level.back();
      last && (last->kind == EntityKind::Module || last->kind == EntityKind::Type) && last->extent != item.extent &&
      last->extent.contains(item.extent))
    nest(std::move(item), last->children);
  else
    level.push_back(std::move(item));
}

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

std::vector<NamedItem> outline(llvm::ArrayRef<const Tree*> trees, FileId file) {
  Items items;
  for (const Tree* tree : trees)
    for (const Decl* declaration : declarationsIn(*tree, file))
      addItems(*declaration, *tree, file, items);
  std::vector<NamedItem> top;
  for (NamedItem& item : llvm::make_second_range(items))
    nest(std::move(item), top);
  return top;
}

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
