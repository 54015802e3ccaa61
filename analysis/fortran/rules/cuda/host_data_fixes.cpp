#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/reachability.h"
#include "analysis/fortran/flow/thread_values.h"
#include "analysis/fortran/host/amounts.h"
#include "analysis/fortran/rules/cuda/directive_data_fixes.h"
#include "analysis/fortran/rules/cuda/host_data.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/lookup.h"
#include "analysis/fortran/syntax/offload_directive.h"
#include "analysis/host/twins.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

const Action* actionAt(const Body& body, StatementIndex statement) {
  const auto found = llvm::find_if(body.all, [&](const Action* action) { return action->index == statement; });
  return found != body.all.end() ? *found : nullptr;
}

/// The outermost statement around the action that comes after the cause, where one repair serves all trips of a loop.
const Action& repairPointOf(const Action& action, const host::Finding& finding) {
  const Action* point = &action;
  for (const Action* outer = action.parent; outer; outer = outer->parent) {
    const bool holdsCause = finding.cause && finding.cause->origin >= outer->index;
    if (outer->scope != action.scope || (holdsCause && outer->kind != Kind::CufKernel))
      break;
    if (isDoLoop(outer->kind) || outer->kind == Kind::CufKernel || outer->kind == Kind::Where ||
        outer->kind == Kind::Forall || point->kind == Kind::ElseIf)
      point = outer;
  }
  return *point;
}

/// A line ahead of it runs just when it does, and parts it from no directive.
bool takesLineBefore(const ParsedFile& file, const Action& action) {
  const OffloadDirective* before = action.index > 0 ? offloadDirectiveOf(*file.statements[action.index - 1]) : nullptr;
  return !startsBranch(action) && !action.offloaded && !action.threaded && !action.cufLoop &&
         file.source->statements[action.index].label == 0 &&
         (!before || before->isEnd || (before->form && before->form->association < Association::Block));
}

/// The variable of a place, if the scope knows it by that name.
const Symbol* variableAt(const Scope& scope, const host::Procedure& procedure, host::PlaceId id) {
  const host::Place* place = id == host::noPlace ? nullptr : &procedure.places[id];
  const Symbol* found =
      place && place->parent == host::noPlace ? lookup(scope, Name::of(place->name)).first() : nullptr;
  return found && found->location == place->declaration ? found : nullptr;
}

/// The host's variable that a device variable is named after.
const Symbol* namesakeOnHost(const Scope& scope, const Symbol& onDevice) {
  const std::string stem = host::stemOfDeviceName(onDevice.spelling);
  for (const std::string& name : {stem, stem + "_h", "h_" + stem})
    if (const Symbol* found = stem.empty() ? nullptr : lookup(scope, Name::of(name)).first())
      return found;
  return nullptr;
}

void offerCopy(RuleContext& context, const Action& point, const host::Procedure& procedure, host::Finding& finding) {
  const Symbol* target = variableAt(*point.scope, procedure, finding.place);
  const Symbol* source = variableAt(*point.scope, procedure, finding.twin);
  if (target && !source && finding.fault == host::Fault::Unwritten)
    source = namesakeOnHost(*point.scope, *target);
  if (!target || !source || !source->isData() || isDeviceOnly(target->memory) == isDeviceOnly(source->memory) ||
      target->type != source->type || target->rank != source->rank || target->has(Attribute::IntentIn) ||
      target->shape == Shape::AssumedSize || source->shape == Shape::AssumedSize ||
      extentsDiffer(extentsOf(*target), extentsOf(*source)))
    return;
  const std::string copy = (target->spelling + " = " + source->spelling).str();
  finding.diagnostic.fix(Safety::Unsafe, "Copy " + inQuotes(*source) + " to " + inQuotes(*target) + " first",
                         context.editor(point).insertBefore({copy}));
}

void offerSwappedSides(RuleContext& context, const Action& action, Diagnostic& finding) {
  if (action.kind != Kind::Assignment || action.operands[0]->kind != ValueKind::Object ||
      action.operands[1]->kind != ValueKind::Object || !action.operands[1]->isVariable() ||
      action.operands[1]->symbol->has(Attribute::IntentIn))
    return;
  const StatementEditor editor = context.editor(action);
  const Span target = action.operands[0]->span;
  const Span source = action.operands[1]->span;
  finding.fix(
      Safety::Unsafe, "Copy the other way",
      together({editor.replace(target, editor.written(source)), editor.replace(source, editor.written(target))}));
}

