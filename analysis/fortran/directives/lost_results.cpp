#include "analysis/fortran/directives/lost_results.h"

#include "analysis/fortran/directives/conflicts.h"
#include "analysis/fortran/directives/device_copies.h"
#include "analysis/fortran/directives/exposure.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/uses.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::fortran {
namespace {

using Cause = LostResult::Cause;
using Kind = StatementKind;

/// The host's read is looked for this many statements past the region.
constexpr size_t mostStatementsAhead = 200;

bool isMapping(DataRole role) { return role >= DataRole::Present && role <= DataRole::Created; }

const RegionClause* mappingClause(const Region& region, const Symbol& variable) {
  const auto found = llvm::find_if(region.clauses, [&](const RegionClause& clause) {
    return clause.lists(variable) && isMapping(roleGivenBy(*clause.syntax, region.dialect()));
  });
  return found != region.clauses.end() ? &*found : nullptr;
}

class ResultFinder {
public:
  ResultFinder(const FileRegions& regions, const Region& compute, const Symbol& variable,
               llvm::ArrayRef<Access> accesses)
      : regions_(regions), file_(*regions.analysis().syntax), compute_(compute), variable_(variable),
        accesses_(accesses) {}

  std::optional<LostResult> find() const {
    const auto* write =
        llvm::find_if(accesses_, [&](const Access& each) { return each.stored && isOnRegionsCopy(each); });
    if (write == accesses_.end())
      return std::nullopt;
    const Region* holder = compute_.parent;
    while (holder && !mappingClause(*holder, variable_))
      holder = holder->parent;
    LostResult lost{.variable = &variable_, .write = *write};
    const Sharing mapping = mappingOf(regions_, compute_, variable_);
    const bool hasCopy = hasTwoCopies(variable_, regions_.analysis().settings.memory);
    StatementIndex end = compute_.body->scope->end;
    if (mapping.role == DataRole::FirstPrivate && mapping.cause == RoleCause::Implicit && isOnlyResult()) {
      lost.cause = Cause::FirstPrivate;
    } else if (hasCopy && holder && !holder->find("if") && usesMappedCopy(mapping)) {
      lost.cause = Cause::StillMapped;
      lost.clause = file_.locate(holder->index, mappingClause(*holder, variable_)->syntax->span);
      end = holder->end - 1;
    } else if (hasCopy && !holder && dropsValue() && isOnlyResult() && !isProbe(*write)) {
      lost.cause = Cause::NotCopiedBack;
      lost.clause = mapping.place;
    } else {
      return std::nullopt;
    }
    const NextUse next = nextUseBefore(end);
    lost.read = next.read;
    const bool goesToCaller =
        next.isUntouched && !holder && (variable_.isResult || variable_.has(Attribute::IntentOut));
    return (lost.read || goesToCaller) && !isExplainedOtherwise() ? std::optional(lost) : std::nullopt;
  }

private:
  struct NextUse {
    std::optional<Site> read;
    /// Control comes to the end, and nothing names the variable on the way.
    bool isUntouched = false;
  };

  const Region& regionOf(const Access& access) const {
    return *regions_.around(access.action->index, compute_.dialect());
  }

  bool isOnRegionsCopy(const Access& access) const {
    const Sharing sharing = sharingInLoop(regions_, regionOf(access), variable_);
    return sharing.cause == RoleCause::Implicit ||
           (sharing.role != DataRole::Private && sharing.role != DataRole::FirstPrivate);
  }

  /// The region has no use for what it stores. OpenACC's compilers copy back what is reduced or updated atomically.
  bool isOnlyResult() const {
    return llvm::all_of(accesses_, [&](const Access& access) {
      const bool mayBeCopied = access.kind == Access::Kind::Update || regionOf(access).has("atomic") ||
                               sharingOf(regions_, regionOf(access), variable_).role == DataRole::Reduced;
      return access.writes() && !(compute_.isOpenAcc() && mayBeCopied && !mappingClause(compute_, variable_));
    });
  }

  /// A constant that is stored under `map(to:)` is the usual way to ask whether host and device share memory.
  bool isProbe(const Access& write) const {
    return write.stored->constant.index() != 0 && guardsOf(*write.action, compute_).empty();
  }

  bool usesMappedCopy(const Sharing& mapping) const {
    return mapping.role == DataRole::Reduced ||
           (isMapping(mapping.role) && !(mapping.clause && mapping.clause->syntax->hasWord("always")));
  }

