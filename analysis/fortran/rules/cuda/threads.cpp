#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/barrier_fixes.h"
#include "analysis/fortran/rules/cuda/families.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule divergentBarrier{"divergent-barrier", Severity::Warning};
constexpr Rule zeroBasedIndex{"zero-based-thread-index", Severity::Warning};
constexpr Rule indexNeverZero{"thread-index-never-zero", Severity::Warning};

/// The x, y or z of `variable%x`; empty for anything else.
Name axisOf(const Value& written, llvm::StringRef variable) {
  const Value& value = withoutParentheses(written);
  const Symbol* whole = value.kind == ValueKind::Component ? value.operands.front()->symbol : nullptr;
  return whole && whole->name == variable && whole->isBuiltin() ? value.name : Name();
}

bool isOperation(const Value& value, Operator op) {
  return value.kind == ValueKind::Operation && value.op == op && value.operands.size() == 2;
}

Operator mirrored(Operator op) {
  switch (op) {
  case Operator::Less: return Operator::Greater;
  case Operator::LessEqual: return Operator::GreaterEqual;
  case Operator::Greater: return Operator::Less;
  case Operator::GreaterEqual: return Operator::LessEqual;
  default: return op;
  }
}

Operator opposite(Operator op) {
  switch (op) {
  case Operator::Less: return Operator::GreaterEqual;
  case Operator::LessEqual: return Operator::Greater;
  case Operator::Greater: return Operator::LessEqual;
  case Operator::GreaterEqual: return Operator::Less;
  case Operator::Equal: return Operator::NotEqual;
  default: return Operator::Equal;
  }
}

/// Whether the test holds for a comparison read from either side.
bool eitherWay(const Value& comparison, llvm::function_ref<bool(const Value&, Operator, const Value&)> test) {
  if (comparison.kind != ValueKind::Operation || !isComparison(comparison.op))
    return false;
  const Value& left = *comparison.operands[0];
  const Value& right = *comparison.operands[1];
  return test(left, comparison.op, right) || test(right, mirrored(comparison.op), left);
}

bool isBarrier(const Value& value) {
  // With an argument, `syncthreads` waits for a group that may be smaller than the block.
  return value.call && value.call->named && value.call->named->isBuiltin() &&
         value.name.str().starts_with("syncthreads") && (value.name != "syncthreads" || value.operands.empty());
}

bool holdsCall(const Action& action, llvm::function_ref<bool(const Value&)> test) {
  bool found = false;
  forEachCall(action, [&](const Value& call) { found |= test(call); });
  return found || llvm::any_of(action.children, [&](const Action* child) { return holdsCall(*child, test); });
}

/// The threads of a block that pass a test which others fail.
struct Subset {
  /// The axes along which it parts them, a bit for each. None if it is not known to.
  unsigned axes = 0;
  /// It picks threads by `==` alone.
  bool isSparse = false;
};

/// Two ranges along one axis may well cover the whole block.
Subset unite(Subset left, Subset right) {
  const bool isSparse = left.isSparse && right.isSparse;
  const bool leavesSome = left.axes != 0 && right.axes != 0 && (isSparse || (left.axes & right.axes) == 0);
  return leavesSome ? Subset{left.axes | right.axes, isSparse} : Subset();
}

class BarrierCheck {
public:
  BarrierCheck(RuleContext& context, const Body& body, const Definitions& definitions)
      : context_(context), body_(body), definitions_(definitions) {}

