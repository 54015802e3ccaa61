#include "analysis/fortran/rules/cuda/families.h"

namespace gpuls::fortran {
namespace {

constexpr Rule launchParameterType{"launch-parameter-type", Severity::Error};

bool fits(const Value& value, bool isShape) {
  if (value.rank > 0)
    return false;
  return !value.type.known() || value.type.is(TypeCategory::Integer) || (isShape && isDim3(value.type));
}

void checkParameter(RuleContext& context, const Action& action, const Value& value, size_t position) {
  static constexpr llvm::StringLiteral roles[] = {"the grid", "the block", "the byte count", "the stream"};
  const bool isShape = position < 2;
  const bool inDirective = action.kind == StatementKind::CufKernel;
  if (inDirective && isShape && (value.kind == ValueKind::Tuple || value.kind == ValueKind::Parentheses)) {
    for (const Value* extent : value.operands)
      checkParameter(context, action, *extent, position);
    return;
  }
  const std::string wanted = roles[position].str() + " must be a scalar integer" + (isShape ? " or a type(dim3)" : "");
  if (value.kind == ValueKind::Star && position > 0 && !inDirective)
    context.report(launchParameterType, action, value.span, wanted + "; only the grid can be '*'");
  // NVIDIA's own examples scale a byte count by a real factor.
  const bool isScaledCount = position == 2 && value.kind == ValueKind::Operation && value.rank == 0 &&
                             value.type.is(TypeCategory::Real) &&
                             llvm::any_of(value.operands, [](const Value* operand) {
                               return operand->isVariable() && operand->type.is(TypeCategory::Integer);
                             });
  if (fits(value, isShape) || isScaledCount)
    return;
  Diagnostic& finding = context.report(launchParameterType, action, value.span,
                                       wanted + ", but " + context.inQuotes(action, value) + " is " +
                                           (value.rank > 0 ? "an array" : spellingOf(value.type)));
  if (const StatementEditor editor = context.editor(action);
      value.rank == 0 && value.type.is(TypeCategory::Real) && position < 3)
    finding.fix(
        Safety::Unsafe, "Round up with 'ceiling'",
        together({editor.insert(value.span.begin, editor.cased("ceiling(")), editor.insert(value.span.end, ")")}));
}

} // namespace

void checkLaunchParameters(RuleContext& context, const Action& action) {
  for (const auto [position, value] : llvm::enumerate(action.controls))
    checkParameter(context, action, value->unwrapped(), value->kind == ValueKind::Keyword ? 3 : position);
}

} // namespace gpuls::fortran
