#include "analysis/fortran/rules/cuda/barrier_fixes.h"

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/uses.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

std::string writtenCall(const StatementEditor& editor, const Action& barrier) {
  return editor.written({0, barrier.operands.front()->span.end});
}

bool mayDefine(const Action& action, const Symbol& variable) {
  bool found = isBroken(action);
  forEachPerhapsDefined(action, [&](const Symbol& defined, const Value*) { found |= &defined == &variable; });
  return found || llvm::any_of(action.children, [&](const Action* child) { return mayDefine(*child, variable); });
}

/// Whether nothing in the construct, and no other thread, can change the outcome of its test.
bool hasStableCondition(const Action& construct) {
  return !contains(*construct.operands.front(), [&](const Value& part) {
    if (part.kind == ValueKind::Unknown || (part.call && !part.call->intrinsic))
      return true;
    if (part.kind != ValueKind::Object || !part.isVariable() || part.symbol->isBuiltin())
      return false;
    const Symbol& symbol = *part.symbol;
    const bool isPrivate =
        symbol.kind == SymbolKind::Variable && runsOnDevice(symbol.owner->space) && symbol.memory != Memory::Shared &&
        symbol.isDummy == symbol.has(Attribute::Value) && !symbol.initialised &&
        !symbol.attributes.hasAny({Attribute::Save, Attribute::Pointer, Attribute::Target, Attribute::CrayPointee});
    return !isPrivate || mayDefine(construct, symbol);
  });
}

/// Another build may have statements there that a moved barrier would no longer keep apart.
bool hasInactiveCode(const RuleContext& context, const Action& construct) {
  return !context.file.source->inactiveBranchesWithin(construct.index, construct.children.back()->index + 1).empty();
}

/// Ends the IF ahead of the barrier, and opens it again behind.
Edits splitAround(RuleContext& context, const Action& barrier) {
  const Action& construct = *barrier.parent;
  const auto inside = llvm::ArrayRef(context.file.source->statements)
                          .slice(construct.index + 1, construct.children.back()->index - construct.index);
  if (construct.operands.empty() || construct.syntax->name || !hasStableCondition(construct) ||
      llvm::any_of(construct.children, [](const Action* child) { return startsBranch(*child); }) ||
      llvm::any_of(inside, [](const SourceStatement& statement) { return statement.label != 0; }))
    return {};
  const StatementEditor opener = context.editor(construct);
  const StatementEditor editor = context.editor(barrier);
  const std::string test = opener.written(construct.operands.front()->span);
  // Laid out like the IF, but put in the barrier's place.
  Edits edits = opener.insertBefore(
      {opener.cased("end if"), writtenCall(editor, barrier), opener.cased("if (") + test + opener.cased(") then")});
  const Location lines = editor.wholeLines();
  if (edits.size() != 1 || !lines.valid() || !opener.wholeLines().valid() || lines.file != edits.front().location.file)
    return {};
  edits.front().location = lines;
  return edits;
}

} // namespace

void offerBarrierOutsideIf(RuleContext& context, Diagnostic& finding, const Action& barrier) {
  static constexpr const char* moveTitle = "Move the barrier after the IF";
  const Action& construct = *barrier.parent;
  const StatementEditor editor = context.editor(barrier);
  if (construct.kind == Kind::If) {
    finding.fix(Safety::Unsafe, moveTitle, editor.replace({0, barrier.syntax->keyword.begin}, ""));
    return;
  }
  const Action& end = *construct.children.back();
  if (end.kind != Kind::End || hasInactiveCode(context, construct))
    return;
  const Action& next = **std::next(llvm::find(construct.children, &barrier));
  if (&next == &end || startsBranch(next))
    finding.fix(Safety::Unsafe, moveTitle,
                together({editor.removeWhole(), context.editor(end).insertAfter({writtenCall(editor, barrier)})}));
  else
    finding.fix(Safety::Unsafe, "Split the IF around the barrier", splitAround(context, barrier));
}

} // namespace gpuls::fortran
