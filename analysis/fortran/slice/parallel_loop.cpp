#include "analysis/fortran/slice/parallel_loop.h"

#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/slice/offloaded_loops.h"
#include "analysis/fortran/slice/slice_text.h"

namespace gpuls::fortran::slicing {
namespace {

/// One block of one thread along that axis takes the iterations in their order.
bool isSerial(ValueList chevrons, size_t axis) {
  return chevrons.size() >= 2 && llvm::all_of(chevrons.take_front(2), [&](const Value* shape) {
           if (shape->kind != ValueKind::Tuple && shape->kind != ValueKind::StructureConstructor)
             return shape->integer() == 1;
           return axis >= shape->operands.size() || shape->operands[axis]->unwrapped().integer() == 1;
         });
}

} // namespace

ParallelLoop parallelLoopOf(const KernelSite& site) {
  if (site.offloaded)
    return site.offloaded->loop;
  const Action& directive = *site.loop;
  if (directive.children.empty())
    throw Obstacle("no DO loop follows the directive");
  ParallelLoop loop{.outermost = directive.children.front(),
                    .spread = mappedLoops(directive),
                    .uses = classifyScalars(*site.analysis->syntax, directive)};
  const llvm::ArrayRef<const Action*> mapped = loop.spread;
  for (size_t depth = 0; depth < mapped.size() && !isSerial(directive.controls, mapped.size() - 1 - depth); ++depth)
    loop.unordered.push_back(mapped[depth]);
  return loop;
}

} // namespace gpuls::fortran::slicing
