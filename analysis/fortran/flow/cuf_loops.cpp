#include "analysis/fortran/flow/cuf_loops.h"

#include "analysis/fortran/sema/jumps.h"

namespace gpuls::fortran {

llvm::SmallVector<const Action*, 3> mappedLoops(const Action& directive) {
  llvm::SmallVector<const Action*, 3> loops;
  int64_t remaining = std::max<int64_t>(directive.detail ? directive.detail->integer().value_or(1) : 1, 1);
  for (const Action* outer = &directive; remaining > 0;) {
    const auto* loop = llvm::find_if(outer->children, [](const Action* child) { return isDoLoop(child->kind); });
    if (loop == outer->children.end())
      break;
    outer = loops.emplace_back(*loop);
    remaining -= std::max<int64_t>(std::ssize(outer->controls), 1);
  }
  return loops;
}

bool leavesMappedLoop(const ParsedFile& file, const Action& branch) {
  static constexpr StatementKind branches[] = {StatementKind::Exit, StatementKind::Cycle, StatementKind::GoTo,
                                               StatementKind::ComputedGoTo, StatementKind::ArithmeticIf};
  if (!branch.cufLoop || !llvm::is_contained(branches, branch.kind))
    return false;
  const auto loops = mappedLoops(*branch.cufLoop);
  const auto encloses = [&](const Action* loop) {
    return loop->index < branch.index && branch.index < file.nesting.next[loop->index];
  };
  const auto innermost = llvm::find_if(llvm::reverse(loops), encloses);
  if (innermost == loops.rend() || branch.syntax->error)
    return false;
  if (branch.kind == StatementKind::Exit || branch.kind == StatementKind::Cycle) {
    const Action* target = constructOfJump(branch);
    return target && target->index <= (branch.kind == StatementKind::Exit ? *innermost : branch.cufLoop)->index;
  }
  const auto inside =
      llvm::ArrayRef(file.source->statements)
          .slice((*innermost)->index + 1, file.nesting.next[(*innermost)->index] - (*innermost)->index - 1);
  return llvm::any_of(branch.syntax->as<Executable>()->labels, [&](uint32_t label) {
    return llvm::none_of(inside, [&](const SourceStatement& statement) { return statement.label == label; });
  });
}

Space spaceOf(const Action& action) {
  const bool isMapped = action.cufLoop && isDoLoop(action.kind) && action.scope->space == Space::Host &&
                        llvm::is_contained(mappedLoops(*action.cufLoop), &action);
  return isMapped ? Space::Unknown : action.space();
}

} // namespace gpuls::fortran