  void check(const Action& action, const Value& barrier) {
    const Action* inner = &action;
    for (const Action* outer = action.parent; outer; inner = outer, outer = outer->parent) {
      const Action* test =
          outer->kind == Kind::If || outer->kind == Kind::IfThen ? divergentTest(*outer, *inner) : nullptr;
      if (!test || otherBranchWaits(*outer, *inner) || isLastThing(*outer))
        continue;
      Diagnostic& finding =
          context_
              .report(divergentBarrier, action, barrier.span,
                      "only some threads of the block reach this barrier, so the block may hang or go on too early")
              .note(context_.file.locate(test->index, test->operands.front()->span),
                    "this condition differs from thread to thread");
      if (action.kind == Kind::Call && action.parent == outer)
        offerBarrierOutsideIf(context_, finding, action, definitions_);
      return;
    }
  }

private:
  /// False only if it certainly is the same for all threads, as far as assignments show.
  bool mayDependOnThread(const Value& value) {
    constexpr unsigned longestChain = 50;
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    return depth_ > longestChain || contains(value, [&](const Value& part) {
             if (part.kind == ValueKind::Unknown || (part.call && !part.call->intrinsic))
               return true;
             if (part.kind != ValueKind::Object)
               return false;
             if (part.symbol->isBuiltin())
               return part.symbol->name == "threadidx";
             const auto [entry, added] = dependent_.try_emplace(part.symbol, false);
             if (!added || (part.symbol->isDummy && body_.scope->space != Space::Kernel) ||
                 part.symbol->kind == SymbolKind::Associate)
               return added ? entry->second = true : entry->second;
             const bool isOwn = part.symbol->rank == 0 && part.symbol->memory != Memory::Shared;
             const bool depends =
                 isOwn && llvm::any_of(definitions_.of(*part.symbol), [&](const Definitions::Placed& definition) {
                   return !definition.value || mayDependOnThread(*definition.value);
                 });
             return dependent_[part.symbol] = depends;
           });
  }

  const Value& throughLocals(const Value& written) const {
    const Value* value = &withoutParentheses(written);
    for (int steps = 0; steps < 8 && value->kind == ValueKind::Object; ++steps) {
      const Symbol& symbol = *value->symbol;
      const Value* meaning = symbol.kind == SymbolKind::Associate ? symbol.value : definitions_.sole(symbol).value;
      if (!meaning)
        break;
      value = &withoutParentheses(*meaning);
    }
    return *value;
  }

  /// The axis of `threadIdx%c`, plus or minus what is the same for all threads; empty for anything else.
  Name perThreadAxis(const Value& written, int depth = 0) {
    const Value& value = throughLocals(written);
    if (depth > 8 || (!isOperation(value, Operator::Add) && !isOperation(value, Operator::Subtract)))
      return axisOf(value, "threadidx");
    const bool leftDepends = mayDependOnThread(*value.operands[0]);
    return leftDepends != mayDependOnThread(*value.operands[1])
               ? perThreadAxis(*value.operands[leftDepends ? 0 : 1], depth + 1)
               : Name();
  }

  /// The `threadIdx%c + offset` that a value is; the axis is empty if it is none.
  std::pair<Name, int64_t> shiftedIndex(const Value& written) const {
    const Value& value = throughLocals(written);
    const bool subtracts = isOperation(value, Operator::Subtract);
    const auto shift = subtracts || isOperation(value, Operator::Add) ? value.operands[1]->integer() : std::nullopt;
    if (!shift || *shift < 0 || *shift > INT32_MAX)
      return {axisOf(value, "threadidx"), 0};
    return {axisOf(throughLocals(*value.operands[0]), "threadidx"), subtracts ? -*shift : *shift};
  }

  bool alwaysHolds(const Value& thread, Operator op, const Value& other) const {
    const auto [axis, offset] = shiftedIndex(thread);
    const auto bound = other.integer();
    if (!axis)
      return false;
    if (op == Operator::Less || op == Operator::LessEqual) {
      const int64_t slack = op == Operator::Less ? -1 : 0;
      return (axisOf(throughLocals(other), "blockdim") == axis && offset <= slack) || bound >= 1024 + offset - slack;
    }
    return bound && op != Operator::Equal && *bound <= offset + (op == Operator::GreaterEqual ? 1 : 0);
  }