  bool dropsValue() const {
    const auto hasRole = [&](DataRole role) {
      return llvm::any_of(compute_.clauses, [&](const RegionClause& clause) {
        return clause.lists(variable_) && roleGivenBy(*clause.syntax, compute_.dialect()) == role;
      });
    };
    return (hasRole(DataRole::CopiedIn) || hasRole(DataRole::Created)) && !hasRole(DataRole::CopiedOut) &&
           !hasRole(DataRole::Copied);
  }

  /// Follows the statements after the region for as long as one way through them is sure to be taken.
  NextUse nextUseBefore(StatementIndex end) const {
    const llvm::ArrayRef<const Action*> after(compute_.actions.end(), llvm::ArrayRef(compute_.body->all).end());
    StatementIndex unread = compute_.end;
    bool hasLeftBranch = false;
    for (const Action* action : after.take_front(mostStatementsAhead)) {
      if (action->index >= end)
        return {};
      for (; unread < action->index; ++unread)
        if (mayMoveIt(unread))
          return {};
      const bool isOfConstructAround = action->parent && action->parent->index < compute_.index;
      if (isBroken(*action) || (isOfConstructAround && startsBranch(*action)))
        return {};
      hasLeftBranch |= isOfConstructAround && action->kind == Kind::End && !isDoLoop(action->parent->kind);
      // The test that leads to the statement may exclude the one that led to the region.
      const bool mayBeExcluded = hasLeftBranch && action->parent && !isOfConstructAround;
      const bool repeatsTest =
          isOfConstructAround && action->kind == Kind::End && action->parent->kind == Kind::DoWhile;
      const Accesses accesses = accessesIn(repeatsTest ? action->parent : action);
      if (const auto own = accesses.find(&variable_); own != accesses.end()) {
        const Access& first = own->second.front();
        const bool reads = first.kind == Access::Kind::Read || first.kind == Access::Kind::Update;
        return {reads && !mayBeExcluded && !action->offloaded && !action->cufLoop ? std::optional(first.site())
                                                                                  : std::nullopt};
      }
      if ((action->kind >= Kind::GoTo && action->kind <= Kind::Stop) || callsProcedure(*action) ||
          (action->kind == Kind::Do && !action->operands.empty() && action->operands[0]->symbol == &variable_))
        return {};
    }
    return {.isUntouched = after.size() <= mostStatementsAhead &&
                           llvm::none_of(llvm::seq(unread, std::max(unread, end)),
                                         [&](StatementIndex index) { return mayMoveIt(index); })};
  }

  /// It is a directive that names the variable, or it is missing.
  bool mayMoveIt(StatementIndex index) const {
    const Kind kind = file_.statements[index]->kind;
    bool names = false;
    if (kind == Kind::Offload)
      forEachWord(file_.source->statements[index].text,
                  [&](llvm::StringRef word) { names |= Name::of(word) == variable_.name; });
    return names || kind == Kind::MissingInclude;
  }

  /// A race over it is the fault to report, or text that we do not see may copy it.
  bool isExplainedOtherwise() const {
    const auto racesOverIt = [&](const Region* inner) {
      return (inner == &compute_ || compute_.encloses(inner->index)) &&
             (inner->doubtful || llvm::any_of(findConflicts(regions_, *inner), [&](const Conflict& conflict) {
                return conflict.variable == &variable_;
              }));
    };
    return llvm::any_of(regions_.of(*compute_.body), racesOverIt) ||
           HiddenText(regions_.analysis(), compute_.dialect(), *compute_.body->scope).has(variable_.name.str());
  }

  const FileRegions& regions_;
  const ParsedFile& file_;
  const Region& compute_;
  const Symbol& variable_;
  llvm::ArrayRef<Access> accesses_;
};

} // namespace

std::vector<LostResult> findLostResults(const FileRegions& regions, const Region& compute) {
  std::vector<LostResult> results;
  if (!compute.form().computes() || !compute.body || compute.inDoubt() || compute.find("if") || compute.find("self"))
    return results;
  for (const auto& [variable, accesses] : accessesIn(compute.actions)) {
    const bool isFollowed = variable->kind == SymbolKind::Variable && isPlainScalar(*variable) &&
                            isHostOnly(variable->memory) && !variable->doubtful && !variable->offloaded &&
                            !variable->attributes.hasAny(
                                {Attribute::Target, Attribute::Volatile, Attribute::Equivalence, Attribute::Common});
    if (const auto lost = isFollowed ? ResultFinder(regions, compute, *variable, accesses).find() : std::nullopt)
      results.push_back(*lost);
  }
  return results;
}

} // namespace gpuls::fortran
