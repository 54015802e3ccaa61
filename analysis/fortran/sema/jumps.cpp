#include "analysis/fortran/sema/jumps.h"

#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {

using Kind = StatementKind;

llvm::DenseMap<uint32_t, const Action*> labelledActions(const ParsedFile& file, const Body& body) {
  llvm::DenseMap<uint32_t, const Action*> actions;
  // An IF statement comes ahead of what it guards, and shares its label.
  for (const Action* action : body.all)
    if (const uint32_t label = file.source->statements[action->index].label)
      actions.try_emplace(label, action);
  return actions;
}

llvm::SmallVector<uint32_t, 3> labelsNamedBy(const ParsedFile& file, const Action& action) {
  const auto* statement = action.syntax->as<Executable>();
  if (action.kind == Kind::GoTo || action.kind == Kind::ComputedGoTo || action.kind == Kind::ArithmeticIf)
    return llvm::SmallVector<uint32_t, 3>(statement->labels);
  llvm::SmallVector<uint32_t, 3> labels;
  if (action.kind >= Kind::Read && action.kind <= Kind::FileWait)
    for (const Value* control : action.controls)
      if (control->kind == ValueKind::Keyword && isOneOf(control->name, {"err", "end", "eor"}))
        labels.push_back(control->unwrapped().integer().value_or(0));
  if (action.kind == Kind::Call && !action.operands.empty())
    for (const Expr* argument : statement->operands.front()->operands)
      if (argument && argument->kind == ExprKind::AlternateReturn)
        llvm::to_integer(
            file.source->statements[action.index].text.slice(argument->span.begin + 1, argument->span.end).trim(),
            labels.emplace_back(), 10);
  return labels;
}

const Action* constructOfJump(const Action& jump) {
  assert(jump.kind == Kind::Exit || jump.kind == Kind::Cycle);
  const Name named = jump.syntax->name.name;
  for (const Action* outer = jump.parent; outer; outer = outer->parent)
    if (named ? outer->syntax->name.name == named && outer->syntax->opens != Construct::None : isDoLoop(outer->kind))
      return jump.kind == Kind::Exit || isDoLoop(outer->kind) ? outer : nullptr;
  return nullptr;
}

} // namespace gpuls::fortran
