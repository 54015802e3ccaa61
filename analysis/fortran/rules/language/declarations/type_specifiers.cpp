#include "analysis/base/wording.h"
#include "analysis/fortran/rules/language/declarations/checks.h"
#include "analysis/fortran/rules/language/declarations/constancy.h"
#include "analysis/fortran/rules/language/kinds.h"

#include <llvm/ADT/SetVector.h>

namespace gpuls::fortran::declaration_rules {
namespace {

bool isKindOf(TypeKeyword keyword, int64_t kind) {
  switch (keyword) {
  case TypeKeyword::Real:
  case TypeKeyword::Complex: return isKind(kind, TypeCategory::Real);
  case TypeKeyword::Character: return isKind(kind, TypeCategory::Character);
  default: return isKind(kind, TypeCategory::Integer);
  }
}

bool checkKind(const ScopeView& view, StatementIndex index, const TypeSpec& spec) {
  const Site whole{index, spec.span};
  const int bytesInKind = spec.keyword == TypeKeyword::Complex ? 2 : 1;
  if (spec.starBytes && (spec.starBytes % bytesInKind != 0 || !isKindOf(spec.keyword, spec.starBytes / bytesInKind)))
    return view.report(invalidType, whole, "there is no type " + view.context.inQuotes(whole));
  if (spec.length && spec.keyword != TypeKeyword::Character)
    return view.report(invalidType, whole, "only a character type has a length");
  if (spec.kind && (spec.keyword == TypeKeyword::DoublePrecision || spec.keyword == TypeKeyword::DoubleComplex))
    return view.report(view.outsideCuda(invalidType), whole, "DOUBLE already gives the kind");
  if (!spec.kind)
    return false;
  const Site site{index, spec.kind->span};
  if (spec.kind->kind == ExprKind::Star || spec.kind->kind == ExprKind::Range)
    return view.report(invalidType, site, "a kind must be a constant");
  const Value& kind = view.evaluate(*spec.kind, index);
  if (view.mayHoldMacro(kind))
    return false;
  if (const Value* part = kind.integer() ? nullptr : findNonConstant(kind)) {
    const Site culprit{index, part->span};
    if (view.mayDeclareElsewhere(part->name))
      return false;
    if (isUndeclared(*part))
      return view.report(undeclaredName, culprit, "the kind " + view.context.inQuotes(culprit) + " is not declared");
    return view.report(invalidType, culprit,
                       "a kind must be a constant, and " + view.context.inQuotes(culprit) + " is not");
  }
  if (checkIntegerExpression(view, invalidType, index, kind, "kind"))
    return true;
  // A kind that an inquiry or a vendor's module gives may differ between compilers.
  const auto mayDiffer = [](const Value& part) {
    if (part.kind == ValueKind::Object)
      return part.symbol->isComponent() || part.symbol->isBuiltin() || !part.symbol->value ||
             part.symbol->value->kind != ValueKind::Literal;
    return part.kind != ValueKind::Literal && part.kind != ValueKind::Operation;
  };
  if (kind.integer() && !isKindOf(spec.keyword, *kind.integer()) && !contains(kind, mayDiffer))
    return view.report(invalidType, site, "this type has no kind " + llvm::Twine(*kind.integer()));
  return false;
}

bool checkParameters(const ScopeView& view, StatementIndex index, const TypeSpec& spec, const Symbol& type) {
  size_t count = 0;
  size_t required = 0;
  for (const Symbol* level = &type; level; level = level->parentType) {
    if (level->doubtful || level->scope->open || !level->scope->doubtfulNames.empty())
      return false;
    for (const Symbol* member : level->scope->declared) {
      count += isTypeParameter(*member) ? 1 : 0;
      required += isTypeParameter(*member) && !member->initialised ? 1 : 0;
    }
  }
  const size_t given = spec.parameters.size();
  // nvfortran takes the parameters of a polymorphic object from what it is given.
  if (given > count || given < required)
    return view.report(given == 0 && spec.polymorphic ? nonstandardDeclaration : invalidType, {index, spec.span},
                       "the type " + inQuotes(type) + (given > count ? " has " : " needs ") +
                           counted(given > count ? count : required, "parameter") + ", and is given " +
                           llvm::Twine(given),
                       type);
  for (const Expr* parameter : spec.parameters) {
    if (parameter->kind != ExprKind::Keyword)
      continue;
    const Symbol* named = lookupMember(type, parameter->name.name).first();
    const Site site{index, parameter->name.span};
    if (!named || !isTypeParameter(*named))
      return view.report(invalidType, site,
                         "the type " + inQuotes(type) + " has no parameter " + view.context.inQuotes(site), type);
  }
  return false;
}

bool checkDerived(const ScopeView& view, StatementIndex index, const TypeSpec& spec) {
  const Lookup found = view.file.find(view.scope, spec.derived.name);
  const Symbol* type = found.ofKind(SymbolKind::DerivedType);
  const Site site{index, spec.derived.span};
  if (found.uncertain || !found.first() || found.first()->isBuiltin() || found.first()->doubtful)
    return false;
  if (!type)
    return found.first()->kind != SymbolKind::Generic &&
           view.report(invalidType, site, view.context.inQuotes(site) + " is not a type", *found.first());
  if (type->isBuiltin())
    return false;
  if (spec.polymorphic && !isExtensible(*type))
    return view.report(invalidType, site,
                       "the type " + inQuotes(*type) + " is SEQUENCE or BIND(C), so it cannot follow CLASS", *type);
  if (!spec.polymorphic && type->has(Attribute::Abstract))
    return view.report(invalidType, site, "the type " + inQuotes(*type) + " is abstract, so it needs CLASS", *type);
  if (type->owner == &view.scope && type->site.statement > index && index != view.scope.begin)
    return view.report(invalidType, site, "the type " + inQuotes(*type) + " is used before it is defined", *type);
  return (!spec.parameters.empty() || hasTypeParameters(*type)) && checkParameters(view, index, spec, *type);
}

/// A type that holds itself has a rule of its own.
bool mayHold(const Symbol& outer, const Symbol& wanted) {
  constexpr size_t maxTypes = 64;
  llvm::SmallSetVector<const Symbol*, 8> held;
  held.insert(&outer);
  for (size_t next = 0; next < held.size() && held.size() < maxTypes; ++next) {
    if (held[next]->parentType)
      held.insert(held[next]->parentType);
    for (const Symbol* component : held[next]->scope->declared)
      if (component->type.derived && !component->isAllocatableOrPointer())
        held.insert(component->type.derived);
  }
  return held.contains(&wanted) || held.size() >= maxTypes;
}

bool checkAssumedType(const Declared& entity) {
  const Symbol& symbol = entity.symbol;
  if (!symbol.isDummy)
    return entity.report(invalidType, "is not a dummy argument, so it cannot be type(*)");
  for (const Attribute attribute :
       {Attribute::Allocatable, Attribute::Pointer, Attribute::Value, Attribute::Codimension, Attribute::IntentOut})
    if (entity.has(attribute))
      return entity.report(invalidType, entity.siteInHeader(), "is type(*), so it cannot be " + inQuotes(attribute));
  return symbol.shape == Shape::Explicit &&
         entity.report(invalidType, entity.siteInHeader(), "is type(*), so it cannot have explicit bounds");
}

/// For a character length or a type parameter.
bool checkOpenParameter(const Declared& entity, const Expr* parameter, llvm::StringRef role) {
  const Symbol& symbol = entity.symbol;
  if (parameter && parameter->kind == ExprKind::Keyword)
    parameter = parameter->operands.front();
  if (parameter && parameter->kind == ExprKind::Range && !symbol.isAllocatableOrPointer())
    return entity.report(invalidType, "has ':' as its " + role + ", so it must be allocatable or a pointer");
  if (!parameter || parameter->kind != ExprKind::Star || symbol.isResult || entity.has(Attribute::Parameter) ||
      entity.has(Attribute::CrayPointee))
    return false;
  if (!symbol.isDummy)
    return entity.report(invalidType, "is neither a dummy argument nor a constant, so its " + role + " cannot be '*'");
  return entity.has(Attribute::Value) && role == "length" &&
         entity.report(invalidType, entity.siteInHeader(), "is passed by value, so its length cannot be '*'");
}

} // namespace

bool checkTypeSpecifier(const ScopeView& view, StatementIndex index, const TypeSpec& spec) {
  if (spec.keyword == TypeKeyword::Derived)
    return spec.derived && checkDerived(view, index, spec);
  if (spec.keyword == TypeKeyword::Any)
    return false;
  if (spec.polymorphic)
    return view.report(invalidType, {index, spec.span}, "CLASS takes a derived type or '*'");
  return checkKind(view, index, spec);
}

bool checkTypeOfEntity(const Declared& entity) {
  const Symbol& symbol = entity.symbol;
  if (symbol.type.is(TypeCategory::Any) && !symbol.type.polymorphic)
    return checkAssumedType(entity);
  if (symbol.type.polymorphic && !symbol.isDummy && !symbol.isAllocatableOrPointer())
    return entity.report(invalidType, symbol.isComponent() || symbol.isResult
                                          ? "is polymorphic, so it must be allocatable or a pointer"
                                          : "is polymorphic, so it must be a dummy argument, allocatable or a pointer");
  const TypeSpec* spec = entity.type.syntax;
  if (!spec)
    return false;
  const Scope& scope = entity.view.scope;
  if (const Symbol* type = symbol.isComponent() ? symbol.type.derived : nullptr;
      type && !symbol.isAllocatableOrPointer() && type->owner == scope.host && type->site.statement > scope.begin &&
      !mayHold(*type, *scope.symbol))
    return entity.report(invalidType, "has the type " + inQuotes(*type) +
                                          ", which is defined later, so it must be allocatable or a pointer");
  if (spec->keyword == TypeKeyword::Character)
    return checkOpenParameter(entity, entity.length.syntax, "length");
  return spec->derived && llvm::any_of(spec->parameters, [&](const Expr* parameter) {
           return checkOpenParameter(entity, parameter, "type parameter");
         });
}

} // namespace gpuls::fortran::declaration_rules
