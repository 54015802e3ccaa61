#include "analysis/fortran/slice/offloaded_loops.h"

#include "analysis/fortran/directives/sharing.h"

namespace gpuls::fortran {
namespace {

bool isSpread(const Region& region) { return region.mode != LoopMode::Sequential && !region.loops.empty(); }

bool liesInSpreadLoop(const Region& region) {
  return !region.form().computes() && region.parent && (isSpread(*region.parent) || liesInSpreadLoop(*region.parent));
}

/// On the region, or on one around it as far as the compute region.
std::optional<int64_t> constantOf(const Region& region, llvm::StringRef name) {
  if (const RegionClause* clause = region.find(name))
    return clause->values.size() == 1 ? clause->values.front()->integer() : std::nullopt;
  return region.form().computes() || !region.parent ? std::nullopt : constantOf(*region.parent, name);
}

/// The program asserts that the iterations are independent, and does not confine them to one thread after all.
bool runsInNoOrder(const Region& region) {
  const auto isOne = [&](llvm::StringRef clause) { return constantOf(region, clause) == 1; };
  return region.mode == LoopMode::Parallel && !region.find("ordered") && !region.find("safelen") &&
         llvm::none_of(std::array{"num_gangs", "vector_length", "num_teams", "num_threads", "thread_limit"}, isOne);
}

bool namesInnermostLevel(const Region& region) {
  return region.levels.vector || (!region.isOpenAcc() && region.levels.worker);
}

class LoopReader {
public:
  LoopReader(const FileRegions& regions, const Region& outermost)
      : regions_(regions), outermost_(outermost), found_{outermost.index, {outermost.loops.front()}} {}

  OffloadedLoop read() {
    const Region* innermost = readNest();
    found_.loop.uses = slicing::classifyScalars(*regions_.analysis().syntax, *found_.loop.outermost);
    takeClausesAround();
    takeClausesWithin(outermost_);
    if (namesInnermostLevel(*innermost) || !holdsFreeLoop(*innermost))
      found_.alongThreads = innermost->loops.back();
    for (const llvm::StringRef clause : {"vector_length", "vector", "thread_limit", "num_threads"})
      if (!found_.threads)
        found_.threads = constantOf(*innermost, clause);
    return std::move(found_);
  }

private:
  /// Follows the first parallel loop within each, and gives the last.
  const Region* readNest() {
    slicing::ParallelLoop& loop = found_.loop;
    bool isUnordered = !hasExclusion({&regions_.analysis(), outermost_.index, outermost_.end});
    for (const Region* region = &outermost_;;) {
      isUnordered &= runsInNoOrder(*region);
      llvm::append_range(loop.spread, region->loops);
      if (isUnordered)
        llvm::append_range(loop.unordered, region->loops);
      const auto inner = llvm::find_if(region->children, [](const Region* child) { return isSpread(*child); });
      if (inner == region->children.end() || region->levels.vector)
        return region;
      region = *inner;
    }
  }

  /// Whether it holds a loop or an array statement that no directive speaks of, which nvfortran may spread by itself.
  bool holdsFreeLoop(const Region& region) const {
    return llvm::any_of(region.actions, [&](const Action* action) {
      if (action->kind == StatementKind::Assignment)
        return !action->operands.empty() && action->operands.front()->rank != 0;
      const Region* around = isDoLoop(action->kind) ? regions_.around(action->index, region.dialect()) : nullptr;
      return around && !llvm::is_contained(around->loops, action);
    });
  }

  void forEachListed(const Region& region,
                     llvm::function_ref<void(const RegionClause&, DataRole, const Symbol&)> visit) {
    for (const RegionClause& clause : region.clauses) {
      const DataRole role = roleGivenBy(*clause.syntax, region.dialect());
      if (!isOwnCopy(role))
        continue;
      for (const Value* item : clause.values)
        if (item->isVariable())
          visit(clause, role, *item->root().symbol);
      for (const Symbol* member : clause.commonMembers)
        visit(clause, role, *member);
    }
  }

  /// What is private there may have got its value ahead of the loop.
  void takeClausesAround() {
    for (const Region* region = &outermost_; !region->form().computes();) {
      region = region->parent;
      forEachListed(*region, [&](const RegionClause& clause, DataRole role, const Symbol& variable) {
        if (role == DataRole::Reduced || variable.rank > 0)
          take(clause, role == DataRole::Reduced ? role : DataRole::FirstPrivate, variable);
      });
    }
  }

  void takeClausesWithin(const Region& region) {
    forEachListed(region, [&](const RegionClause& clause, DataRole role, const Symbol& variable) {
      // What an inner loop reduces or keeps for itself may be set or read around that loop too.
      if (&region == &outermost_)
        take(clause, role, variable);
      else if (variable.rank > 0 && !found_.loop.uses.lookup(&variable).isPrivate)
        take(clause, DataRole::FirstPrivate, variable);
    });
    for (const Region* child : region.children)
      takeClausesWithin(*child);
  }

  void take(const RegionClause& clause, DataRole role, const Symbol& variable) {
    slicing::ScalarUse& use = found_.loop.uses[&variable];
    if (role == DataRole::Reduced && variable.rank == 0 && !clause.syntax->words.empty())
      use.reduction = slicing::reductionNamed(clause.syntax->words.back().name.str());
    if (variable.rank > 0 || (role != DataRole::FirstPrivate && use.reduction.empty()))
      use.isPrivate = true;
    use.keepsValue |= role != DataRole::Private;
  }

  const FileRegions& regions_;
  const Region& outermost_;
  OffloadedLoop found_;
};

} // namespace

std::vector<KernelSite> findOffloadedLoops(const FileAnalysis& analysis) {
  const FileRegions regions(analysis);
  std::vector<KernelSite> sites;
  StatementIndex takenUpTo = 0;
  for (const Region* region : regions.all()) {
    if (!isSpread(*region) || !region->computeRegion() || region->inDoubt() || liesInSpreadLoop(*region))
      continue;
    const Action* loop = region->loops.front();
    if (loop->cufLoop || loop->index < takenUpTo)
      continue;
    takenUpTo = analysis.syntax->nesting.next[loop->index];
    sites.push_back(
        {&analysis, region->body, loop, std::make_shared<OffloadedLoop>(LoopReader(regions, *region).read())});
  }
  return sites;
}

bool hasExclusion(const StatementRange& range) {
  const llvm::ArrayRef<const Statement*> statements = range.analysis->syntax->statements;
  return llvm::any_of(statements.slice(range.begin, range.end - range.begin), [](const Statement* statement) {
    const OffloadDirective* directive = offloadDirectiveOf(*statement);
    return directive && directive->form && directive->form->hasAny({"atomic", "critical", "ordered", "scan"});
  });
}

} // namespace gpuls::fortran
