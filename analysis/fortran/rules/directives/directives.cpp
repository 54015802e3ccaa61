#include "analysis/fortran/rules/directives/directives.h"

#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {

void checkDirectives(RuleContext& context) {
  const FileRegions regions(context.analysis);
  for (const StrayDirective& stray : regions.strays())
    checkWords(context, *stray.syntax, stray.index);
  checkEnds(context, regions);
  if (regions.all().empty())
    return;
  for (const Region* region : regions.all()) {
    checkWords(context, *region->syntax, region->index);
    if (region->endDirective != noStatement)
      checkWords(context, *offloadDirectiveOf(*context.file.statements[region->endDirective]), region->endDirective);
    checkPlacement(context, *region);
    checkClauseVariables(context, *region);
    checkDefaultNone(context, regions, *region);
    checkCudaBorder(context, regions, *region);
    checkResults(context, regions, *region);
  }
  for (const Body& body : context.analysis.bodies)
    checkBranches(context, regions, body);
  checkClauseNames(context, regions);
  checkRoutines(context, regions);
  checkRaces(context, regions);
}

} // namespace gpuls::fortran
