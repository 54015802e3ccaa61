// The part of HostValues that works out expressions.
#include "analysis/fortran/launch/host_values.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>
#include <numeric>

namespace gpuls::fortran::launching {
namespace {

using Op = runs::Operator;

constexpr size_t longestName = 40;

std::optional<int64_t> numberOf(const Constant& constant) {
  if (const auto* truth = std::get_if<bool>(&constant))
    return *truth;
  return integerOf(converted(constant, {TypeCategory::Integer, 8}));
}

} // namespace

Term HostValues::valueOf(const Value& value, Point point) { return partOf(value, {}, point); }

Term HostValues::partOf(const Value& value, llvm::ArrayRef<Step> steps, Point point) {
  const Held term = project(value, steps, point);
  return term ? *term : unknown(value, steps, point);
}

Term HostValues::unknown(const Value& value, llvm::ArrayRef<Step> steps, Point point) {
  if (const std::optional<Place> place = placeOf(value, point))
    return valueOf(place->with(steps), point);
  const auto [entry, isNew] = values_.try_emplace({point.frame, &value, steps.vec()});
  if (!isNew)
    return entry->second;
  const Type& type = !steps.empty() && steps.back().component ? steps.back().component->type : value.type;
  if (type.is(TypeCategory::Logical) && (steps.empty() || !steps.back().isBound()))
    return entry->second = arithmetic_.unknownTruth();
  llvm::StringRef name;
  // The spans of a directive's loops and of a BLOCK's bounds are of other statements.
  const bool hasText =
      point.action && point.action->kind >= StatementKind::Assignment && point.action->kind != StatementKind::Block;
  if (hasText && steps.empty() && value.span.size() <= longestName)
    name = point.frame->procedure.analysis->syntax->source->statements[point.action->index].text.slice(value.span.begin,
                                                                                                       value.span.end);
  return entry->second = arithmetic_.input(name.str());
}

std::optional<Place> HostValues::placeOf(const Value& designator, Point point) {
  if (designator.kind == ValueKind::Object)
    return Place{code_.canonical(*designator.symbol)};
  if (!designator.isDesignator())
    return std::nullopt;
  const Value& base = *designator.operands.front();
  std::optional<Place> place = placeOf(base, point);
  if (place && designator.kind == ValueKind::Component && base.rank == 0 && designator.symbol)
    return place->with(Step{.kind = Step::Kind::Component, .component = code_.canonical(*designator.symbol)});
  if (designator.kind == ValueKind::Component)
    return base.rank == 0 && designator.type.derived ? place : std::nullopt;
  if (!place || designator.rank != 0 || base.rank + 1 != std::ssize(designator.operands))
    return std::nullopt;
  Steps steps;
  for (const auto [dimension, subscript] : llvm::enumerate(designator.operands.drop_front())) {
    const Term index = valueOf(*subscript, point);
    const Term lower = valueOf(place->with(Step{Step::Kind::Lower, static_cast<int64_t>(dimension)}), point);
    const Term offset = arithmetic_.subtract(index, lower);
    const std::optional<int64_t> number = arithmetic_.constantOf(offset);
    steps.push_back(number ? Step{Step::Kind::Element, *number} : Step{Step::Kind::VaryingElement, offset});
  }
  return place->with(steps);
}

HostValues::Held HostValues::project(const Value& written, llvm::ArrayRef<Step> steps, Point point) {
  const Value& value = withoutParentheses(written.unwrapped());
  if (value.rank == 0 && !steps.empty() && steps.front().isElement())
    return project(value, steps.drop_front(), point);
  if (const std::optional<int64_t> number = steps.empty() ? numberOf(value.constant) : std::nullopt)
    return arithmetic_.constant(*number);
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  if (isSpent() || (steps.empty() && value.rank != 0))
    return std::nullopt;
  if (const std::optional<Place> place = steps.empty() && !fitsTerm(value.type) ? std::nullopt : placeOf(value, point))
    return held(place->with(steps), point);
  const std::tuple key(point.frame, &value, steps.vec());
  if (const auto known = values_.find(key); known != values_.end())
    return known->second;
  Held term;
  if (value.call && !value.call->intrinsic) {
    term = result(value, steps, point);
  } else if (steps.empty()) {
    term = compute(value, point);
  } else if (const Step& step = steps.front(); step.isBound()) {
    term = boundOf(value, step, point);
  } else if (value.kind == ValueKind::StructureConstructor && step.component) {
    const Symbol* own = value.symbol->scope ? value.symbol->scope->symbols.lookup(step.component->name) : nullptr;
    if (const Value* part = own ? componentValue(value, *own) : nullptr)
      term = project(*part, steps.drop_front(), point);
  } else if (step.kind == Step::Kind::Element && value.kind == ValueKind::ArrayConstructor) {
    if (step.number >= 0 && step.number < std::ssize(value.operands) &&
        llvm::all_of(value.operands.take_front(step.number + 1), [](const Value* item) { return item->rank == 0; }))
      term = project(*value.operands[step.number], steps.drop_front(), point);
  } else if (step.kind == Step::Kind::Element && callsIntrinsic(value, "shape") && !value.operands.empty() &&
             step.number >= 0 && step.number < value.operands.front()->rank) {
    term = partOf(*value.operands.front(), Step{Step::Kind::Extent, step.number}, point);
  }
  return term ? Held(values_[key] = *term) : term;
}

HostValues::Held HostValues::result(const Value& call, llvm::ArrayRef<Step> steps, Point point) {
  const std::optional<Procedure> callee = point.action ? code_.calleeOf(*call.call) : std::nullopt;
  const Symbol* function = callee ? callee->body->scope->symbol->interface : nullptr;
  if (!function || !function->result || function->result->rank != call.rank ||
      (steps.empty() && !fitsTerm(call.type)) || (!steps.empty() && steps.back().isBound()))
    return std::nullopt;
  return onExit(frameCalledAt(point, call, *callee), {function->result, steps.vec()});
}

/// Of an array that is no whole variable.
HostValues::Held HostValues::boundOf(const Value& array, const Step& bound, Point point) {
  if (bound.kind == Step::Kind::Lower)
    return arithmetic_.constant(1);
  if (const Extents extents = extentsOf(array); bound.number < std::ssize(extents))
    if (const Extent extent = extents[bound.number])
      return arithmetic_.constant(*extent);
  if (array.kind == ValueKind::Part)
    return boundOfSection(array, bound, point);
  if (array.kind == ValueKind::Operation || array.kind == ValueKind::Component)
    for (const Value* operand : array.operands)
      if (operand->rank == array.rank)
        return partOf(*operand, bound, point);
  return std::nullopt;
}

HostValues::Held HostValues::boundOfSection(const Value& section, const Step& bound, Point point) {
  const Value& base = *section.operands.front();
  int64_t remaining = bound.number;
  for (const auto [index, subscript] : llvm::enumerate(section.operands.drop_front())) {
    if ((subscript->kind != ValueKind::Range && subscript->rank == 0) || remaining-- > 0)
      continue;
    if (subscript->kind != ValueKind::Range)
      return partOf(*subscript, Step{Step::Kind::Extent}, point);
    const auto dimension = static_cast<int64_t>(index);
    const ValueList range = subscript->operands;
    const auto whole = [&](Step::Kind kind) { return partOf(base, Step{kind, dimension}, point); };
    if (!range[0] && !range[1] && !range[2])
      return whole(Step::Kind::Extent);
    const Term first = range[0] ? valueOf(*range[0], point) : whole(Step::Kind::Lower);
    const Term last =
        range[1] ? valueOf(*range[1], point)
                 : arithmetic_.offset(arithmetic_.add(whole(Step::Kind::Lower), whole(Step::Kind::Extent)), -1);
    const Term step = range[2] ? valueOf(*range[2], point) : arithmetic_.constant(1);
    return arithmetic_.divide(arithmetic_.add(arithmetic_.subtract(last, first), step), step);
  }
  return std::nullopt;
}

HostValues::Held HostValues::shapedBound(const Value& item, const Step& bound, Point point) {
  if (item.call && bound.kind == Step::Kind::Lower)
    return arithmetic_.constant(1);
  if (item.call) {
    const Term extent = partOf(*actualAt(*item.call, 2), Step{Step::Kind::Element, bound.number}, point);
    // Old code writes `[1]` where it only wants the address.
    const bool isOpen = arithmetic_.constantOf(extent) == 1 && bound.number + 1 == actualAt(*item.call, 1)->rank;
    return isOpen ? std::nullopt : Held(extent);
  }
  if (item.kind != ValueKind::Part) {
    const Value* model = findKeyword(point.action->controls, "source");
    model = model ? model : findKeyword(point.action->controls, "mold");
    return model && model->rank == item.rank ? project(*model, bound, point) : std::nullopt;
  }
  if (bound.number + 1 >= std::ssize(item.operands))
    return std::nullopt;
  const Value& written = *item.operands[bound.number + 1];
  const bool isRange = written.kind == ValueKind::Range;
  const Term lower = isRange && written.operands[0] ? valueOf(*written.operands[0], point) : arithmetic_.constant(1);
  if (bound.kind == Step::Kind::Lower)
    return lower;
  if (const Value* upper = isRange ? written.operands[1] : &written)
    return arithmetic_.extent(lower, valueOf(*upper, point));
  return point.action->kind == StatementKind::PointerAssignment ? project(*point.action->operands[1], bound, point)
                                                                : std::nullopt;
}

Constant HostValues::constantAt(const Value& value, Point point) {
  if (value.constant.index() != 0 || value.rank != 0)
    return value.constant;
  if (!fitsTerm(value.type))
    return value.isDesignator() ? Constant() : fold(value, [&](const Value& part) { return constantAt(part, point); });
  const std::optional<int64_t> number = arithmetic_.constantOf(valueOf(value, point));
  return !number ? Constant() : value.type.is(TypeCategory::Logical) ? Constant(*number != 0) : Constant(*number);
}

HostValues::Held HostValues::compute(const Value& value, Point point) {
  if (value.call && isInquiry(*value.call))
    return inquiry(value, point);
  if (value.kind != ValueKind::Operation && !value.call)
    return std::nullopt;
  if (const auto number = numberOf(fold(value, [&](const Value& part) { return constantAt(part, point); })))
    return arithmetic_.constant(*number);
  if (fitsTerm(value.type))
    return value.call ? intrinsic(value, point) : operation(value, point);
  const std::optional<Quotient> real = quotientOf(value, point);
  return real ? Held(arithmetic_.divide(real->dividend, real->divisor)) : std::nullopt;
}

HostValues::Held HostValues::operation(const Value& value, Point point) {
  if (!llvm::all_of(value.operands, [](const Value* operand) { return fitsTerm(operand->type); }))
    return std::nullopt;
  Arithmetic& math = arithmetic_;
  const Term left = value.operands.size() == 2 ? valueOf(*value.operands.front(), point) : math.constant(0);
  const Term right = valueOf(*value.operands.back(), point);
  switch (value.op) {
  case Operator::Add: return math.add(left, right);
  case Operator::Subtract: return math.subtract(left, right);
  case Operator::Multiply: return math.multiply(left, right);
  case Operator::Divide: return math.divide(left, right);
  case Operator::Power:
    if (math.constantOf(right) != 2 && math.constantOf(right) != 3)
      return std::nullopt;
    return math.multiply(math.multiply(left, left), math.constantOf(right) == 3 ? left : math.constant(1));
  case Operator::Equal:
  case Operator::Equivalent: return math.apply(Op::Equal, left, right);
  case Operator::NotEqual:
  case Operator::NotEquivalent: return math.apply(Op::NotEqual, left, right);
  case Operator::Less: return math.apply(Op::Less, left, right);
  case Operator::Greater: return math.apply(Op::Less, right, left);
  case Operator::LessEqual: return math.lessOrEqual(left, right);
  case Operator::GreaterEqual: return math.lessOrEqual(right, left);
  case Operator::Not: return math.negated(right);
  case Operator::And: return math.both(left, right);
  case Operator::Or: return math.either(left, right);
  default: return std::nullopt;
  }
}

HostValues::Held HostValues::intrinsic(const Value& value, Point point) {
  Arithmetic& math = arithmetic_;
  const Value* first = intrinsicArgument(*value.call, 0);
  if (!first)
    return std::nullopt;
  if (isOneOf(value.name, {"ceiling", "floor", "int"})) {
    const std::optional<Quotient> real = quotientOf(*first, point);
    if (real && value.name == "ceiling" && math.constantOf(real->divisor) != 1)
      return math.apply(Op::DivideUp, real->dividend, real->divisor);
    return real ? Held(math.divide(real->dividend, real->divisor)) : std::nullopt;
  }
  llvm::SmallVector<Term, 3> terms;
  for (size_t position = 0; position < value.operands.size(); ++position) {
    const Value* argument = intrinsicArgument(*value.call, position);
    if (!argument || !fitsTerm(argument->type) || argument->rank != 0)
      return std::nullopt;
    terms.push_back(valueOf(*argument, point));
  }
  if (isOneOf(value.name, {"min", "max", "min0", "max0"}))
    return std::accumulate(terms.begin() + 1, terms.end(), terms.front(), [&](Term left, Term right) {
      return math.apply(value.name.str().starts_with("min") ? Op::Min : Op::Max, left, right);
    });
  if (value.name == "abs")
    return math.apply(Op::Max, terms[0], math.subtract(math.constant(0), terms[0]));
  if (value.name == "merge" && terms.size() == 3)
    return math.choose(terms[2], terms[0], terms[1]);
  if (terms.size() != 2)
    return std::nullopt;
  // Sizes are not negative, and for others all these would differ.
  if (isOneOf(value.name, {"mod", "modulo"}))
    return math.apply(Op::Remainder, terms[0], terms[1]);
  const int64_t number = math.constantOf(terms[1]).value_or(INT32_MIN);
  if (value.name == "iand" && number > 0 && number < INT32_MAX && llvm::isMask_64(number))
    return math.apply(Op::Remainder, terms[0], math.constant(number + 1));
  const bool shiftsRight = isOneOf(value.name, {"shiftr", "rshift", "shifta"});
  if ((!shiftsRight && !isOneOf(value.name, {"ishft", "shiftl", "lshift"})) || !llvm::isInt<6>(number))
    return std::nullopt;
  const Term factor = math.constant(int64_t{1} << std::abs(number));
  return shiftsRight || number < 0 ? math.divide(terms[0], factor) : math.multiply(terms[0], factor);
}

HostValues::Held HostValues::inquiry(const Value& value, Point point) {
  const Value* array = value.call->intrinsic ? intrinsicArgument(*value.call, 0) : nullptr;
  if (array && value.name == "present" && array->kind == ValueKind::Object) {
    const auto actual = actualOf(*array->symbol, *point.frame);
    const Symbol* passed = actual && actual->first ? actual->first->lastSymbol() : nullptr;
    const bool isSure = actual && !(passed && (passed->has(Attribute::Optional) || passed->isAllocatableOrPointer()));
    return isSure ? Held(arithmetic_.constant(actual->first != nullptr)) : std::nullopt;
  }
  if (!array || array->rank < 0 || !isOneOf(value.name, {"size", "lbound", "ubound", "sizeof"}))
    return std::nullopt;
  const auto bound = [&](Step::Kind kind, int64_t dimension) { return partOf(*array, Step{kind, dimension}, point); };
  if (const Value* dim = value.name == "sizeof" ? nullptr : intrinsicArgument(*value.call, "dim")) {
    const int64_t dimension = arithmetic_.constantOf(valueOf(*dim, point)).value_or(0) - 1;
    if (dimension < 0 || dimension >= array->rank)
      return std::nullopt;
    if (value.name != "ubound")
      return bound(value.name == "size" ? Step::Kind::Extent : Step::Kind::Lower, dimension);
    const Term lower = bound(Step::Kind::Lower, dimension);
    return arithmetic_.offset(arithmetic_.add(lower, bound(Step::Kind::Extent, dimension)), -1);
  }
  const Symbol* symbol = array->lastSymbol();
  const std::optional<int64_t> unit = value.name == "size" ? 1 : symbol ? elementBytes(*symbol) : std::nullopt;
  if (!unit)
    return std::nullopt;
  Term product = arithmetic_.constant(*unit);
  for (int64_t dimension = 0; dimension < array->rank; ++dimension)
    product = arithmetic_.multiply(product, bound(Step::Kind::Extent, dimension));
  return product;
}

std::optional<HostValues::Quotient> HostValues::quotientOf(const Value& written, Point point) {
  Arithmetic& math = arithmetic_;
  const Value& value = withoutParentheses(written);
  const Term one = math.constant(1);
  if (value.type.is(TypeCategory::Integer))
    return Quotient{valueOf(value, point), one};
  if (const auto* real = std::get_if<double>(&value.constant);
      real && std::abs(*real) < 1e15 && std::trunc(*real) == *real)
    return Quotient{math.constant(static_cast<int64_t>(*real)), one};
  if (value.call && value.call->intrinsic && isOneOf(value.name, {"real", "dble", "float", "dfloat", "sngl"}))
    if (const Value* argument = intrinsicArgument(*value.call, 0))
      return quotientOf(*argument, point);
  if (value.kind != ValueKind::Operation || value.operands.size() != 2)
    return std::nullopt;
  const std::optional<Quotient> left = quotientOf(*value.operands[0], point);
  const std::optional<Quotient> right = quotientOf(*value.operands[1], point);
  if (!left || !right)
    return std::nullopt;
  const Term first = math.multiply(left->dividend, right->divisor);
  const Term second = math.multiply(left->divisor, right->dividend);
  const Term common = math.multiply(left->divisor, right->divisor);
  switch (value.op) {
  case Operator::Divide: return Quotient{first, second};
  case Operator::Multiply: return Quotient{math.multiply(left->dividend, right->dividend), common};
  case Operator::Add: return Quotient{math.add(first, second), common};
  case Operator::Subtract: return Quotient{math.subtract(first, second), common};
  default: return std::nullopt;
  }
}

} // namespace gpuls::fortran::launching