  /// The threads for which the condition is `outcome`. Logical locals may be defined in a circle, hence the budget.
  Subset subsetWhere(const Value& written, bool outcome, int& budget) {
    const Value& condition = throughLocals(written);
    if (--budget < 0 || condition.kind != ValueKind::Operation)
      return {};
    if (condition.op == Operator::Not)
      return subsetWhere(*condition.operands.front(), !outcome, budget);
    if (isOperation(condition, Operator::And) || isOperation(condition, Operator::Or)) {
      const Subset left = subsetWhere(*condition.operands[0], outcome, budget);
      const Subset right = subsetWhere(*condition.operands[1], outcome, budget);
      if ((condition.op == Operator::Or) == outcome)
        return unite(left, right);
      return left.axes != 0 ? left : right;
    }
    Subset subset;
    eitherWay(condition, [&](const Value& thread, Operator op, const Value& other) {
      const Name axis = perThreadAxis(thread);
      if (!axis || mayDependOnThread(other) || alwaysHolds(thread, op, other) ||
          alwaysHolds(thread, opposite(op), other))
        return false;
      subset = {axis == "x" ? 1U : axis == "y" ? 2U : 4U, op == (outcome ? Operator::Equal : Operator::NotEqual)};
      return true;
    });
    return subset;
  }

  bool diverges(const Value& condition) {
    int budget = 200;
    return subsetWhere(condition, /*outcome=*/true, budget).axes != 0;
  }

  /// The IF or ELSE IF ahead of `inner` that sends some threads elsewhere.
  const Action* divergentTest(const Action& construct, const Action& inner) {
    if (!construct.operands.empty() && diverges(*construct.operands.front()))
      return &construct;
    for (const Action* child : construct.children.take_until([&](const Action* other) { return other == &inner; }))
      if (child->kind == Kind::ElseIf && !child->operands.empty() && diverges(*child->operands.front()))
        return child;
    return nullptr;
  }

  /// A procedure of the user's may hold a barrier too. A subroutine whose body is not in this file is taken to.
  bool mayWait(const Value& call) {
    constexpr unsigned longestChain = 20;
    if (call.call->intrinsic || (call.call->named && call.call->named->isBuiltin()))
      return isBarrier(call);
    const Body* callee = call.call->procedure ? bodyOf(*call.call->procedure, context_.analysis) : nullptr;
    if (!callee)
      return call.type == Type();
    const llvm::SaveAndRestore depth(depth_, depth_ + 1);
    if (const auto [entry, added] = waits_.try_emplace(callee, true); !added || depth_ > longestChain)
      return entry->second;
    const bool waits = callee->scope->open ||
                       llvm::any_of(callee->all, [](const Action* action) { return action->syntax->error; }) ||
                       llvm::any_of(callee->actions, [&](const Action* action) { return mayWait(*action); });
    return waits_[callee] = waits;
  }

  bool mayWait(const Action& action) {
    return holdsCall(action, [&](const Value& call) { return mayWait(call); });
  }

  bool otherBranchWaits(const Action& construct, const Action& inner) {
    bool branchHasInner = false;
    bool branchWaits = false;
    for (const Action* child : construct.children) {
      if (startsBranch(*child) || child->kind == Kind::End) {
        if (branchWaits && !branchHasInner)
          return true;
        branchHasInner = branchWaits = false;
      }
      branchHasInner |= child == &inner;
      branchWaits |= mayWait(*child);
    }
    return false;
  }

  /// Threads that skip the construct do nothing more.
  bool isLastThing(const Action& construct) const {
    for (const Action* action = &construct; action; action = action->parent) {
      if (isDoLoop(action->kind))
        return false;
      const auto siblings = action->parent ? action->parent->children : body_.actions;
      const auto* next = llvm::find(siblings, action) + 1;
      next = std::find_if(next, siblings.end(), [](const Action* sibling) { return sibling->kind != Kind::Continue; });
      if (next != siblings.end() && (*next)->kind != Kind::Return && (*next)->kind != Kind::End &&
          !startsBranch(**next))
        return false;
    }
    return true;
  }

