#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/lost_results.h"
#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

constexpr Rule staleCopy{"stale-copy", Severity::Warning};

Edits updateAfter(const RuleContext& context, const Region& compute, const std::string& variable) {
  const StatementEditor last = context.editor(compute.end - 1);
  // An update would not wait for asynchronous work.
  if (compute.find("async") || compute.find("nowait") || !last.wholeLines().valid() ||
      context.file.source->statements[compute.end - 1].label)
    return {};
  const char* update = compute.isOpenAcc() ? "!$acc update self(" : "!$omp target update from(";
  return last.insertAfter({context.editor(compute.index).cased(update) + variable + ")"});
}

void report(RuleContext& context, const Region& compute, const LostResult& lost) {
  const std::string name = inQuotes(*lost.variable);
  const std::string written = context.editor(*lost.write.action).written(lost.write.designator->span);
  Diagnostic& finding =
      context.report(staleCopy, lost.read.value_or(lost.write.site()),
                     (lost.read ? "the host reads " : "the caller gets the host's ") + name + ", but the value that " +
                         titleOf(compute.form()) + " gave it was not copied back");
  if (lost.read)
    finding.note(context.file.locate(lost.write.action->index, lost.write.designator->span), "the device sets it here");
  if (lost.cause == LostResult::Cause::StillMapped) {
    finding.note(lost.clause, "this keeps it on the device until the end of the data region")
        .fix(Safety::Unsafe, "Update " + name + " on the host first", updateAfter(context, compute, written));
    return;
  }
  if (lost.cause == LostResult::Cause::FirstPrivate)
    finding.note(context.file.locate(compute.index, compute.syntax->name),
                 "a scalar that no clause lists is first-private here");
  else
    finding.note(lost.clause, "this does not copy it back");
  const auto dropsValue = [&](const RegionClause& clause) {
    return roleGivenBy(*clause.syntax, compute.dialect()) >= DataRole::CopiedIn;
  };
  finding.fix(Safety::Unsafe, "Copy " + name + " back",
              moveToClause(context.file, compute, *lost.variable, clauseToCopyBack(compute, written), dropsValue));
}

} // namespace

void checkResults(RuleContext& context, const FileRegions& regions, const Region& region) {
  for (const LostResult& lost : findLostResults(regions, region))
    report(context, region, lost);
}

} // namespace gpuls::fortran
