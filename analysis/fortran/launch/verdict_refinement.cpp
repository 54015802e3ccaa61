#include "analysis/fortran/launch/verdict_refinement.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/launch/launch_memory.h"
#include "analysis/fortran/launch/sites.h"

namespace gpuls::fortran {
namespace {

/// A variable has several values on the way to a launch, and each procedure may have an `i`.
void dropAmbiguousNames(runs::Terms& terms) {
  llvm::StringMap<unsigned> counts;
  for (const runs::Terms::Node& node : terms.nodes)
    ++counts[node.name];
  for (runs::Terms::Node& node : terms.nodes)
    if (counts[node.name] > 1)
      node.name.clear();
}

/// The statement reads the scalar here.
std::optional<Span> readingOf(const Action& action, const Symbol& variable) {
  std::optional<Span> span;
  for (const Value* value : action.operands.drop_front(action.kind == StatementKind::Assignment ? 1 : 0))
    forEachVariable(*value, Arguments::All, [&](const Value& part) {
      if (!span && part.root().symbol == &variable)
        span = part.span;
    });
  return span || action.kind != StatementKind::If || action.children.empty() ? span
                                                                             : readingOf(*action.children[0], variable);
}

} // namespace

void refineVerdict(const Slice& slice, runs::Subject& subject, runs::Verdict& verdict) {
  using runs::Fault;
  std::erase_if(verdict.witnesses, [](const runs::Witness& witness) {
    const Fault& fault = witness.fault;
    return fault.kind == Fault::Kind::Subscript && launching::leavesMadeUpBounds(fault.value, fault.lower, fault.upper);
  });
  for (const auto& [name, spelling] : slice.externals)
    if (const size_t start = verdict.reason.find(name + ","); start != std::string::npos)
      verdict.reason.replace(start, name.size(), "'" + spelling + "'");
  for (runs::Launch& launch : subject.question.launches)
    dropAmbiguousNames(launch.terms);
  for (runs::Witness& witness : verdict.witnesses) {
    Fault& fault = witness.fault;
    // A section is probed by a read, whatever the statement does with it.
    if (const Marks::Reference* reference = referenceAt(slice, fault.step.site);
        reference && reference->action->kind == StatementKind::Assignment &&
        reference->action->operands[0] == reference->value)
      fault.step.kind = runs::Step::Kind::Write;
    const Symbol* local = fault.kind == Fault::Kind::UnsetRead ? localOf(slice, fault) : nullptr;
    const Action* action = local && !referenceAt(slice, fault.step.site) ? actionAt(slice, fault.step.site) : nullptr;
    if (const std::optional<Span> span = action ? readingOf(*action, *local) : std::nullopt)
      subject.sites[fault.step.site].location =
          analysisAt(slice, fault.step.site)->syntax->locate(action->index, *span);
  }
}

} // namespace gpuls::fortran
