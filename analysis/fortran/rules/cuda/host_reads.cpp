#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule readBeforeSync{"managed-read-before-sync", Severity::Warning};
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
                         context.quoted(action, use) + " is " + wordFor(use.memory) +
                             " data; the host can fetch it in an assignment, but cannot read it here");
      offerHostCopy(context, noteMemory(finding, use), action, use);
    });
  }
}

/// Whether nothing reads what the variable holds at the statement.
bool isSpare(const Symbol& variable, const Action& at, const Body& body) {
  const auto names = [&](const Value* value) {
    return contains(*value, [&](const Value& part) { return part.symbol == &variable; });
  };
  const auto mentions = [&](const Action* action) {
    return llvm::any_of(action->operands, names) || llvm::any_of(action->controls, names);
  };
  for (const Action* outer = at.parent; outer; outer = outer->parent)
    if (isDoLoop(outer->kind) && mentions(outer))
      return false;
  const auto next =
      llvm::find_if(body.all, [&](const Action* action) { return action->index >= at.index && mentions(action); });
  return next == body.all.end() || ((*next)->kind == StatementKind::Assignment &&
                                    (*next)->operands[0]->symbol == &variable && !names((*next)->operands[1]));
}

Edits synchroniseBefore(RuleContext& context, const Body& body, const Action& action) {
  if (!context.worthSuggesting())
    return {};
  const Scope& scope = *action.scope;
  const StatementEditor editor = context.editor(action);
  std::string status;
  for (const llvm::StringRef name : {"status", "ierr", "istat"})
    if (const Symbol* symbol = lookup(scope, Name::of(name)).first();
        symbol && symbol->kind == SymbolKind::Variable && symbol->rank == 0 && symbol->memory == Memory::Host &&
        symbol->type.is(TypeCategory::Integer) && !symbol->isDummy && isSpare(*symbol, action, body))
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

/// Managed data that launched kernels may still be writing.
class PendingWrites {
public:
  PendingWrites(RuleContext& context, const Body& body) : context_(context), body_(body) {}

  void follow(llvm::ArrayRef<const Action*> block) {
    for (const Action* action : block) {
      if (isLaunch(*action)) {
        addLaunch(*action);
      } else if (!writes_.empty() && !isPlainAssignment(*action)) {
        checkReads(*action);
        writes_.clear();
      }
    }
  }

private:
  struct Write {
    llvm::SmallVector<const Symbol*, 4> path;
    const Action* launch;
  };

  void addLaunch(const Action& launch) {
    const Symbol* kernel = launchedKernel(launch);
    if (!kernel)
      return;
    const Call& call = *launch.operands.front()->call;
    for (const Argument& argument : call.arguments) {
      const Symbol* dummy = kernelDummyOf(call, *kernel, argument);
      if (dummy && dummy->assigned && !dummy->has(Attribute::Value) && argument.actual->isVariable() &&
          trustedMemory(*argument.actual) == Memory::Managed)
        writes_.push_back({pathOf(*argument.actual), &launch});
    }
  }

  /// Anything else may wait for the device.
  static bool isPlainAssignment(const Action& action) {
    const auto mayWait = [](const Value& part) {
      return part.call || part.kind == ValueKind::Unknown ||
             (part.isVariable() && (part.memory != Memory::Host || part.rank != 0));
    };
    return action.kind == Kind::Assignment && !action.detail && !action.operands.empty() &&
           llvm::none_of(action.operands, [&](const Value* operand) { return contains(*operand, mayWait); });
  }

  void checkReads(const Action& action) {
    if (action.kind != Kind::Print && action.kind != Kind::Write && action.kind != Kind::If &&
        action.kind != Kind::IfThen)
      return;
    bool reported = false;
    for (const Value* operand : action.operands) {
      forEachVariable(*operand, Arguments::OfIntrinsics, [&](const Value& use) {
        const auto write = llvm::find_if(writes_, [&](const Write& pending) { return pending.path == pathOf(use); });
        if (write == writes_.end() || std::exchange(reported, true))
          return;
        context_
            .report(readBeforeSync, action, use.span,
                    "the kernel may still be writing " + context_.quoted(action, use) +
                        ": a launch returns at once, and nothing waits for it")
            .note(context_.file.locate(write->launch->index), "it is launched here")
            .fix(Safety::Unsafe, "Wait for the device first", synchroniseBefore(context_, body_, action));
      });
    }
  }

  RuleContext& context_;
  const Body& body_;
  std::vector<Write> writes_;
};

} // namespace

void checkHostReads(RuleContext& context, const Body& body) {
  if (body.scope->space != Space::Host)
    return;
  PendingWrites(context, body).follow(body.actions);
  for (const Action* action : body.all) {
    if (action->space() != Space::Host || action->offloaded)
      continue;
    checkControl(context, *action);
    PendingWrites(context, body).follow(action->children);
  }
}

} // namespace gpuls::fortran
