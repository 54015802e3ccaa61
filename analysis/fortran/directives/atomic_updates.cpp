#include "analysis/fortran/directives/atomic_updates.h"

#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran {
namespace {

/// `x = x op e`, `x = e op x` or `x = max(x, e)`, where `e` does not name the variable.
bool isPlainUpdate(const Action& assignment) {
  if (assignment.kind != StatementKind::Assignment || assignment.detail || assignment.operands.size() != 2)
    return false;
  const Value& target = *assignment.operands[0];
  const Value& source = *assignment.operands[1];
  if (!target.isVariable() || target.rank != 0 || reductionOperator(source).empty() || source.operands.size() != 2 ||
      !(target.type.is(TypeCategory::Integer) || target.type.is(TypeCategory::Real)))
    return false;
  const bool isFirst = areAlike(source.operands[0], &target);
  return (isFirst || areAlike(source.operands[1], &target)) &&
         !contains(*source.operands[isFirst ? 1 : 0],
                   [&](const Value& part) { return part.symbol == target.lastSymbol(); });
}

} // namespace

bool mayBeAtomic(const ParsedFile& file, const Action& statement) {
  // `atomic capture` has two statements, and each dialect may have its directive.
  constexpr size_t reach = 3;
  const auto ahead = llvm::ArrayRef(file.statements).take_front(statement.index).take_back(reach);
  return llvm::any_of(ahead, [](const Statement* each) {
    const OffloadDirective* directive = offloadDirectiveOf(*each);
    return directive && directive->form && directive->form->has("atomic") && !directive->isEnd;
  });
}

Edits makeAtomic(const ParsedFile& file, const Action& assignment, Dialect dialect) {
  const SourceStatement& source = file.source->statements[assignment.index];
  const bool isGuarded = assignment.parent && assignment.parent->index == assignment.index;
  if (!isPlainUpdate(assignment) || isGuarded || source.label || source.conditional)
    return {};
  const StatementEditor editor(file, assignment.index);
  return editor.insertBefore({editor.cased((sentinelOf(dialect) + " atomic update").str())});
}

} // namespace gpuls::fortran
