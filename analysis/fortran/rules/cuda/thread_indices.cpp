#include "analysis/fortran/flow/thread_values.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule zeroBasedIndex{"zero-based-thread-index", Severity::Warning};
constexpr Rule indexNeverZero{"thread-index-never-zero", Severity::Warning};

/// The `blockIdx%c` of `blockIdx%c * blockDim%c + threadIdx%c`, in any order.
const Value* findZeroBasedBlock(const Value& written) {
  const Value& sum = withoutParentheses(written);
  for (size_t side = 0; side < 2 && isOperation(sum, Operator::Add); ++side) {
    const Name axis = axisOf(*sum.operands[side], "threadidx");
    const Value& product = withoutParentheses(*sum.operands[1 - side]);
    for (size_t factor = 0; factor < 2 && axis && isOperation(product, Operator::Multiply); ++factor)
      if (axisOf(*product.operands[factor], "blockidx") == axis &&
          axisOf(*product.operands[1 - factor], "blockdim") == axis)
        return product.operands[factor];
  }
  return nullptr;
}

/// The procedure shows that its author knows where block indices start.
bool compensates(const Body& body, Name axis) {
  bool found = false;
  for (const Action* action : body.all)
    forEachValue(*action, [&](const Value& value) {
      found |= contains(value, [&](const Value& part) {
        return isOperation(part, Operator::Subtract) &&
               ((axisOf(*part.operands[0], "blockidx") == axis && part.operands[1]->integer() == 1) ||
                axisOf(*part.operands[1], "blockdim") == axis);
      });
    });
  return found;
}

void checkIndexFormula(RuleContext& context, const Body& body, const Action& action, const Value& index) {
  const Value* block = findZeroBasedBlock(index);
  if (!block || compensates(body, axisOf(*block, "blockidx")))
    return;
  const StatementEditor editor = context.editor(action);
  context
      .report(zeroBasedIndex, action, index.span,
              "blockIdx counts from 1 in Fortran, so this index skips the elements of one whole block")
      .fix(Safety::Unsafe, "Subtract 1 from the block index",
           editor.replace(block->span, "(" + editor.written(block->span) + " - 1)"));
}

void checkZeroTest(RuleContext& context, const Action& action, const Value& comparison) {
  eitherWay(comparison, [&](const Value& index, Operator op, const Value& bound) {
    const bool never = bound.integer() == (op == Operator::Less ? 1 : 0) &&
                       (op == Operator::Equal || op == Operator::LessEqual || op == Operator::Less);
    if (!never || (!axisOf(index, "threadidx") && !axisOf(index, "blockidx")))
      return false;
    context
        .report(indexNeverZero, action, comparison.span,
                context.inQuotes(action, index) + " counts from 1 in Fortran, so this test never holds")
        .fix(Safety::Unsafe, "Test for the first one",
             context.editor(action).replace(bound.span, op == Operator::Less ? "2" : "1"));
    return true;
  });
}

} // namespace

void checkThreadIndices(RuleContext& context, const Body& body) {
  for (const Action* action : body.all) {
    if (action->kind == Kind::Assignment && !action->operands.empty())
      checkIndexFormula(context, body, *action, *action->operands[1]);
    forEachValue(*action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        checkZeroTest(context, *action, part);
        for (const Value* subscript : part.kind == ValueKind::Part ? part.operands.drop_front() : ValueList())
          checkIndexFormula(context, body, *action, *subscript);
        return true;
      });
    });
  }
}

} // namespace gpuls::fortran
