// DO, DO CONCURRENT and FORALL: their headers, and that nothing inside changes their variables.

#include "analysis/fortran/flow/loop_index.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/language/statements/families.h"
#include "analysis/fortran/source/characters.h"

namespace gpuls::fortran {
namespace {

constexpr Rule doVariableChanged{"do-variable-changed", Severity::Error};

using Kind = StatementKind;
using Indices = llvm::SmallDenseSet<const Symbol*, 8>;

bool isZero(const Value& step, bool isTruncated) {
  const auto* real = std::get_if<double>(&step.constant);
  return step.integer() == 0 || (real && (isTruncated ? std::abs(*real) < 1 : *real == 0));
}

void checkLimits(const StatementCheck& check, ValueList limits, const Indices& indices) {
  for (const auto [position, limit] : llvm::enumerate(limits)) {
    if (!limit || !check.expectScalar(*limit, {TypeCategory::Integer}, "a limit or a step"))
      continue;
    if (position == 2 && limit->integer() == 0)
      check.report(limit->span, "the step cannot be zero");
    forEachVariable(*limit, Arguments::All, [&](const Value& use) {
      if (use.kind == ValueKind::Object && indices.contains(use.symbol))
        check.report(use.span, check.quoted(use) + " is an index of this header, so its limits cannot use it");
    });
  }
}

Indices checkIndices(const StatementCheck& check) {
  Indices indices;
  for (const Value* index : check.action.controls) {
    const Span name{index->span.begin, index->span.begin + static_cast<uint32_t>(index->name.str().size())};
    const Symbol* symbol = index->symbol;
    if (!symbol)
      continue;
    if (!indices.insert(symbol).second)
      check.report(name, inQuotes(*symbol) + " is an index of this header already");
    else if (symbol->isData() && symbol->type.known() && !symbol->type.is(TypeCategory::Integer))
      noteDeclaration(check.report(name, "an index must be an integer, but " + inQuotes(*symbol) + " is " +
                                             spellingOf(symbol->type)),
                      *symbol);
  }
  for (const Value* index : check.action.controls) {
    const Value& range = index->unwrapped();
    if (range.kind == ValueKind::Range && range.operands[0] && range.operands[1])
      checkLimits(check, range.operands, indices);
    else
      check.report(range.span, "an index takes a range with both limits, as in 'i = 1:n'");
  }
  return indices;
}

/// Empty if each iteration can have its own copy.
llvm::StringRef whyNotLocal(const Symbol& variable) {
  if (variable.has(Attribute::Allocatable))
    return "allocatable";
  if (variable.has(Attribute::Optional))
    return "optional";
  if (variable.shape == Shape::AssumedSize)
    return "an assumed-size array";
  if (variable.isDummy && variable.type.polymorphic && !variable.has(Attribute::Pointer))
    return "a polymorphic dummy";
  return "";
}

void checkLocalities(const StatementCheck& check, ValueList names, uint32_t headerEnd, Indices& listed) {
  bool isLocal = false;
  uint32_t previousEnd = headerEnd;
  for (const Value* name : names) {
    const llvm::StringRef gap = check.text({std::exchange(previousEnd, name->span.end), name->span.begin});
    if (gap.contains('(')) {
      const llvm::StringRef word = gap.rsplit('(').first.rtrim();
      isLocal = word.ends_with_insensitive("local") || word.ends_with_insensitive("local_init");
    }
    if (name->kind == ValueKind::Unknown)
      continue;
    if (name->kind != ValueKind::Object || !name->isVariable())
      check.report(*name, "is not the name of a variable, so it cannot have a locality");
    else if (!listed.insert(name->symbol).second)
      check.report(*name, "is an index, or has a locality already");
    else if (const llvm::StringRef reason = isLocal ? whyNotLocal(*name->symbol) : ""; !reason.empty())
      check.report(*name, "is " + reason + ", so it cannot be local to an iteration");
  }
}

void forEachDefinedInList(ValueList items, bool isInput, ValueVisitor visit) {
  for (const Value* item : items) {
    if (item->kind == ValueKind::ImpliedDo) {
      visit(*item->operands.front());
      forEachDefinedInList(item->operands.drop_front(4), isInput, visit);
    } else if (isInput) {
      visit(*item);
    }
  }
}

void forEachCertainlyDefined(const Action& action, ValueVisitor visit) {
  if ((action.kind == Kind::Assignment || action.kind == Kind::Do) && !action.operands.empty()) {
    visit(*action.operands.front());
  } else if (action.kind == Kind::Call) {
    if (const Call* call = action.operands.front()->call)
      for (const Argument& argument : call->arguments)
        if (argument.dummy && argument.dummy->has(Attribute::IntentOut))
          visit(*argument.actual);
  } else if (action.kind >= Kind::Allocate && action.kind <= Kind::FileWait) {
    if (action.kind >= Kind::Read)
      forEachDefinedInList(action.operands, action.kind == Kind::Read, visit);
    for (const Value* control : action.controls)
      if (control->kind == ValueKind::Keyword &&
          isOneOf(control->name, {"stat", "iostat", "size", "iolength", "newunit", "number", "nextrec"}))
        visit(control->unwrapped());
  }
}

} // namespace

void checkLoopControl(RuleContext& context, const Action& action, ValueList control) {
  const StatementCheck check(context, action, invalidControl);
  const Value& variable = *control.front();
  const bool isReal = variable.type.is(TypeCategory::Real);
  check.expectScalar(variable, {.category = TypeCategory::Integer, .variable = true, .converts = true},
                     "the variable of a loop");
  if (variable.isDesignator() && variable.kind != ValueKind::Object)
    check.report(variable, "is part of a variable, but a loop needs a variable of its own");
  for (const Value* limit : control.drop_front())
    if (limit && !(isReal && limit->type.is(TypeCategory::Real)))
      check.expectScalar(*limit, {.category = TypeCategory::Integer, .converts = true}, "a limit or a step");
  if (control.size() > 3 && control[3] && isZero(*control[3], variable.type.is(TypeCategory::Integer)))
    check.report(control[3]->span, control[3]->integer() ? "the step cannot be zero"
                                                         : "the step is zero in the type of the loop's variable");
}

void checkDoLoop(RuleContext& context, const Action& action) {
  if (!action.operands.empty())
    checkLoopControl(context, action, action.operands);
}

void checkConcurrentHeader(RuleContext& context, const Action& action) {
  const StatementCheck check(context, action, invalidControl);
  if (action.controls.empty()) {
    check.report(action.syntax->keyword, "the header needs an index, as in 'i = 1:n'");
    return;
  }
  Indices listed = checkIndices(check);
  const size_t headerEnd = findClosingParenthesis(check.text(), check.text().find('(', action.syntax->keyword.end));
  const ValueList masks = action.operands.take_while([&](const Value* value) { return value->span.begin < headerEnd; });
  if (masks.size() > 1)
    check.report(masks[1]->span, "the header can have only one mask");
  else if (!masks.empty())
    check.expectScalar(*masks.front(), {TypeCategory::Logical}, "the mask");
  checkLocalities(check, action.operands.drop_front(masks.size()), headerEnd, listed);
}

void checkDoVariablesKept(RuleContext& context, const Action& action) {
  forEachCertainlyDefined(action, [&](const Value& defined) {
    if (defined.kind != ValueKind::Object || defined.rank != 0)
      return;
    for (const Action* loop = action.parent; loop; loop = loop->parent)
      if (isIndexOf(*loop, *defined.symbol)) {
        context
            .report(relaxed(context, doVariableChanged, Nvfortran::Warns), action, defined.span,
                    context.inQuotes(action, defined) + " is the variable of a loop around this statement, so it " +
                        "cannot be changed here")
            .note(context.file.locate(loop->index), "the loop starts here");
        return;
      }
  });
}

} // namespace gpuls::fortran