  RuleContext& context_;
  const Body& body_;
  const Definitions& definitions_;
  llvm::DenseMap<const Symbol*, bool> dependent_;
  llvm::DenseMap<const Body*, bool> waits_;
  unsigned depth_ = 0;
};

/// The `blockIdx%c` of `blockIdx%c * blockDim%c + threadIdx%c`, in any order.
const Value* findZeroBasedBlock(const Value& written) {
  const Value& sum = withoutParentheses(written);
  for (size_t side = 0; side < 2 && isOperation(sum, Operator::Add); ++side) {
    const Name axis = axisOf(*sum.operands[side], "threadidx");
    const Value& product = withoutParentheses(*sum.operands[1 - side]);
    for (size_t factor = 0; factor < 2 && axis && isOperation(product, Operator::Multiply); ++factor)
      if (axisOf(*product.operands[factor], "blockidx") == axis &&
          axisOf(*product.operands[1 - factor], "blockdim") == axis)
        return product.operands[factor];
  }
  return nullptr;
}

/// The procedure shows that its author knows where block indices start.
bool compensates(const Body& body, Name axis) {
  bool found = false;
  for (const Action* action : body.all)
    forEachValue(*action, [&](const Value& value) {
      found |= contains(value, [&](const Value& part) {
        return isOperation(part, Operator::Subtract) &&
               ((axisOf(*part.operands[0], "blockidx") == axis && part.operands[1]->integer() == 1) ||
                axisOf(*part.operands[1], "blockdim") == axis);
      });
    });
  return found;
}

void checkIndexFormula(RuleContext& context, const Body& body, const Action& action, const Value& index) {
  const Value* block = findZeroBasedBlock(index);
  if (!block || compensates(body, axisOf(*block, "blockidx")))
    return;
  const StatementEditor editor = context.editor(action);
  context
      .report(zeroBasedIndex, action, index.span,
              "blockIdx counts from 1 in Fortran, so this index skips the elements of one whole block")
      .fix(Safety::Unsafe, "Subtract 1 from the block index",
           editor.replace(block->span, "(" + editor.written(block->span) + " - 1)"));
}

void checkZeroTest(RuleContext& context, const Action& action, const Value& comparison) {
  eitherWay(comparison, [&](const Value& index, Operator op, const Value& bound) {
    const bool never = bound.integer() == (op == Operator::Less ? 1 : 0) &&
                       (op == Operator::Equal || op == Operator::LessEqual || op == Operator::Less);
    if (!never || (!axisOf(index, "threadidx") && !axisOf(index, "blockidx")))
      return false;
    context
        .report(indexNeverZero, action, comparison.span,
                context.quoted(action, index) + " counts from 1 in Fortran, so this test never holds")
        .fix(Safety::Unsafe, "Test for the first one",
             context.editor(action).replace(bound.span, op == Operator::Less ? "2" : "1"));
    return true;
  });
}

} // namespace

void checkThreadUse(RuleContext& context, const Body& body, const Definitions& definitions) {
  if (!runsOnDevice(body.scope->space))
    return;
  BarrierCheck barriers(context, body, definitions);
  for (const Action* action : body.all) {
    if (action->kind == Kind::Assignment && !action->operands.empty())
      checkIndexFormula(context, body, *action, *action->operands[1]);
    forEachValue(*action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        if (isBarrier(part))
          barriers.check(*action, part);
        checkZeroTest(context, *action, part);
        for (const Value* subscript : part.kind == ValueKind::Part ? part.operands.drop_front() : ValueList())
          checkIndexFormula(context, body, *action, *subscript);
        return true;
      });
    });
  }
}

} // namespace gpuls::fortran
