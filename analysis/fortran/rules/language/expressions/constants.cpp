#include "analysis/fortran/rules/language/expressions/checks.h"
#include "analysis/fortran/rules/language/expressions/value_facts.h"
#include "analysis/fortran/rules/language/kinds.h"
#include "analysis/fortran/sema/constant_arrays.h"
#include "analysis/fortran/sema/fold.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace gpuls::fortran::expressions {
namespace {

bool fitsKind(int64_t number, unsigned kind) { return kind == 0 || kind >= 8 || llvm::isIntN(8 * kind, number); }

bool checkDigits(const Place& place, const Value& literal) {
  const llvm::StringRef text = place.textOf(literal);
  if (text.size() < 3 || llvm::isDigit(text.front()))
    return true;
  const bool prefixed = llvm::isAlpha(text.front());
  const char letter = llvm::toLower(prefixed ? text.front() : text.back());
  const unsigned base = letter == 'b' ? 2 : letter == 'o' ? 8 : 16;
  for (const char digit : text.slice(prefixed ? 2 : 1, text.size() - (prefixed ? 1 : 2)))
    if (digit != ' ' && llvm::hexDigitValue(digit) >= base)
      return place.blame(invalidConstant, literal, "has a character that is no digit in base " + llvm::Twine(base));
  return true;
}

bool isZero(const Constant& constant) { return constant == Constant(int64_t{0}) || constant == Constant(0.0); }
bool isKnown(const Constant& constant) { return constant.index() != 0; }

/// Only what is made of constants is worth listing.
Elements elementsOf(const Value& value) {
  if (value.rank == 0)
    return {value.constant};
  return value.isVariable() ? Elements() : constantElements(value).value_or(Elements());
}

bool reportOverflow(const Place& place, const Value& value, const llvm::Twine& what, const Type& type) {
  return place.mayBeSwitchedOff ||
         place.fail(gpu::integerOverflow, value, what + " does not fit in " + spellingOf(type));
}

} // namespace

bool checkKind(const Place& place, const Value& kind, TypeCategory category) {
  if (readsVariable(kind))
    return place.blame(invalidConstant, kind, "is not a constant, so it cannot give a kind");
  if (kind.type.known() && (!kind.type.is(TypeCategory::Integer) || kind.rank > 0))
    return place.blame(invalidConstant, kind, "is not a scalar integer, so it cannot give a kind");
  if (!kind.integer() || category == TypeCategory::Unknown || isKind(*kind.integer(), category))
    return true;
  return place.fail(invalidConstant, kind,
                    "there is no " + spellingOf(Type{category}) + " of kind " + llvm::Twine(*kind.integer()));
}

bool checkLiteral(const Place& place, const Value& literal, bool negated) {
  if (literal.detail && !checkKind(place, *literal.detail, literal.type.category))
    return false;
  if (isTypeless(literal))
    return checkDigits(place, literal);
  if (literal.type.is(TypeCategory::Integer) && literal.integer())
    return fitsKind(negated ? -*literal.integer() : *literal.integer(), literal.type.kind) ||
           reportOverflow(place, literal, place.quoted(literal), literal.type);
  const auto* real = std::get_if<double>(&literal.constant);
  if (real && ((literal.type.kind == 4 && std::isinf(static_cast<float>(*real))) ||
               (literal.type.kind == 8 && std::isinf(*real))))
    return place.tolerate(literal, place.quoted(literal) + " is too large for " + spellingOf(literal.type));
  return true;
}

bool checkComplexConstant(const Place& place, const Value& pair) {
  for (const Value* part : pair.operands) {
    const Type type = place.typeOf(*part);
    if (type.known() && !isNumericOrLogical(type))
      return place.blame(invalidConstant, *part,
                         "is " + spellingOf(type) + ", but the parts of a complex constant are integer or real");
    if (readsVariable(*part) || type.is(TypeCategory::Complex) || type.is(TypeCategory::Logical))
      return place.tolerate(*part, place.quoted(*part) +
                                       " is no integer or real constant, so it takes 'cmplx' to make a complex number");
  }
  return true;
}

bool checkDivision(const Place& place, const Value& operation) {
  if ((operation.op != Operator::Divide && operation.op != Operator::Power) || isKnown(operation.constant))
    return true;
  const bool divides = operation.op == Operator::Divide;
  const Value& zero = *operation.operands[divides ? 1 : 0];
  if (llvm::none_of(elementsOf(zero), isZero))
    return true;
  const Elements others = elementsOf(*operation.operands[divides ? 0 : 1]);
  const auto isNegative = [](const Constant& power) { return integerOf(power) && integerOf(power) < 0; };
  if (others.empty() || !(divides ? llvm::all_of(others, isKnown) : llvm::all_of(others, isNegative)))
    return true;
  const std::string message = place.quoted(operation) + " divides by zero";
  // This is the usual way to ask nvfortran for an infinity or a NaN.
  return operation.type.is(TypeCategory::Integer) ? place.fail(invalidConstant, operation, message)
                                                  : place.tolerate(operation, message);
}

bool checkOverflow(const Place& place, const Value& value) {
  if (!value.type.is(TypeCategory::Integer))
    return true;
  if (const auto number = value.integer())
    return fitsKind(*number, value.type.kind) ||
           reportOverflow(place, value, place.quoted(value) + " is " + llvm::Twine(*number) + ", which", value.type);
  const auto isLarge = [](const Value* operand) { return operand->integer() > 1; };
  const bool grows = value.op == Operator::Add || value.op == Operator::Multiply || value.op == Operator::Power;
  return !grows || value.type.kind == 0 || value.type.kind > 8 || !llvm::all_of(value.operands, isLarge) ||
         reportOverflow(place, value, place.quoted(value), value.type);
}

bool checkConversion(const Place& place, const Value& value, const Type& type) {
  const auto number = type.is(TypeCategory::Integer) ? integerOf(converted(value.constant, type)) : std::nullopt;
  return !number || fitsKind(*number, type.kind) || reportOverflow(place, value, llvm::Twine(*number), type);
}

} // namespace gpuls::fortran::expressions
