#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/typer.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <charconv>

namespace gpuls::fortran {
namespace {

/// nvfortran takes a literal's kind from any module that it has had to load, whatever ONLY lists leave out.
const Symbol* findInLoadedModules(const Unit& unit, Name name) {
  llvm::SetVector<const Unit*> loaded;
  loaded.insert(&unit);
  const Symbol* found = nullptr;
  for (size_t next = 0; next < loaded.size(); ++next)
    for (const ModuleLink& link : llvm::make_second_range(loaded[next]->links)) {
      const Symbol* symbol =
          link.unit && loaded.insert(link.unit.get()) ? link.unit->scope->symbols.lookup(name) : nullptr;
      if (!symbol || symbol->kind != SymbolKind::Constant || !symbol->value || !symbol->type.is(TypeCategory::Integer))
        continue;
      if (found && kindNumber(*found->value) != kindNumber(*symbol->value))
        return nullptr;
      if (!found || symbol->unit().scope->symbol->name.str() < found->unit().scope->symbol->name.str())
        found = symbol;
    }
  return found;
}

} // namespace

Type Typer::derivedType(const TypeSpec& spec) {
  (void)values(spec.parameters);
  if (!spec.derived)
    return {};
  const Lookup found = find(spec.derived.name);
  const Symbol* type = found.ofKind(SymbolKind::DerivedType);
  if (type)
    refer(spec.derived.span, *type);
  else if (found.missing())
    report(Fault::Kind::UnknownType, spec.derived);
  else if (!found.first())
    resolver_.facts.unresolved.push_back(
        {UnresolvedName::Role::Type, {statement_, spec.derived.span}, spec.derived.name, &scope_});
  if (!type || (found.uncertain && found.first() == type))
    return {};
  return {TypeCategory::Derived, 0, spec.polymorphic, type};
}

Type Typer::type(const TypeSpec& spec) { return typeOfKind(spec, spec.kind ? value(*spec.kind) : nullptr); }

Type Typer::typeOfKind(const TypeSpec& spec, const Value* written) {
  const FileSettings& settings = resolver_.settings;
  const auto intrinsic = [&](TypeCategory category, uint8_t byDefault) {
    const uint8_t starKind = category == TypeCategory::Complex ? spec.starBytes / 2 : spec.starBytes;
    const uint8_t kind = written ? kindNumber(*written) : starKind ? starKind : byDefault;
    const bool isFloating = category == TypeCategory::Real || category == TypeCategory::Complex;
    return Type{category, isFloating ? settings.realKind(kind) : kind};
  };
  switch (spec.keyword) {
  case TypeKeyword::Integer: return intrinsic(TypeCategory::Integer, settings.defaultIntegerKind);
  case TypeKeyword::Real: return intrinsic(TypeCategory::Real, settings.defaultRealKind);
  case TypeKeyword::DoublePrecision: return {TypeCategory::Real, 8};
  case TypeKeyword::Complex: return intrinsic(TypeCategory::Complex, settings.defaultRealKind);
  case TypeKeyword::DoubleComplex: return {TypeCategory::Complex, 8};
  case TypeKeyword::Logical: return intrinsic(TypeCategory::Logical, settings.defaultIntegerKind);
  case TypeKeyword::Character: return intrinsic(TypeCategory::Character, 1);
  case TypeKeyword::Byte: return {TypeCategory::Integer, 1};
  case TypeKeyword::Any: return {TypeCategory::Any, 0, spec.polymorphic};
  case TypeKeyword::Derived: return derivedType(spec);
  }
  return {};
}

std::pair<Type, const Value*> Typer::typeAndLength(const TypeSpec& spec) {
  return {type(spec), spec.length ? value(*spec.length) : nullptr};
}

const Value* Typer::kindSuffix(const Expr& suffix) {
  const Symbol* constant = suffix.kind == ExprKind::Name && find(suffix.name.name).missing()
                               ? findInLoadedModules(resolver_.unit, suffix.name.name)
                               : nullptr;
  if (!constant)
    return value(suffix);
  report(Fault::Kind::KindNotImported, suffix.name, constant);
  refer(suffix.name.span, *constant);
  return object(suffix.name, *constant);
}

const Value* Typer::literal(const Expr& expr) {
  const FileSettings& settings = resolver_.settings;
  const Value* kind = expr.operands.empty() ? nullptr : kindSuffix(*expr.operands.front());
  const auto kindOr = [&](uint8_t byDefault) { return kind ? kindNumber(*kind) : byDefault; };
  const llvm::StringRef text = textOf(expr.name.span);
  Value result{.kind = ValueKind::Literal, .rank = 0, .memory = Memory::Host, .span = expr.span, .detail = kind};
  if (expr.kind == ExprKind::Integer) {
    int64_t number = 0;
    if (!text.getAsInteger(10, number))
      result.constant = number;
    // nvfortran widens a constant that does not fit.
    result.type = {TypeCategory::Integer, kindOr(number > INT32_MAX ? 8 : settings.defaultIntegerKind)};
  } else if (expr.kind == ExprKind::Real) {
    llvm::SmallString<32> spelling(text);
    const size_t exponent = text.find_if([](char c) { return llvm::toLower(c) == 'd' || llvm::toLower(c) == 'q'; });
    const uint8_t byExponent = exponent == llvm::StringRef::npos      ? settings.defaultRealKind
                               : llvm::toLower(text[exponent]) == 'd' ? 8
                                                                      : 16;
    if (exponent != llvm::StringRef::npos)
      spelling[exponent] = 'e';
    result.type = {TypeCategory::Real, settings.realKind(kindOr(byExponent))};
    // The first is much faster, but gives no infinity or zero for what is out of range.
    if (double number = 0;
        std::from_chars(spelling.begin(), spelling.end(), number).ec == std::errc() || llvm::to_float(spelling, number))
      result.constant = rounded(number, result.type);
  } else if (expr.kind == ExprKind::String) {
    result.type = {TypeCategory::Character, kindOr(1)};
    // Whether a backslash escapes, and what counts as one character beyond ASCII, depends on the compiler.
    if (!text.contains('\\') && llvm::isASCII(text)) {
      const auto length = static_cast<int64_t>(text.size() - 2 - (text.count(text.front()) - 2) / 2);
      const Value* operand =
          make({.kind = ValueKind::Literal, .rank = 0, .memory = Memory::Host, .span = expr.span, .constant = length});
      result.operands = resolver_.facts.arena.copy(ValueList(operand));
    }
  } else if (expr.kind != ExprKind::Boz) {
    result.constant = expr.kind == ExprKind::True;
    result.type = {TypeCategory::Logical, kindOr(settings.defaultIntegerKind)};
  }
  return make(result);
}

} // namespace gpuls::fortran
