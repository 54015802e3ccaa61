#include "analysis/runs/repeats.h"

#include "analysis/runs/findings.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuls::runs {
namespace {

bool overlap(Location first, Location second) {
  return first.file == second.file && first.span.begin < second.span.end && second.span.begin < first.span.end;
}

Location extentOf(const Diagnostic& finding) {
  return finding.statement.empty() ? finding.location : Location{finding.location.file, finding.statement};
}

bool pointsAt(const Diagnostic& finding, Location place) {
  return overlap(extentOf(finding), place) ||
         llvm::any_of(finding.related, [&](const RelatedLocation& other) { return overlap(other.location, place); });
}

/// The run was of a launch that is reported to be wrong itself.
bool followsFromLaunch(const Diagnostic& finding, const Diagnostic& known) {
  const bool isUncovered = finding.code == elementsNotCovered.code;
  const bool canExplain =
      known.code == "grid-truncating-division"
          ? isUncovered
          : llvm::is_contained({"block-size-limit", "grid-size-limit", "launch-bounds-exceeded", "dynamic-shared-limit",
                                "dynamic-shared-without-size", "dynamic-shared-too-small"},
                               known.code);
  // A finding stands at its launch, or links to it last.
  return canExplain && ((isUncovered && pointsAt(known, finding.location)) ||
                        (!finding.related.empty() && pointsAt(known, finding.related.back().location)));
}

} // namespace

bool tellTheSame(const Diagnostic& first, const Diagnostic& second) {
  return first.code == second.code && overlap(extentOf(first), extentOf(second));
}

bool addsNothing(const Diagnostic& finding, llvm::ArrayRef<Diagnostic> earlier) {
  return llvm::any_of(earlier, [&](const Diagnostic& other) {
    return tellTheSame(finding, other) || followsFromLaunch(finding, other);
  });
}

} // namespace gpuls::runs
