#include "analysis/fortran/slice/loop_scalars.h"

#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/flow/localities.h"

#include <llvm/ADT/StringSwitch.h>

namespace gpuls::fortran::slicing {
namespace {

/// Whether the value joins the variable with other terms by that operator alone.
bool accumulates(const Value& value, const Symbol& variable, llvm::StringRef op) {
  if (value.kind == ValueKind::Object)
    return value.symbol == &variable;
  return (value.kind == ValueKind::Parentheses || reductionOperator(value) == op) &&
         llvm::any_of(value.operands, [&](const Value* operand) { return accumulates(*operand, variable, op); });
}

class Classifier {
public:
  explicit Classifier(const ParsedFile& file) : file_(file) {}

  ScalarUses run(const Action& directive) {
    if (directive.kind != StatementKind::CufKernel) {
      visitOutermost(directive);
      return std::move(uses_);
    }
    for (const Value* clause : directive.operands)
      if (const Symbol* variable = clause->unwrapped().symbol)
        uses_[variable].reduction = reductionNamed(clause->name.str());
    for (const Action* loop : directive.children)
      visitOutermost(*loop);
    return std::move(uses_);
  }

private:
  void visitOutermost(const Action& loop) {
    // A scalar that starts with its outer value is passed as a value, which is the thread's own too.
    for (const auto [variable, isInitialised] : localsOf(file_, loop))
      uses_[variable] = {.isPrivate = variable->rank > 0 || !isInitialised, .keepsValue = isInitialised};
    visit(loop);
  }

  void visit(const Action& action) {
    const bool sets = (action.kind == StatementKind::Assignment || action.kind == StatementKind::Do) &&
                      !action.operands.empty() && action.operands[0]->kind == ValueKind::Object;
    const Symbol* target = sets ? action.operands[0]->symbol : nullptr;
    if (target && action.kind == StatementKind::Assignment && target->rank == 0 && !uses_.contains(target))
      noteReduction(*target, *action.operands[1]);
    for (const Value* value :
         llvm::concat<const Value* const>(action.operands.drop_front(sets ? 1 : 0), action.controls))
      if (value)
        read(*value);
    if (target)
      set(*target, action.kind == StatementKind::Do);
    else if (action.kind == StatementKind::Assignment && !action.operands.empty() && action.operands[0]->isVariable())
      uses_[action.operands[0]->root().symbol].isSet |= action.operands[0]->kind == ValueKind::Component;
    if (action.kind == StatementKind::DoConcurrent || action.kind == StatementKind::Forall)
      for (const Value* control : action.controls)
        if (control->symbol)
          set(*control->symbol, true);
    for (const Action* child : action.children)
      visit(*child);
  }

  void noteReduction(const Symbol& variable, const Value& value) {
    const Value& top = withoutParentheses(value);
    if (const llvm::StringRef op = reductionOperator(top); !op.empty() && accumulates(top, variable, op))
      uses_[&variable].reduction = op;
  }

  void read(const Value& value) {
    walk(value, [this](const Value& part) {
      if (part.kind == ValueKind::Object)
        uses_[part.symbol].isRead = true;
      return true;
    });
  }

  void set(const Symbol& variable, bool isIndex) {
    const bool isFirst = !uses_.contains(&variable);
    ScalarUse& use = uses_[&variable];
    use.isPrivate |= isFirst && variable.rank == 0;
    use.isSet = true;
    use.isIndex |= isIndex;
  }

  const ParsedFile& file_;
  ScalarUses uses_;
};

} // namespace

llvm::StringRef reductionNamed(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name.trim('.'))
      .Cases({"+", "-"}, "+")
      .Case("*", "*")
      .Case("max", "max")
      .Case("min", "min")
      .Case("iand", "iand")
      .Case("ior", "ior")
      .Case("ieor", "ieor")
      .Case("and", ".and.")
      .Case("or", ".or.")
      .Case("eqv", ".eqv.")
      .Case("neqv", ".neqv.")
      .Default("");
}

ScalarUses classifyScalars(const ParsedFile& file, const Action& loop) { return Classifier(file).run(loop); }

} // namespace gpuls::fortran::slicing
