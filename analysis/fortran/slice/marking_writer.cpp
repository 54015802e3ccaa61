// The part of ExpressionWriter that only a marked slice needs.
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/slice/expression_writer.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran::slicing {
namespace {

constexpr const char* noLowerBound = "(-huge(0_8) - 1)";
constexpr const char* noUpperBound = "huge(0_8)";

bool callsProcedure(const Value& value) {
  return contains(value, [](const Value& part) { return part.call && !part.call->intrinsic; });
}

bool mayBeSkipped(const Value& value) {
  return contains(value, [](const Value& part) { return part.kind == ValueKind::Part; }) && !callsProcedure(value);
}

/// The array that a part subscripts. Null for a substring.
const Symbol* arrayOf(const Value& part) {
  const Value& base = *part.operands.front();
  const Symbol* array = base.kind == ValueKind::Object || base.kind == ValueKind::Component ? base.symbol : nullptr;
  return array && array->rank > 0 && array->rank + 1 == std::ssize(part.operands) ? array : nullptr;
}

/// As `a(i, 1, 1)` may.
bool walksWholeArray(const Value& part) {
  const ValueList others = part.operands.drop_front(2);
  return !others.empty() && llvm::all_of(others, [](const Value* subscript) {
    return subscript->kind == ValueKind::Literal && subscript->integer() == 1;
  });
}

/// The lower and the upper one, if the declaration fixes them.
std::array<std::optional<int64_t>, 2> constantBounds(const Symbol& array, unsigned dimension) {
  if (array.isAllocatableOrPointer() || array.kind == SymbolKind::Associate || dimension >= array.bounds.size())
    return {};
  const Bounds& bounds = array.bounds[dimension];
  return {bounds.lower ? bounds.lower->integer() : 1, bounds.upper ? bounds.upper->integer() : std::nullopt};
}

} // namespace

std::string ExpressionWriter::writeUnmarked(const Value& value) {
  if (value.kind != ValueKind::Part || !marks())
    return write(value);
  const std::string base = write(*value.operands.front());
  return text("{0}({1})", base, writeList(value.operands.drop_front()));
}

std::string ExpressionWriter::writePart(const Value& value) {
  const std::string base = write(*value.operands.front());
  const ValueList subscripts = value.operands.drop_front();
  const bool isSection = llvm::any_of(
      subscripts, [](const Value* subscript) { return subscript->kind == ValueKind::Range || subscript->rank != 0; });
  if (marks() && arrayOf(value) && isSection)
    probeSection(value, base);
  if (!marks() || !arrayOf(value) || isSection)
    return text("{0}({1})", base, writeList(subscripts));
  Words indices;
  for (const Value* subscript : subscripts)
    indices.push_back(write(*subscript));
  return markedElement(value, module_.addReference({context_.analysis, context_.action, &value}), base, indices);
}

std::string ExpressionWriter::markedElement(const Value& part, const std::string& site, const std::string& base,
                                            const Words& indices) {
  Words subscripts;
  for (const auto [dimension, index] : llvm::enumerate(indices))
    subscripts.push_back(text("{0}({1}, {2}, int({3}, 8), {4})", module_.subscriptMarker(), site, dimension, index,
                              commaList(checkedBounds(part, dimension))));
  return text("{0}({1})", base, commaList(subscripts));
}

Words ExpressionWriter::checkedBounds(const Value& part, unsigned dimension) {
  const Value& base = *part.operands.front();
  const Symbol& array = *base.symbol;
  const bool canAsk = !callsProcedure(base) && (base.kind == ValueKind::Object || base.operands.front()->rank == 0);
  const auto bound = [&](std::optional<int64_t> constant, llvm::StringRef inquiry, const char* none) -> std::string {
    if (constant)
      return text("({0}_8)", *constant);
    const llvm::SaveAndRestore unmarked(context_, Context{context_.text});
    return canAsk ? text("{0}({1}, {2}, 8)", inquiry, write(base), dimension + 1) : none;
  };
  const auto [lower, upper] = constantBounds(array, dimension);
  const bool isOpen = dimension + 1 == static_cast<unsigned>(array.rank) && hasOpenEnd(array);
  return {isOpen && array.isDummy ? noLowerBound : bound(lower, "lbound", noLowerBound),
          isOpen || (dimension == 0 && walksWholeArray(part)) ? noUpperBound : bound(upper, "ubound", noUpperBound)};
}

/// flang's loops over a section would lose the markers. So a corner of it is read first, if that lies outside.
void ExpressionWriter::probeSection(const Value& section, const std::string& base) {
  const ValueList subscripts = section.operands.drop_front();
  const bool isPlain = llvm::all_of(subscripts, [](const Value* subscript) {
    return subscript->kind == ValueKind::Range ? !subscript->operands[2] : subscript->rank == 0;
  });
  const Value& array = *section.operands.front();
  if (!context_.allowsPrelude || !isPlain || callsProcedure(section) || section.type.is(TypeCategory::Character) ||
      (array.kind != ValueKind::Object && array.operands.front()->rank != 0))
    return;
  Words corner;
  Words outside;
  std::string isFilled;
  for (const auto [dimension, subscript] : llvm::enumerate(subscripts)) {
    const Words bounds = checkedBounds(section, dimension);
    const bool isRange = subscript->kind == ValueKind::Range;
    const Value* from = isRange ? subscript->operands[0] : subscript;
    const Value* to = isRange ? subscript->operands[1] : subscript;
    const std::string first =
        from ? text("int({0}, 8)", write(*from)) : text("lbound({0}, {1}, 8)", base, dimension + 1);
    const std::string last = to ? text("int({0}, 8)", write(*to)) : bounds[1];
    corner.push_back(text("merge({0}, {1}, {0} > {2})", last, first, bounds[1]));
    if (from || to)
      outside.push_back(text("{0} < {1} .or. {2} > {3}", first, bounds[0], last, bounds[1]));
    isFilled += text(" .and. {0} <= {1}", first, last);
  }
  if (outside.empty())
    return;
  const std::string probe = makeTemporary_(module_.typeOf(section.type));
  const std::string site = module_.addReference({context_.analysis, context_.action, &section});
  const std::string element = markedElement(section, site, base, corner);
  // A run in which the section fits must come to its site too, or it could not take the fault away.
  prelude_.push_back(text("if (.true.{0}) {1}({2}({3}, 0, 1_8, 1_8, 1_8)) = 0", isFilled,
                          makeTemporary_("integer(4), dimension(1)"), module_.subscriptMarker(), site));
  prelude_.push_back(text("if (({0}){1}) {2} = {3}", llvm::join(outside, " .or. "), isFilled, probe, element));
}

/// flang works out every operand, but `i <= n .and. a(i) > 0` and `merge(a(i), 0, i <= n)` are meant as guards.
std::optional<std::string> ExpressionWriter::writeLazily(const Value& value) {
  if (!marks() || !context_.allowsPrelude || value.rank != 0 || value.type.kind == 0)
    return std::nullopt;
  const bool isJunction = value.kind == ValueKind::Operation && (value.op == Operator::And || value.op == Operator::Or);
  const auto assign = [&](const std::string& variable, const Value& source) {
    const std::string written = write(source);
    prelude_.push_back(variable + " = " + written);
  };
  if (isJunction && mayBeSkipped(*value.operands[1])) {
    std::string result = makeTemporary_(module_.typeOf(value.type));
    assign(result, *value.operands[0]);
    prelude_.push_back(text("if ({0}{1}) then", value.op == Operator::And ? "" : ".not. ", result));
    assign(result, *value.operands[1]);
    prelude_.emplace_back("end if");
    return result;
  }
  if (!callsIntrinsic(value, "merge") || !value.type.isNumeric() || value.operands.size() != 3 || !mayBeSkipped(value))
    return std::nullopt;
  const std::array arguments{intrinsicArgument(*value.call, 0), intrinsicArgument(*value.call, 1),
                             intrinsicArgument(*value.call, 2)};
  if (llvm::is_contained(arguments, nullptr))
    return std::nullopt;
  std::string result = makeTemporary_(module_.typeOf(value.type));
  const std::string mask = writeAs(*arguments[2], defaultLogical);
  prelude_.push_back(text("if ({0}) then", mask));
  assign(result, *arguments[0]);
  prelude_.emplace_back("else");
  assign(result, *arguments[1]);
  prelude_.emplace_back("end if");
  return result;
}

} // namespace gpuls::fortran::slicing
