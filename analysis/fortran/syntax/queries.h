#pragma once

// Questions about one statement's tree that several layers ask.

#include "analysis/fortran/syntax/statement.h"

namespace gpuls::fortran {

constexpr size_t maxNameLength = 63;

/// Between quotes, and shortened if it is longer than any name.
inline std::string inQuotes(llvm::StringRef text) {
  return "'" + (text.size() > maxNameLength ? text.take_front(maxNameLength - 3).str() + "..." : text.str()) + "'";
}

inline bool isOneOf(Name name, std::initializer_list<llvm::StringRef> words) {
  return llvm::is_contained(words, name.str());
}

/// Null if the statement does not list the name.
inline const Entity* findEntity(const Declaration& declaration, Name name) {
  const auto* found =
      llvm::find_if(declaration.entities, [&](const Entity& entity) { return entity.name.name == name; });
  return found != declaration.entities.end() ? found : nullptr;
}

inline bool hasAttribute(const Declaration& declaration, Attribute attribute) {
  return llvm::any_of(declaration.attributes, [&](const AttributeSpec& spec) { return spec.attribute == attribute; });
}

/// The entity's own, or else those of a DIMENSION attribute. Empty if the statement gives it none.
inline ExprList boundsOf(const Declaration& declaration, const Entity& entity) {
  if (entity.bounds.empty())
    for (const AttributeSpec& spec : declaration.attributes)
      if (spec.attribute == Attribute::Dimension)
        return spec.arguments;
  return entity.bounds;
}

inline bool declaresKernel(const ProcedureHeader& header) {
  return header.findPrefix(Attribute::Global) || header.findPrefix(Attribute::GridGlobal);
}

/// The plain name after CALL, also where an IF guards that. Empty for any other statement.
inline Name calledName(const Statement& statement) {
  const auto* call = statement.as<Executable>();
  if (call && call->action)
    call = call->action->as<Executable>();
  if (!call || call->kind != StatementKind::Call || call->operands.empty())
    return {};
  const Expr* callee = call->operands.front();
  callee = callee->kind == ExprKind::Apply ? callee->operands.front() : callee;
  return callee->kind == ExprKind::Name ? callee->name.name : Name();
}

} // namespace gpuls::fortran
