#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

constexpr Rule typeCycle{"type-cycle", Severity::Error};

/// A type whose whole value lies within another: its parent, or that of a component.
struct Part {
  const Symbol* type;
  Site site;
};

/// Only those of the type's own scope, since a cycle through others is one of modules.
std::vector<Part> partsOf(const ParsedFile& file, const Symbol& type) {
  std::vector<Part> parts;
  const auto* definition = file.statements[type.site.statement]->as<Declaration>();
  if (!definition || !type.scope || type.scope->open)
    return parts;
  for (const Symbol* component : llvm::reverse(type.scope->declared))
    if (component->kind == SymbolKind::Variable && !component->isAllocatableOrPointer() && !component->doubtful)
      parts.push_back({component->type.derived, component->site});
  // Semantics has cut the link to a parent that lies on a cycle.
  for (const AttributeSpec& spec : definition->attributes)
    if (spec.attribute == Attribute::Extends && !spec.arguments.empty() && spec.arguments.front()->name) {
      const Ident& parent = spec.arguments.front()->name;
      parts.push_back(
          {lookup(*type.owner, parent.name).ofKind(SymbolKind::DerivedType), {type.site.statement, parent.span}});
    }
  std::erase_if(parts, [&](const Part& part) { return !part.type || part.type->owner != type.owner; });
  return parts;
}

} // namespace

// Depth first, on a stack of its own, since a chain of types may be as long as the file.
void checkTypeCycles(RuleContext& context, const Scope& scope) {
  llvm::DenseMap<const Symbol*, bool> isOnPath;
  std::vector<std::pair<const Symbol*, std::vector<Part>>> path;
  const auto enter = [&](const Symbol& type) {
    if (isOnPath.try_emplace(&type, true).second)
      path.emplace_back(&type, partsOf(context.file, type));
  };
  for (const Symbol* symbol : scope.declared) {
    if (symbol->kind == SymbolKind::DerivedType)
      enter(*symbol);
    while (!path.empty()) {
      auto& [type, parts] = path.back();
      if (parts.empty()) {
        isOnPath[type] = false;
        path.pop_back();
        continue;
      }
      const Part part = parts.back();
      parts.pop_back();
      if (isOnPath.lookup(part.type))
        noteDeclaration(context.report(typeCycle, part.site, "the type " + inQuotes(*part.type) + " would hold itself"),
                        *part.type, "is defined here");
      else
        enter(*part.type);
    }
  }
}

} // namespace gpuls::fortran
