#include "analysis/base/wording.h"
#include "analysis/fortran/rules/language/calls/families.h"
#include "analysis/fortran/rules/language/designators.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::fortran {
namespace {

constexpr Rule argumentSize{"argument-size", Severity::Error};
constexpr Rule likelyTooShort{"argument-size", Severity::Warning};

Extent product(Extent left, Extent right) { return left && right ? llvm::checkedMul(*left, *right) : std::nullopt; }

/// From an element to the end of its array.
Extent elementsFrom(const Value& element) {
  const Symbol* array = element.kind == ValueKind::Part ? wholeSymbol(*element.operands.front()) : nullptr;
  if (!array || array->shape != Shape::Explicit || array->bounds.size() + 1 != element.operands.size())
    return {};
  Extent remaining = elementCount(*array);
  Extent stride = 1;
  for (const auto [bounds, subscript] : llvm::zip(array->bounds, element.operands.drop_front())) {
    const Extent lower = bounds.lower ? bounds.lower->integer() : 1;
    const Extent index = subscript->integer();
    // A subscript out of bounds is another mistake.
    if (!remaining || !lower || !index || *index < *lower || *index > bounds.upper->integer())
      return {};
    remaining = *remaining - (*index - *lower) * *stride;
    stride = product(stride, extentOf(bounds));
    if (!stride)
      return {};
  }
  return remaining;
}

} // namespace

std::string describeShortfall(const CallUse& use, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& dummy = *argument.dummy;
  if (dummy.shape != Shape::Explicit || dummy.ignored.type || dummy.ignored.kind || dummy.ignored.rank ||
      dummy.isBuiltin() || standsForAssumedSize(actual.lastSymbol()))
    return {};
  const bool fromElement = isElement(actual);
  const bool isText =
      dummy.type.is(TypeCategory::Character) && !(dummy.length && dummy.length->kind == ValueKind::Star);
  Extent wanted = elementCount(dummy);
  if (!wanted || (actual.rank == 0 && !fromElement && !isText))
    return {};
  Extent given = fromElement ? elementsFrom(actual) : sizeOf(actual);
  if (isText) {
    given = product(given, lengthOf(actual));
    wanted = product(wanted, lengthOf(dummy));
  }
  if (!given || !wanted || *given >= *wanted)
    return {};
  return use.inQuotes(actual) + (fromElement ? " leaves " : " has ") +
         counted(*given, isText ? "character" : "element") + (fromElement ? " to the end of its array" : "") +
         ", but the dummy " + inQuotes(dummy) + " has " + std::to_string(*wanted);
}

void checkArgumentSize(const CallUse& use, const Argument& argument) {
  const Value& actual = *argument.actual;
  const Symbol& dummy = *argument.dummy;
  if (const std::string shortfall = describeShortfall(use, argument); !shortfall.empty()) {
    // Old code, which has no intents, declares the largest size that a dummy may have.
    const bool meansItsSize = hasIntent(dummy) || !actual.isVariable();
    noteDeclaration(use.report(meansItsSize ? relaxed(use.context, argumentSize, Nvfortran::Warns) : likelyTooShort,
                               actual, shortfall),
                    dummy);
    return;
  }
  if (dummy.shape == Shape::Explicit || dummy.shape == Shape::AssumedSize || dummy.ignored.type || dummy.ignored.kind)
    return;
  const Extent wanted = lengthOf(dummy);
  const Extent given = wanted ? lengthOf(actual) : Extent();
  // These dummies get the actual's own layout, so a longer one will not do either.
  const bool mustBeEqual = dummy.shape != Shape::Scalar || dummy.isAllocatableOrPointer();
  if (!given || (mustBeEqual ? *given == *wanted : *given >= *wanted))
    return;
  noteDeclaration(use.report(likelyTooShort, actual,
                             use.inQuotes(actual) + " has " + counted(*given, "character") + ", but the dummy " +
                                 inQuotes(dummy) + " has " + llvm::Twine(*wanted)),
                  dummy);
}

void checkElementalCall(const CallUse& use) {
  if (!use.call.procedure->interface->has(Attribute::Elemental))
    return;
  const auto* model =
      llvm::find_if(use.call.arguments, [](const Argument& argument) { return argument.actual->rank > 0; });
  if (model == use.call.arguments.end())
    return;
  const Value& first = *model->actual;
  const auto contrast = [&](const Value& actual, const llvm::Twine& own, const llvm::Twine& other) {
    return (use.inQuotes(actual) + " " + own + ", but " + use.inQuotes(first) + " " + other +
            ", and an elemental procedure pairs their elements")
        .str();
  };
  for (const Argument& argument : use.call.arguments) {
    const Value& actual = *argument.actual;
    if (actual.rank > 0 && actual.rank != first.rank)
      use.report(
          argumentRank, actual,
          contrast(actual, "has rank " + llvm::Twine(int{actual.rank}), "has rank " + llvm::Twine(int{first.rank})));
    else if (actual.rank > 0 && extentsDiffer(extentsOf(actual), extentsOf(first)))
      use.report(
          argumentSize, actual,
          contrast(actual, "has the shape " + spellingOf(extentsOf(actual)), "has " + spellingOf(extentsOf(first))));
    else if (actual.rank == 0 && argument.dummy && !use.isFunction() &&
             argument.dummy->attributes.hasAny({Attribute::IntentOut, Attribute::IntentInOut}))
      noteDeclaration(use.report(argumentRank, actual,
                                 use.inQuotes(actual) + " is a scalar, but the dummy " + inQuotes(*argument.dummy) +
                                     " returns a value for each element of " + use.inQuotes(first)),
                      *argument.dummy);
    else
      continue;
    return;
  }
}

} // namespace gpuls::fortran
