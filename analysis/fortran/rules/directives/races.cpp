#include "analysis/base/wording.h"
#include "analysis/fortran/directives/atomic_updates.h"
#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/conflicts.h"
#include "analysis/fortran/directives/loop_sequences.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/directives/families.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/gpu/run_time_rules.h"

namespace gpuls::fortran {
namespace {

using Kind = Conflict::Kind;

constexpr Rule missingPrivate{"missing-private", Severity::Warning};
constexpr Rule missingReduction{"missing-reduction", Severity::Warning};

struct Found {
  const Region* region;
  Conflict conflict;
};

/// Adds the variable to a clause, and takes it out of one on the same directive that would contradict that.
Edits listVariable(const RuleContext& context, const Region& region, const Conflict& conflict, NewClause clause) {
  const Symbol& variable = *conflict.variable;
  const Value& designator = *conflict.access.designator;
  const bool isReduction = clause.name == "reduction";
  const bool isPartOfObject = pathOf(designator).size() > 1;
  const bool isPointerTarget = variable.has(Attribute::Pointer) && conflict.access.stored;
  if (variable.kind != SymbolKind::Variable || variable.shape == Shape::AssumedSize || isPointerTarget ||
      (isPartOfObject && (isReduction || variable.isDummy || variable.owner->isModule())) ||
      !region.form().allows(Name::of(clause.name)))
    return {};
  clause.items = {context.editor(conflict.access.action->index).written(designator.root().span)};
  return moveToClause(context.file, region, variable, clause, [&](const RegionClause& other) {
    const DataRole role = roleGivenBy(*other.syntax, region.dialect());
    return role != DataRole::Unknown && !(isReduction && role >= DataRole::Present);
  });
}

/// `distribute` takes no reduction, but its teams do.
const Region* reducingRegionOf(const Region& loop) {
  const Region* teams = loop.form().allows(Name::of("reduction")) ? nullptr : loop.innermost({"teams"});
  return teams ? teams : &loop;
}

class RaceReport {
public:
  /// The same conflict in nested regions, innermost first.
  RaceReport(RuleContext& context, const FileRegions& regions, llvm::ArrayRef<Found> nest)
      : context_(context), regions_(regions), nest_(nest), region_(*nest.front().region),
        conflict_(nest.front().conflict), name_(inQuotes(*conflict_.variable)),
        place_(context.inQuotes(conflict_.access.site())), actors_(conflict_.loop ? "iterations" : "threads") {}

  void report() {
    switch (conflict_.kind) {
    case Kind::Temporary: return reportTemporary();
    case Kind::Accumulation: return reportAccumulation();
    case Kind::OtherOperator: return reportOperator();
    case Kind::Carried: return reportCarried();
    case Kind::Overwritten: return reportOverwritten();
    case Kind::Dependence: return reportDependence();
    case Kind::Unset: return reportUnset();
    }
  }

private:
  Location locate(const Access& access) const {
    return context_.file.locate(access.action->index, access.designator->span);
  }
  std::string index() const { return inQuotes(*conflict_.loop->operands.front()->symbol); }
  /// "the iterations over 'i'"
  std::string subject() const { return "the " + actors_ + (conflict_.loop ? " over " + index() : ""); }

  Diagnostic& start(const Rule& rule, const Access& access, const llvm::Twine& message) {
    Diagnostic& finding = context_.report(rule, access.site(), message);
    finding.note(context_.file.locate(region_.index, region_.syntax->name),
                 conflict_.loop ? "the loop is declared parallel here" : "the parallel region starts here");
    if (conflict_.kind != Kind::Dependence)
      noteSharing(finding);
    return finding;
  }

  /// Says why a variable that looks private is not.
  void noteSharing(Diagnostic& finding) const {
    const Sharing& sharing = conflict_.sharing;
    const Region* target = region_.isOpenAcc() ? nullptr : region_.computeRegion();
    if (sharing.cause == RoleCause::Clause && isOwnCopy(sharing.role) && sharing.region != &region_)
      finding.note(sharing.place, "this gives no copy of " + name_ + " to each iteration of the loops within");
    else if (sharing.cause == RoleCause::Clause)
      finding.note(sharing.place, name_ + " is listed here");
    else if (sharing.cause == RoleCause::DefaultClause && sharing.role == DataRole::Private)
      finding.note(sharing.place, "this makes it private");
    else if (target && sharing.cause == RoleCause::Implicit && isPlainScalar(*conflict_.variable))
      finding.note(context_.file.locate(target->index, target->syntax->name),
                   "'target' makes one copy of a scalar, which its teams and threads share");
  }

