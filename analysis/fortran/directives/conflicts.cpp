#include "analysis/fortran/directives/conflicts.h"

#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/dependence.h"
#include "analysis/fortran/directives/exposure.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/directives/variable_conflict.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

/// The work grows with the square of this.
constexpr size_t maxStatements = 3000;

/// The statements that are run side by side; a loop's own bounds are worked out before that.
llvm::ArrayRef<const Action*> concurrentActions(const Region& region) {
  return region.actions.drop_while([&](const Action* action) { return llvm::is_contained(region.loops, action); });
}

bool isBeyondDoubt(const FileRegions& regions, const Region& region, const HiddenText& hidden) {
  const auto isOpaque = [](const Action* action) {
    const Value* callee =
        action->kind == StatementKind::Call && !action->operands.empty() ? action->operands[0] : nullptr;
    return isBroken(*action) ||
           (callee && isOneOf(callee->name, {"omp_set_lock", "omp_set_nest_lock", "omp_unset_lock"}));
  };
  const std::function<bool(const Region*)> holdsDoubt = [&](const Region* inner) {
    return inner->doubtful || inner->form().name.ends_with("metadirective") ||
           llvm::any_of(inner->children, holdsDoubt);
  };
  const auto statements =
      llvm::ArrayRef(regions.analysis().syntax->statements).slice(region.index, region.end - region.index);
  return !region.inDoubt() && !holdsDoubt(&region) && llvm::none_of(region.actions, isOpaque) &&
         llvm::none_of(statements, [](const Statement* each) { return each->kind == StatementKind::MissingInclude; }) &&
         llvm::none_of(regions.strays(),
                       [&](const StrayDirective& stray) { return stray.scope->isWithin(*region.body->scope); }) &&
         !hidden.hasAny(
             {"atomic", "critical", "ordered", "single", "master", "masked", "omp_set_lock", "omp_set_nest_lock"});
}

/// Where a search has ended with EXIT, the index may be anything.
bool isAfterItsLoop(const Access& index) { return !loopOver(*index.designator->root().symbol, *index.action); }

bool needsReductionClause(const Conflict& conflict) {
  return isPlainScalar(*conflict.variable) &&
         (conflict.kind == Conflict::Kind::Accumulation || conflict.kind == Conflict::Kind::OtherOperator);
}

class ConflictFinder {
public:
  /// `team` is the region whose threads run this one. It is null for an orphaned loop.
  ConflictFinder(const FileRegions& regions, const Region& region, const Region* team)
      : regions_(regions), region_(region), team_(team),
        hidden_(regions.analysis(), region.dialect(), team ? team->index : region.body->scope->begin,
                team ? team->end : region.body->scope->end) {}

  std::vector<Conflict> find() {
    if (!isBeyondDoubt(regions_, region_, hidden_))
      return {};
    accesses_ = accessesIn(concurrentActions(region_));
    const Variation amongThreads = threadVariation();
    if (region_.loops.empty())
      judgeAll(nullptr, amongThreads);
    for (const Action* loop : region_.loops) {
      if (loop->kind != StatementKind::Do || loop->operands.size() < 3 || !loop->operands[0]->symbol ||
          tripCountOf(*loop).value_or(2) < 2)
        continue;
      Variation variation = amongThreads;
      variation.addSource(*loop->operands[0]->symbol);
      addCarriedValues(variation);
      variation.follow(region_.actions, region_);
      judgeAll(loop, variation);
    }
    return std::move(conflicts_);
  }

private:
  /// What an iteration reads before it writes it may come from an earlier one.
  void addCarriedValues(Variation& variation) const {
    for (const auto& [variable, own] : accesses_) {
      if (isLoopIndex(*variable)) {
        if (llvm::any_of(own, isAfterItsLoop))
          variation.addUnknown(*variable);
      } else if (own.front().kind != Access::Kind::Write) {
        for (const Access& write : llvm::make_filter_range(own, std::mem_fn(&Access::writes)))
          variation.addUnknown(*write.designator);
      }
    }
  }

  /// What differs between threads before the loop starts.
  Variation threadVariation() const {
    Variation variation;
    // As in `#define omp_get_thread_num() 0`, for builds without threads.
    const auto storesMacro = [&](const Access& access) {
      return access.stored && access.stored->integer() &&
             !regions_.analysis().syntax->source->statements[access.action->index].isVerbatim(access.stored->span);
    };
    const llvm::ArrayRef<const Action*> around = team_ ? team_->actions : llvm::ArrayRef(region_.body->all);
    for (const auto& [variable, own] : team_ == &region_ ? accesses_ : accessesIn(around))
      if (hidden_.has(variable->name.str()) || llvm::any_of(own, storesMacro) ||
          (!region_.isOpenAcc() && mayBeThreadsOwn(*variable)))
        variation.addSource(*variable);
    if (region_.isOpenAcc() || (team_ == &region_ && !region_.loops.empty()))
      return variation;
    const auto isOutsideLoops = [&](const Action* action) {
      const Region* inner = regions_.around(action->index, region_.dialect());
      const Region* loop = inner ? inner->innermost({"do", "distribute", "loop"}) : nullptr;
      return !loop || (team_ && loop->index <= team_->index) || region_.loops.empty();
    };
    const Region whole{.syntax = region_.syntax,
                       .index = region_.body->scope->begin,
                       .end = region_.body->scope->end,
                       .body = region_.body};
    variation.follow(llvm::to_vector(llvm::make_filter_range(around, isOutsideLoops)), team_ ? *team_ : whole);
    return variation;
  }

