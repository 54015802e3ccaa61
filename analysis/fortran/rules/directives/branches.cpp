#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/sema/jumps.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule branchOutOfRegion{"branch-out-of-region", Severity::Error};

bool isStructured(const Region& region) {
  const bool isSerialLoop = isOnlyLoopOfOpenAcc(region) && !(region.mode == LoopMode::Parallel && region.levels.any());
  return !region.doubtful && !isSerialLoop && !region.form().hasAny({"unroll", "assume"}) &&
         region.form().association != Association::Statement;
}

/// The innermost region that the jump leaves. CYCLE may go on with the innermost loop that a directive claims.
const Region* findLeftRegion(const Region* inner, const Action& jump, StatementIndex target) {
  for (const Region* region = inner; region; region = region->parent) {
    const bool leavesLoop = !region->loops.empty() && jump.kind == Kind::Exit && target <= region->loops.back()->index;
    const bool isSequential = region->isOpenAcc() && !region->loops.empty() && region->mode != LoopMode::Parallel;
    if (isStructured(*region) && (!region->encloses(target) || (leavesLoop && !isSequential)))
      return region;
  }
  return nullptr;
}

} // namespace

void checkBranches(RuleContext& context, const FileRegions& regions, const Body& body) {
  if (regions.of(body).empty())
    return;
  const auto labelled = labelledActions(context.file, body);
  for (const Action* jump : body.all) {
    llvm::SmallVector<StatementIndex, 3> targets;
    if (jump->kind == Kind::Return)
      targets.push_back(body.scope->end);
    else if (const Action* construct =
                 jump->kind == Kind::Exit || jump->kind == Kind::Cycle ? constructOfJump(*jump) : nullptr)
      targets.push_back(construct->index);
    for (const uint32_t label : labelsNamedBy(context.file, *jump))
      if (const Action* target = labelled.lookup(label))
        targets.push_back(target->index);
    for (const Dialect dialect : {Dialect::OpenAcc, Dialect::OpenMp}) {
      for (const StatementIndex target : targets) {
        const Region* left = findLeftRegion(regions.around(jump->index, dialect), *jump, target);
        const Region* entered = left ? nullptr : findLeftRegion(regions.around(target, dialect), *jump, jump->index);
        const Region* crossed = left ? left : entered;
        if (!crossed || crossed->inDoubt() || hasGaps(context, *body.scope, dialect))
          continue;
        // nvfortran compiles a jump out of a data region or a loop.
        const bool isCompiled = left && left->isOpenAcc() && (!left->form().computes() || left->encloses(target)) &&
                                context.analysis.settings.compiler == FortranCompiler::Nvidia;
        context
            .report({branchOutOfRegion.code, isCompiled ? Severity::Warning : Severity::Error}, *jump,
                    jump->syntax->keyword,
                    context.inQuotes({jump->index, jump->syntax->keyword}) +
                        (left ? " cannot leave " : " cannot enter ") + titleOf(crossed->form()))
            .note(context.file.locate(crossed->index), "the region starts here");
        break;
      }
    }
  }
}

} // namespace gpuls::fortran