  void reportTemporary() {
    // What the threads allocate or read outside the loop must be private to their whole region.
    const Region* team = region_.isOpenAcc() ? nullptr : region_.innermost({"parallel"});
    const bool isUsedOutside =
        team && llvm::any_of(accessesIn(team->actions).lookup(conflict_.variable),
                             [&](const Access& use) { return !region_.encloses(use.action->index); });
    const bool keepsLast = conflict_.needsLastValue && !isUsedOutside && region_.form().allows(Name::of("lastprivate"));
    const llvm::StringRef prefix = conflict_.needsFirstValue ? "first" : keepsLast ? "last" : "";
    const Value* whole = conflict_.access.designator;
    while (whole->kind == ValueKind::Part)
      whole = whole->operands.front();
    start(missingPrivate, conflict_.access,
          subject() + " share " + context_.inQuotes(*conflict_.access.action, *whole) + ", but each uses it as its own")
        .note(locate(conflict_.other), "another may have overwritten it by here")
        .fix(Safety::Unsafe, "Make " + name_ + " " + prefix.str() + (prefix.empty() ? "private" : "-private"),
             listVariable(context_, isUsedOutside ? *team : region_, conflict_, {prefix.str() + "private"}));
  }

  void reportAccumulation() {
    const bool isInferred = region_.isOpenAcc() && context_.analysis.settings.compiler == FortranCompiler::Nvidia &&
                            conflict_.access.designator->kind == ValueKind::Object && conflict_.variable->rank == 0 &&
                            !(conflict_.sharing.region == &region_ && conflict_.sharing.role == DataRole::Private);
    const std::string operation = conflict_.access.operation.str();
    Diagnostic& finding = start(missingReduction, conflict_.access,
                                subject() + " all accumulate into " + place_ + ", but no clause of their " +
                                    (conflict_.loop ? "loop" : "region") + " reduces it");
    if (isInferred) {
      finding.severity = Severity::Note;
      finding.message += "; nvfortran infers the reduction, but other compilers do not";
    }
    const Symbol& variable = *conflict_.variable;
    // A clause would reduce the whole array: other loops may own parts of it, and each thread needs a copy.
    const bool isNested = region_.parent && region_.parent->innermost({"loop", "do", "distribute"});
    if (variable.rank == 0 || !(isNested || (region_.computeRegion() && !byteSize(variable))))
      finding.fix(Safety::Unsafe, "Add 'reduction(" + operation + ":" + variable.spelling.str() + ")'",
                  addReductions(operation));
    if (conflict_.access.designator->kind != ValueKind::Object)
      finding.fix(Safety::Unsafe, "Update " + name_ + " atomically", makeUpdatesAtomic());
  }

  Edits addReductions(const std::string& operation) const {
    const auto add = [&](const Found& each) {
      return listVariable(context_, *reducingRegionOf(*each.region), each.conflict, {"reduction", operation});
    };
    Edits edits = add(nest_.front());
    for (const Found& outer : nest_.drop_front())
      if (outer.conflict.kind == Kind::Accumulation && outer.region != reducingRegionOf(region_))
        edits = together({add(outer), edits});
    // Only a reduction on the `target` directive itself maps its variable.
    const Found& outermost = nest_.back();
    const Region* target = region_.isOpenAcc() ? nullptr : region_.computeRegion();
    if (!target || target == reducingRegionOf(*outermost.region) || outermost.conflict.sharing.role != DataRole::Shared)
      return edits;
    const Sharing mapping = mappingOf(regions_, *target, *conflict_.variable);
    if (mapping.role != DataRole::FirstPrivate || mapping.cause != RoleCause::Implicit)
      return edits;
    const std::string name = context_.editor(*conflict_.access.action).written(conflict_.access.designator->span);
    return together({addClauses(context_.file, *target, clauseToCopyBack(*target, name)), edits});
  }

  /// All of them, since one that is left would race with the others.
  Edits makeUpdatesAtomic() const {
    Edits all;
    for (const Access& update : accessesIn(region_.actions).lookup(conflict_.variable)) {
      if (!update.writes() || pathOf(*update.designator) != pathOf(*conflict_.access.designator))
        continue;
      const Edits own = mayBeAtomic(context_.file, *update.action)
                            ? Edits()
                            : makeAtomic(context_.file, *update.action, region_.dialect());
      if (own.empty())
        return {};
      llvm::append_range(all, own);
    }
    return all;
  }