/// `if (present(x) .and. x)` becomes two IFs, one inside the other.
void offerNestedIf(RuleContext& context, const Action& action, Diagnostic& finding) {
  const bool hasOneBranch =
      !action.children.empty() &&
      (action.kind == Kind::If || (action.kind == Kind::IfThen && action.children.back()->kind == Kind::End)) &&
      llvm::none_of(action.children, [](const Action* child) { return startsBranch(*child); });
  const Value* both = hasOneBranch ? action.operands.front() : nullptr;
  if (!both || !isOperation(*both, Operator::And) || !takesLineBefore(context.file, action) ||
      !context.file.source->inactiveBranchesWithin(action.index, context.file.nesting.next[action.index]).empty())
    return;
  while (isOperation(*both->operands.front(), Operator::And))
    both = both->operands.front();
  const Value& test = *both->operands.front();
  if (!callsIntrinsic(test, "present") && !callsIntrinsic(test, "allocated") && !callsIntrinsic(test, "associated"))
    return;
  const StatementEditor editor = context.editor(action);
  finding.fix(
      Safety::Unsafe, "Ask in an IF of its own",
      together({editor.insertBefore({editor.cased("if (") + editor.written(test.span) + editor.cased(") then")}),
                editor.replace({test.span.begin, both->operands.back()->span.begin}, ""),
                context.editor(*action.children.back()).insertAfter({editor.cased("end if")})}));
}

} // namespace

Edits synchroniseBefore(RuleContext& context, const BodyGraph& code, const Action& action) {
  // A jump to the label, or to the ELSE IF, would pass over the new statement.
  if (!context.worthSuggesting() || action.kind == Kind::ElseIf ||
      context.file.source->statements[action.index].label != 0)
    return {};
  const Scope& scope = *action.scope;
  const StatementEditor editor = context.editor(action);
  // The new statement goes ahead of an IF that guards this one.
  const flow::Node place = code.nodeOf(action.parent && action.parent->index == action.index ? *action.parent : action);
  std::string status;
  for (const llvm::StringRef name : {"status", "ierr", "istat"})
    if (const Symbol* symbol = lookup(scope, Name::of(name)).first();
        symbol && symbol->memory == Memory::Host && symbol->type.is(TypeCategory::Integer) &&
        isDeadAt(*symbol, place, code, context.flow.values()))
      status = name;
  const bool declares = status.empty();
  if (declares)
    status = freshName(scope, "istat");
  Edits edits = editor.insertBefore({status + " = cudaDeviceSynchronize()"});
  if (declares)
    edits =
        together({addDeclarations(context.file, scope.enclosingUnit(), {editor.cased("integer :: ") + status}), edits});
  if (!lookup(scope, Name::of("cudadevicesynchronize")).first())
    edits = together({addUse(context.file, scope, "cudafor"), edits});
  return edits;
}

void offerHostDataFixes(RuleContext& context, const Body& body, const host::Procedure& procedure,
                        host::Finding& finding) {
  const Action* action = actionAt(body, finding.event->origin);
  if (!action)
    return offerDirectiveBefore(context, finding.event->origin, variableAt(*body.scope, procedure, finding.place),
                                finding);
  if (finding.fault == host::Fault::UsedBesideTest)
    return offerNestedIf(context, *action, finding.diagnostic);
  if (finding.fault == host::Fault::CopyReversed)
    return offerSwappedSides(context, *action, finding.diagnostic);
  const Action& point = repairPointOf(*action, finding);
  if (!takesLineBefore(context.file, point))
    return;
  offerDirectiveBefore(context, point.index, variableAt(*point.scope, procedure, finding.place), finding);
  switch (finding.fault) {
  case host::Fault::Unwritten:
  case host::Fault::StaleOnHost:
  case host::Fault::StaleOnDevice:
    // A copy would come ahead of the allocation, or of the change, that the same call makes.
    if (finding.cause != finding.event)
      offerCopy(context, point, procedure, finding);
    return;
  case host::Fault::HostDoesNotWait:
  case host::Fault::ManagedReadTooEarly:
  case host::Fault::StreamsNotOrdered:
    if (context.file.cuda && context.file.statements[finding.cause->origin]->kind != Kind::Offload)
      finding.diagnostic.fix(Safety::Unsafe, "Wait for the device first",
                             synchroniseBefore(context, BodyGraph(context.file, body), point));
    return;
  default: return;
  }
}

} // namespace gpuls::fortran
