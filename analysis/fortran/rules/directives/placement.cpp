#include "analysis/base/wording.h"
#include "analysis/fortran/directives/clause_edits.h"
#include "analysis/fortran/directives/declarations.h"
#include "analysis/fortran/directives/hidden_text.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/directives/families.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule needsLoop{"directive-needs-loop", Severity::Error};

void checkLoop(RuleContext& context, const Region& region) {
  const std::string title = titleOf(region.form());
  const ParsedFile& file = context.file;
  if (region.loops.empty()) {
    const HiddenText hidden(context.analysis, region.dialect(), region.index, region.index + 1);
    if (!hidden.has("do") && !hasGaps(context, region.scope->enclosingUnit(), region.dialect()))
      context.report(needsLoop, siteOf(region), title + " must be followed by a DO loop");
    return;
  }
  unsigned found = 0;
  for (const Action* loop : region.loops) {
    const bool isCounted = loop->kind == Kind::DoConcurrent || (loop->kind == Kind::Do && !loop->operands.empty());
    if (isBroken(*loop))
      return;
    if (!isCounted && (!region.isOpenAcc() || region.mode == LoopMode::Parallel)) {
      context.report(needsLoop, {loop->index, loop->syntax->keyword}, title + " needs a DO loop with an index")
          .note(file.locate(region.index), "it claims this loop");
      return;
    }
    found += std::max<unsigned>(loop->controls.size(), 1);
  }
  // A transformation such as `tile` makes loops of its own.
  const bool isTransformed = llvm::any_of(region.children, [](const Region* inner) {
    return !inner->isOpenAcc() && inner->form().hasAny({"tile", "stripe", "unroll", "split"});
  });
  const RegionClause* collapse = region.find("collapse");
  const RegionClause* clause = collapse ? collapse : region.find("tile");
  if (clause && found < region.depth && !isTransformed &&
      !HiddenText(context.analysis, region.dialect(), region.index, region.end).has("do")) {
    const Site site{region.index, clause->syntax->span};
    context
        .report(needsLoop, site,
                context.inQuotes(site) + " needs " + counted(region.depth, "nested loop") + ", but the nest has " +
                    llvm::Twine(found))
        .fix(Safety::Unsafe, "Collapse " + counted(found, "loop"),
             collapse
                 ? replaceInDirective(file, region.index, collapse->syntax->items.front()->span, std::to_string(found))
                 : Edits());
  }
}

/// The region that the directive may not stand in, if it does.
const Region* findForbiddenHost(const Region& region) {
  const DirectiveForm& form = region.form();
  for (const Region* outer = region.parent; outer; outer = outer->parent) {
    const DirectiveForm& around = outer->form();
    if (region.isOpenAcc()) {
      const bool movesData = form.hasAny({"data", "enter data", "exit data", "update", "host_data"});
      const bool isTooCoarse = (region.levels.gang && (outer->levels.worker || outer->levels.vector)) ||
                               (region.levels.worker && outer->levels.vector);
      const Region* compute = outer->computeRegion();
      if ((around.computes() && (form.computes() || movesData)) ||
          (compute && compute->has("parallel") && !outer->find("tile") && isTooCoarse))
        return outer;
      continue;
    }
    if (form.leaves.front() == "teams")
      return around.leaves.back() == "target" || around.name.ends_with("metadirective") ? nullptr : outer;
    if (form.leaves.front() == "distribute")
      return llvm::is_contained({"target", "parallel", "do"}, around.leaves.back()) ? outer : nullptr;
    const bool sharesWork =
        llvm::is_contained({"do", "sections", "single", "workshare", "barrier"}, form.leaves.front());
    if (!sharesWork)
      return nullptr;
    if (llvm::is_contained({"do", "sections", "single", "critical", "master", "masked", "task", "taskloop", "simd"},
                           around.leaves.back()))
      return outer;
    if (around.hasAny({"parallel", "target"}))
      return nullptr;
  }
  return nullptr;
}

/// `!$acc loop` does nothing outside device code.
void checkIdleLoop(RuleContext& context, const Region& region) {
  const Scope& unit = region.scope->enclosingUnit();
  if (!isOnlyLoopOfOpenAcc(region) || region.mode == LoopMode::Sequential || region.computeRegion() ||
      region.inDoubt() || region.innermost({"data"}) != region.parent || unit.space != Space::Host ||
      region.loops.front()->cufLoop || (unit.kind != ScopeKind::Program && !region.parent))
    return;
  const DeclaredByDirective declared = directiveOn(*unit.symbol, Dialect::OpenAcc, unit, context.analysis);
  const HiddenText hidden(context.analysis, Dialect::OpenAcc, unit);
  if (declared.form || declared.uncertain || hidden.hasAny({"parallel", "kernels"}) ||
      hasGaps(context, unit, Dialect::OpenAcc))
    return;
  const Span name = region.syntax->name;
  const std::string combined = context.editor(region.index).cased("parallel loop");
  context
      .report({misplacedDirective.code, Severity::Warning}, siteOf(region),
              "'!$acc loop' is outside any compute region, so the loop runs on the host")
      .fix(Safety::Unsafe, "Change to " + inQuotes(combined),
           replaceInDirective(context.file, region.index, name, combined));
}

} // namespace

void checkPlacement(RuleContext& context, const Region& region) {
  const DirectiveForm& form = region.form();
  if (context.file.source->statements[region.index].damaged)
    return;
  if (region.scope->isModule() && form.association != Association::Declaration &&
      !form.hasAny({"error", "nothing", "metadirective"})) {
    context.report(misplacedDirective, siteOf(region), titleOf(form) + " must stand in a procedure or a program");
    return;
  }
  if (form.association == Association::Loop)
    checkLoop(context, region);
  checkIdleLoop(context, region);
  if (const Region* host = region.inDoubt() ? nullptr : findForbiddenHost(region);
      host && !hasGaps(context, region.scope->enclosingUnit(), region.dialect())) {
    const std::string message = region.levels.any() && region.isOpenAcc() && !form.computes()
                                    ? "a " + std::string(region.levels.gang ? "gang" : "worker") +
                                          " loop cannot stand in a " + (host->levels.vector ? "vector" : "worker") +
                                          " loop"
                                    : titleOf(form) + " cannot stand in " + titleOf(host->form());
    context.report(misplacedDirective, siteOf(region), message)
        .note(context.file.locate(host->index), "that starts here");
  }
}

} // namespace gpuls::fortran