  void reportOperator() {
    const OffloadClause& clause = *conflict_.sharing.clause->syntax;
    const Ident& written = clause.words.back();
    const std::string operation = context_.editor(region_.index).cased(conflict_.access.operation);
    start(missingReduction, conflict_.access,
          name_ + " is accumulated with " + inQuotes(operation) + ", but its clause reduces it with " +
              inQuotes(written.name.str()))
        .fix(Safety::Unsafe, "Reduce with " + inQuotes(operation),
             clause.items.size() == 1 ? replaceInDirective(context_.file, region_.index, written.span, operation)
                                      : Edits());
  }

  void reportCarried() {
    start(gpu::dataRace, conflict_.access,
          "each of " + subject() + " needs the " + place_ + " that another has left, but they run in no order")
        .note(conflict_.other.designator == conflict_.access.designator ? Location() : locate(conflict_.other),
              "it is read here");
  }

  void reportOverwritten() {
    const bool mayWantLast =
        conflict_.variable->rank == 0 && conflict_.access.kind == Access::Kind::Write && conflict_.loop;
    start(gpu::dataRace, conflict_.access, subject() + " all write " + place_ + ", in no order")
        .fix(Safety::Unsafe, "Keep the value of the last iteration",
             mayWantLast ? listVariable(context_, region_, conflict_, {"lastprivate"}) : Edits());
  }

  void reportDependence() {
    const int64_t distance = conflict_.distance;
    const std::string writer = distance == 0    ? "another iteration"
                               : distance == 1  ? "the iteration before"
                               : distance == -1 ? "the next iteration"
                                                : "the iteration " + std::to_string(std::abs(distance)) +
                                                      (distance > 0 ? " before" : " after");
    start(gpu::dataRace, conflict_.other,
          context_.inQuotes(conflict_.other.site()) + " is what " + writer + " writes as " + place_ + ", but " +
              subject() + " run in no order")
        .note(locate(conflict_.access), "it is written here");
  }

  void reportUnset() {
    start(gpu::uninitializedRead, conflict_.access,
          name_ + " is private to the " + (conflict_.loop ? "loop" : "region") + ", so it has no value here")
        .fix(Safety::Unsafe, "Make " + name_ + " first-private",
             conflict_.access.writes() ? Edits() : listVariable(context_, region_, conflict_, {"firstprivate"}));
  }

  RuleContext& context_;
  const FileRegions& regions_;
  llvm::ArrayRef<Found> nest_;
  const Region& region_;
  const Conflict& conflict_;
  std::string name_;
  std::string place_;
  std::string actors_;
};

void reportEarlyStart(RuleContext& context, const EarlyStart& start) {
  const Site early = start.inFirst.site();
  const Region& first = *start.first;
  context
      .report(gpu::dataRace, start.inSecond.site(),
              context.inQuotes(start.inSecond.site()) + " is what another iteration of the loop before " +
                  (start.inFirst.writes() ? "writes" : "reads") + " as " + context.inQuotes(early) +
                  ", but nothing waits for that loop to end")
      .note(context.file.locate(early.statement, early.span), "that is here")
      .note(context.file.locate(first.isOpenAcc() ? first.parent->index : first.index),
            first.isOpenAcc()
                ? "the gangs of this region do not wait for each other; give each loop a region of its own"
                : "this loop has 'nowait'");
}

} // namespace

void checkRaces(RuleContext& context, const FileRegions& regions) {
  // One finding for each access and dialect, however many of the loops around it are at fault.
  llvm::MapVector<std::pair<const Value*, unsigned>, std::vector<Found>> byAccess;
  for (const Region* region : llvm::reverse(regions.all()))
    for (const Conflict& conflict : findConflicts(regions, *region))
      byAccess[{conflict.access.designator, region->isOpenAcc()}].push_back({region, conflict});
  for (const std::vector<Found>& nest : llvm::make_second_range(byAccess))
    RaceReport(context, regions, nest).report();
  for (const Region* region : regions.all())
    for (const EarlyStart& start : findEarlyStarts(regions, *region))
      reportEarlyStart(context, start);
}

} // namespace gpuls::fortran
