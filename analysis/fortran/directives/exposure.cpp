#include "analysis/fortran/directives/exposure.h"

namespace gpuls::fortran {
namespace {

bool isOne(const Region* region, llvm::StringRef clause) { return region && region->hasOne(clause); }

bool isSwitchedOff(const Region* region) {
  const RegionClause* condition = region ? region->find("if") : nullptr;
  return condition && condition->values.size() == 1 && condition->values.front()->constant == Constant(false);
}

bool isWithinGang(const Region& loop) { return loop.levels.worker || loop.levels.vector; }

const Region* parallelLoopAround(const Region& loop) {
  const Region* outer = loop.parent;
  while (outer && outer->mode == LoopMode::Sequential)
    outer = outer->parent;
  return outer;
}

bool runsOpenAccLoop(const Region& loop) {
  const Region* compute = loop.computeRegion();
  if (!loop.levels.any())
    for (const Region* outer = loop.parent; outer; outer = outer->parent)
      if (outer->levels.vector)
        return false; // No level is left for it.
  if (!compute)
    return loop.levels.any();
  return !isSwitchedOff(compute) &&
         (!isOne(compute, "num_gangs") || (isWithinGang(loop) && !isOne(compute, "vector_length")));
}

bool runsOpenMpLoop(const Region& loop) {
  const Region* team = loop.innermost({"parallel", "teams"});
  const RegionClause* ordered = loop.find("ordered");
  if (isSwitchedOff(team) || isOne(team, "num_threads") || (ordered && ordered->syntax->hasParentheses) ||
      (!loop.levels.worker && isOne(team, "num_teams")))
    return false;
  if (loop.has("loop")) {
    // Within a loop that the threads share out, it stays with one thread.
    const Region* outer = team == &loop ? nullptr : parallelLoopAround(loop);
    return team && !(outer && (outer->has("parallel") || outer->has("do") || outer->has("loop")));
  }
  // Compilers keep the order of a loop that is only `simd`, as far as they can see it.
  return (loop.levels.gang || loop.levels.worker) &&
         (team || (!loop.computeRegion() && loop.scope->enclosingUnit().kind != ScopeKind::Program));
}

Exposure openAccExposure(const Region& loop, const Symbol& variable, const Sharing& sharing) {
  const bool isScalar = isPlainScalar(variable);
  if (sharing.role == DataRole::Unknown)
    return sharing.cause == RoleCause::None ? Exposure::Elements : Exposure::None;
  if (sharing.cause == RoleCause::LoopIndex || (sharing.cause == RoleCause::Local && sharing.region == &loop))
    return Exposure::None;
  if (!isOwnCopy(sharing.role))
    return isScalar && sharing.cause == RoleCause::Implicit ? Exposure::Scalar : Exposure::Shared;
  if (sharing.cause == RoleCause::Implicit)
    return Exposure::Scalar;
  if (sharing.region == &loop)
    return Exposure::OwnClause;
  // A gang, or an iteration of a loop further out, has one copy.
  const bool isNested = parallelLoopAround(loop) != nullptr;
  if (isScalar)
    return isNested || (isWithinGang(loop) && sharing.role != DataRole::Reduced) ? Exposure::Scalar : Exposure::None;
  return isWithinGang(loop) && sharing.role != DataRole::Reduced ? Exposure::Shared : Exposure::None;
}

} // namespace

bool runsSideBySide(const Region& region) {
  if (!region.isOpenAcc() && region.form().leaves.back() == "parallel")
    return !isSwitchedOff(&region) && !isOne(&region, "num_threads");
  return region.mode == LoopMode::Parallel && (region.isOpenAcc() ? runsOpenAccLoop(region) : runsOpenMpLoop(region));
}

bool isOnlySimd(const Region& region) {
  return !region.isOpenAcc() && region.levels.vector && !region.levels.gang && !region.levels.worker &&
         !isSwitchedOff(&region) && !region.hasOne("safelen");
}

Sharing sharingInLoop(const FileRegions& regions, const Region& region, const Symbol& variable) {
  return region.isOpenAcc() ? sharingOf(regions, region, variable) : sharingAmongThreads(regions, region, variable);
}

Exposure exposureOf(const Region& region, const Symbol& variable, const Sharing& sharing) {
  if (variable.doubtful || !variable.type.known() ||
      variable.attributes.hasAny({Attribute::CrayPointee, Attribute::Equivalence, Attribute::Volatile}))
    return Exposure::None;
  if (region.isOpenAcc())
    return openAccExposure(region, variable, sharing);
  // The lanes share even what is private to their thread.
  if (isOnlySimd(region) && isPlainScalar(variable) && !(sharing.region == &region && isOwnCopy(sharing.role)))
    return Exposure::Scalar;
  if (sharing.role == DataRole::Shared)
    return Exposure::Shared;
  if (sharing.region == &region && (sharing.cause == RoleCause::Clause || sharing.cause == RoleCause::DefaultClause) &&
      sharing.role != DataRole::ThreadPrivate)
    return Exposure::OwnClause;
  return sharing.cause == RoleCause::None ? Exposure::Elements : Exposure::None;
}

bool isSheltered(const FileRegions& regions, const Region& region, const Action& action) {
  for (const Region* inner = regions.around(action.index, region.dialect()); inner && inner != &region;
       inner = inner->parent)
    if (region.loops.empty() || inner->form().computes() ||
        inner->form().hasAny({"atomic", "critical", "ordered", "single", "master", "masked", "task", "taskloop"}))
      return true;
  const Region* other = regions.around(action.index, region.isOpenAcc() ? Dialect::OpenMp : Dialect::OpenAcc);
  const Region* compute = other && !region.isOpenAcc() ? other->computeRegion() : nullptr;
  const StatementIndex first = region.loops.empty() ? region.index : region.loops.front()->index;
  if (action.cufLoop || (compute && compute->index > first))
    return true;
  // Compilers work out for themselves what is local to DO CONCURRENT.
  for (const Action* outer = action.parent; outer && region.encloses(outer->index); outer = outer->parent)
    if (outer->kind == StatementKind::DoConcurrent || outer->kind == StatementKind::Forall)
      return true;
  return false;
}

} // namespace gpuls::fortran