  bool mayBeThreadsOwn(const Symbol& variable) const {
    if (!variable.type.is(TypeCategory::Integer) && !variable.type.is(TypeCategory::Logical) && !variable.type.derived)
      return false;
    return (!team_ && variable.isDummy) || mayBeThreadPrivate(variable);
  }

  bool mayBeThreadPrivate(const Symbol& variable) const {
    if (!isStatic(variable) || variable.isBuiltin() || region_.computeRegion())
      return false;
    const DeclaredByDirective declared = directiveOn(variable, Dialect::OpenMp, *region_.scope, regions_.analysis());
    return declared.isThreadPrivate() || (declared.uncertain && variable.owner->isModule());
  }

  /// Without those to a copy that a region further in has made.
  std::vector<Access> accessesToOwn(const Symbol& variable, llvm::ArrayRef<Access> all) const {
    std::vector<Access> own;
    llvm::copy_if(all, std::back_inserter(own), [&](const Access& access) {
      const Region* inner = regions_.around(access.action->index, region_.dialect());
      if (inner == &region_)
        return true;
      const Sharing sharing = sharingInLoop(regions_, *inner, variable);
      return !sharing.region || !region_.encloses(sharing.region->index) ||
             (sharing.role != DataRole::Private && sharing.role != DataRole::FirstPrivate);
    });
    return own;
  }

  void judgeAll(const Action* loop, const Variation& variation) {
    const bool hasJumps = llvm::any_of(region_.actions, [](const Action* action) {
      return action->kind == StatementKind::GoTo || action->kind == StatementKind::ComputedGoTo ||
             action->kind == StatementKind::ArithmeticIf;
    });
    const ConflictSetting setting{regions_, region_, loop, variation, accesses_, hasJumps};
    for (const auto& [variable, all] : accesses_) {
      const auto makesPrivate = [&](const RegionClause& clause) {
        return clause.is("default") ? clause.syntax->hasWord("private")
                                    : clause.is("private") && clause.lists(*variable);
      };
      if ((llvm::none_of(all, std::mem_fn(&Access::writes)) && llvm::none_of(region_.clauses, makesPrivate)) ||
          hidden_.has(variable->name.str()) || isLoopIndex(*variable) ||
          llvm::any_of(conflicts_, [&](const Conflict& known) { return known.variable == variable; }))
        continue;
      const Sharing sharing = sharingInLoop(regions_, region_, *variable);
      if (exposureOf(region_, *variable, sharing) == Exposure::None)
        continue;
      const std::vector<Access> own = accessesToOwn(*variable, all);
      const auto found = own.empty() ? std::nullopt : findConflictOver(*variable, sharing, own, setting);
      if (found && (region_.isOpenAcc() || !mayBeThreadPrivate(*variable)))
        conflicts_.push_back(*found);
    }
  }

  bool isLoopIndex(const Symbol& variable) const {
    return llvm::any_of(region_.actions, [&](const Action* action) {
      return (action->kind == StatementKind::Do && !action->operands.empty() &&
              action->operands[0]->symbol == &variable) ||
             llvm::any_of(action->controls, [&](const Value* control) { return control->symbol == &variable; });
    });
  }

  const FileRegions& regions_;
  const Region& region_;
  const Region* team_;
  HiddenText hidden_;
  Accesses accesses_;
  std::vector<Conflict> conflicts_;
};

} // namespace

std::vector<Conflict> findConflicts(const FileRegions& regions, const Region& region) {
  if (!region.body || !(runsSideBySide(region) || isOnlySimd(region)))
    return {};
  const Region* team = region.isOpenAcc() ? region.computeRegion() : region.innermost({"parallel", "teams"});
  if ((team ? team->actions.size() : region.body->all.size()) > maxStatements)
    return {};
  std::vector<Conflict> conflicts = ConflictFinder(regions, region, team).find();
  // In a `simd` loop, programs rely on the compiler to find temporaries and induction variables.
  if (isOnlySimd(region))
    std::erase_if(conflicts, [](const Conflict& conflict) { return !needsReductionClause(conflict); });
  return conflicts;
}

} // namespace gpuls::fortran
