#include "analysis/fortran/slice/slice.h"

#include "analysis/fortran/slice/iteration_writer.h"
#include "analysis/fortran/slice/loop_outliner.h"
#include "analysis/fortran/slice/offloaded_loops.h"
#include "analysis/fortran/slice/procedure_writer.h"

namespace gpuls::fortran {

std::vector<KernelSite> findKernels(const FileAnalysis& analysis) {
  std::vector<KernelSite> sites;
  for (const Body& body : analysis.bodies) {
    if (body.scope->space == Space::Kernel)
      sites.push_back({&analysis, &body});
    for (const Action* action : body.all)
      if (action->kind == StatementKind::CufKernel && !action->cufLoop)
        sites.push_back({&analysis, &body, action});
  }
  return sites;
}

Slice sliceKernel(const KernelSite& site, BodyFinder& bodies, SliceForm form) {
  Slice slice;
  slicing::SliceModule module(bodies, slice, form);
  try {
    if (site.loop && form == SliceForm::Marked) {
      slicing::writeIteration(module, site);
    } else if (site.loop) {
      slicing::outlineLoop(module, site);
    } else {
      module.addProcedure(slicing::writeProcedure(module, {site.analysis, site.body}));
      slice.symbol = slicing::linkName('P', module.nameOf(*site.body->scope->symbol));
    }
    while (const auto callee = module.takePending())
      module.addProcedure(slicing::writeProcedure(module, *callee));
    if (form == SliceForm::Marked && llvm::any_of(llvm::drop_begin(slice.code), hasExclusion))
      throw slicing::Obstacle("a procedure that it calls has an atomic or critical directive");
    module.finish();
  } catch (const slicing::Obstacle& obstacle) {
    slice.obstacle = obstacle.what();
  }
  return slice;
}

} // namespace gpuls::fortran
