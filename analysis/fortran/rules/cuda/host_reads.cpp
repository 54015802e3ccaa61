#include "analysis/fortran/flow/pending_writes.h"
#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/host_data.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule readOnHost{"device-data-read-on-host", Severity::Warning};

void checkControl(RuleContext& context, const Action& action) {
  const Kind kind = action.kind;
  if (kind != Kind::If && kind != Kind::IfThen && kind != Kind::ElseIf && kind != Kind::DoWhile && kind != Kind::Do &&
      kind != Kind::SelectCase)
    return;
  for (const Value* operand : action.operands) {
    forEachVariable(*operand, Arguments::OfIntrinsics, [&](const Value& use) {
      if (!isDeviceOnly(trustedMemory(use)))
        return;
      // The host keeps a copy of a module's scalars.
      if (const Symbol& placed = placingSymbol(use);
          (placed.rank == 0 && placed.owner->isModule()) || overloadsDeviceArrays(*action.scope))
        return;
      Diagnostic& finding =
          context.report(readOnHost, action, use.span,
                         context.inQuotes(action, use) + " is " + wordFor(use.memory) +
                             " data; the host can fetch it in an assignment, but cannot read it here");
      offerHostCopy(context, noteMemory(finding, use), action, use);
    });
  }
}

void checkEarlyReads(RuleContext& context, const Body& body) {
  const BodyGraph code = liveGraphOf(context.file, body, context.flow.values());
  for (const auto [action, read, launch] : findEarlyReads(code, context.file, context.flow))
    context
        .report(readBeforeSync, *action, read->span,
                "the kernel may still be writing " + context.inQuotes(*action, *read) +
                    ": a launch returns at once, and nothing waits for it")
        .note(context.file.locate(launch->index), "it is launched here")
        .fix(Safety::Unsafe, "Wait for the device first", synchroniseBefore(context, code, *action));
}

} // namespace

void checkHostReads(RuleContext& context, const Body& body) {
  if (body.scope->space != Space::Host)
    return;
  for (const Action* action : body.all)
    if (action->space() == Space::Host && !action->offloaded)
      checkControl(context, *action);
  if (launchesOnManagedData(body))
    checkEarlyReads(context, body);
}

} // namespace gpuls::fortran
