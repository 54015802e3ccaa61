#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/language/families.h"
#include "analysis/fortran/sema/matching.h"

namespace gpuls::fortran {
namespace {

constexpr Rule toReadOnly{"assignment-to-read-only", Severity::Error};
constexpr Rule assignmentType{"assignment-type", Severity::Error};
constexpr Rule assignmentRank{"assignment-rank", Severity::Error};

void checkTarget(RuleContext& context, const Action& action, const Value& target, const Symbol* dummy = nullptr) {
  if (target.root().kind != ValueKind::Object)
    return;
  auto path = pathOf(target);
  while (path.front()->kind == SymbolKind::Associate && path.front()->value->isVariable()) {
    const auto selector = pathOf(*path.front()->value);
    path.insert(path.erase(path.begin()), selector.begin(), selector.end());
  }
  const Symbol& root = *path.front();
  // What a pointer points to is no part of the pointer.
  if (root.doubtful || llvm::any_of(path, [](const Symbol* symbol) { return symbol->has(Attribute::Pointer); }))
    return;
  const auto report = [&](llvm::StringRef what) -> Diagnostic& {
    Diagnostic& finding =
        noteDeclaration(context.report(toReadOnly, action, target.span,
                                       inQuotes(root) + " is " + what + ", so it cannot be changed here"),
                        root);
    return dummy ? noteDeclaration(finding, *dummy, "returns a value") : finding;
  };
  if (root.kind == SymbolKind::Constant)
    report("a named constant");
  else if (root.has(Attribute::Protected) && !action.scope->isWithin(*root.owner))
    report("PROTECTED");
  else if (root.has(Attribute::IntentIn) && root.kind == SymbolKind::Variable)
    report("INTENT(IN)")
        .fix(Safety::Unsafe, root.has(Attribute::Value) ? "Remove 'intent(in)'" : "Change to 'intent(inout)'",
             redeclare(root, {Attribute::IntentIn, root.has(Attribute::Value) ? "" : "intent(inout)"}));
}

/// Compilers also convert between logical and numeric values, and store short strings in numbers.
bool isConvertible(const Value& source, const Type& target) {
  const Type& type = source.type;
  if (!type.known() || !target.known() || type.is(TypeCategory::Any) || target.is(TypeCategory::Any))
    return true;
  if (type.derived && target.derived) {
    const Symbol pattern{.type = {TypeCategory::Derived, 0, true, target.derived}};
    return typeFit(source, pattern) != Fit::No;
  }
  if (type.derived || target.derived)
    return (type.derived ? type.derived : target.derived)->isBuiltin();
  return type.is(TypeCategory::Character) == target.is(TypeCategory::Character);
}

} // namespace

void checkResultArguments(RuleContext& context, const Action& action, const Call& call) {
  if (call.resolution != Resolution::Explicit || call.procedure->interface->isBuiltin())
    return;
  for (const Argument& argument : call.arguments) {
    const Value& actual = *argument.actual;
    if (!argument.dummy || !argument.dummy->attributes.hasAny({Attribute::IntentOut, Attribute::IntentInOut}) ||
        argument.dummy->has(Attribute::Pointer))
      continue;
    if (actual.kind == ValueKind::Literal || actual.kind == ValueKind::Operation)
      noteDeclaration(context.report(toReadOnly, action, actual.span,
                                     context.inQuotes(action, actual) + " is not a variable, but the dummy " +
                                         inQuotes(*argument.dummy) + " returns a value"),
                      *argument.dummy);
    else
      checkTarget(context, action, actual, argument.dummy);
  }
}

void checkAssignment(RuleContext& context, const Action& action) {
  if (action.kind == StatementKind::Read) {
    for (const Value* item : action.operands)
      checkTarget(context, action, *item);
    return;
  }
  if (action.operands.empty() || action.definesStatementFunction)
    return;
  const Value& target = *action.operands[0];
  checkTarget(context, action, target);
  if (action.kind != StatementKind::Assignment || action.detail || !target.isDesignator())
    return;
  const Value& source = *action.operands[1];
  const bool mayBeHollerith =
      source.kind == ValueKind::Literal && context.file.source->statements[action.index].fixedForm;
  if (!isConvertible(source, target.type) && !mayBeHollerith)
    context.report(assignmentType, action, source.span,
                   "a value of " + spellingOf(source.type) + " cannot be assigned to " +
                       context.inQuotes(action, target) + ", which is " + spellingOf(target.type));
  else if (source.rank > 0 && target.rank >= 0 && source.rank != target.rank && !target.type.derived)
    context.report(assignmentRank, action, source.span,
                   "an array of rank " + llvm::Twine(int{source.rank}) + " cannot be assigned to " +
                       context.inQuotes(action, target) + ", which " +
                       (target.rank == 0 ? "is a scalar" : "has rank " + std::to_string(target.rank)));
}

} // namespace gpuls::fortran
