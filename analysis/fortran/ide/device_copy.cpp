#include "analysis/fortran/ide/device_copy.h"

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/name_at.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// Not an interface body or a BLOCK DATA, nor a type whose layout other code relies on.
bool takesDeviceData(const Scope& scope) {
  if (scope.kind == ScopeKind::DerivedType)
    return !scope.symbol->attributes.hasAny({Attribute::Sequence, Attribute::Bind});
  return scope.kind != ScopeKind::InterfaceBody && scope.kind != ScopeKind::BlockData;
}

/// A further component would shift the values of a constructor that names none.
bool hasConstructors(const Query& query, const Scope& scope) {
  if (scope.kind != ScopeKind::DerivedType)
    return false;
  const auto constructs = [&](const Value& part) {
    return part.kind == ValueKind::StructureConstructor && part.symbol->name == scope.symbol->name;
  };
  for (const FileId file : query.workspace.filesMentioning(scope.symbol->name.str())) {
    const FileAnalysisPtr user = query.workspace.analyse(file, query.cancellation);
    bool found = !user;
    for (const Body& body : user ? llvm::ArrayRef(user->bodies) : llvm::ArrayRef<Body>()) {
      for (const Symbol* symbol : body.scope->declared)
        found |= symbol->value && contains(*symbol->value, constructs);
      for (const Action* action : body.all)
        forEachValue(*action, [&](const Value& value) { found |= contains(value, constructs); });
    }
    if (found)
      return true;
  }
  return false;
}

} // namespace

void offerDeviceCopy(const Query& query, std::vector<Fix>& offers) {
  const Symbol* array = query.view.syntax.cuda ? nameAt(query.view, query.offset).symbol() : nullptr;
  if (!array || array->kind != SymbolKind::Variable || array->rank <= 0 || !isHostOnly(array->memory) ||
      array->shape == Shape::AssumedSize || array->type.polymorphic || array->isBuiltin() ||
      array->type.is(TypeCategory::Character) || !takesDeviceData(*array->owner) ||
      hasConstructors(query, *array->owner))
    return;
  const ParsedFilePtr file = array->owner->unit->syntax();
  const StatementIndex index = array->site.statement;
  const auto* declaration = file ? file->statements[index]->as<Declaration>() : nullptr;
  if (!declaration || declaration->kind != Kind::TypeDeclaration || declaration->error)
    return;
  const StatementEditor editor(*file, index);
  const Entity* entity = findEntity(*declaration, array->name);
  const ExprList bounds = entity ? boundsOf(*declaration, *entity) : ExprList();
  // A device component must be allocatable.
  const bool isFixed = array->shape == Shape::Explicit && !bounds.empty() && !array->isComponent();
  const std::string name = freshName(*array->owner, array->spelling.str() + "_d");
  const std::string shape = isFixed ? "(" + editor.written({bounds.front()->span.begin, bounds.back()->span.end}) + ")"
                                    : deferredShape(array->rank);
  offers.push_back({.title = "Declare '" + name + "', a device copy of '" + array->spelling.str() + "'",
                    .edits = editor.insertAfter({editor.written(declaration->type->span) +
                                                 editor.cased(isFixed ? ", device :: " : ", device, allocatable :: ") +
                                                 name + shape})});
}

} // namespace gpuls::fortran
