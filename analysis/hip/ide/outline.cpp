#include "analysis/hip/ide/outline.h"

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

} // namespace gpuls::hip
