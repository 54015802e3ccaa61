#include "analysis/fortran/flow/cuf_loops.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/sema/fold.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

constexpr Rule kernelDepth{"cuf-kernel-depth", Severity::Error};
constexpr Rule loopNest{"cuf-kernel-loop-nest", Severity::Error};
constexpr Rule reductionType{"cuf-kernel-reduction-type", Severity::Error};
constexpr Rule branchOut{"branch-out-of-cuf-kernel", Severity::Error};

struct Nest {
  int64_t depth = 0;
  /// What keeps it from going deeper.
  const Action* obstacle = nullptr;
  bool certain = true;
};

bool isScalarAssignment(const Action& action) {
  if (action.kind != Kind::Assignment || action.operands.empty())
    return false;
  const Value& target = *action.operands.front();
  return target.kind == ValueKind::Unknown || (target.rank <= 0 && target.kind != ValueKind::Part);
}

/// How many loops could be mapped.
Nest measure(const Action& directive) {
  Nest nest;
  for (const Action* outer = &directive; outer && !nest.obstacle;) {
    const Action* loop = nullptr;
    for (const Action* child : outer->children) {
      nest.certain &= !child->syntax->error;
      const bool counted = child->kind == Kind::DoConcurrent || (child->kind == Kind::Do && !child->operands.empty());
      if (counted && !loop)
        loop = child;
      else if (child->kind != Kind::End && child->kind != Kind::Continue && (loop || !isScalarAssignment(*child)) &&
               !nest.obstacle)
        nest.obstacle = child;
    }
    if (loop && !nest.obstacle)
      nest.depth += std::max<int64_t>(std::ssize(loop->controls), 1);
    outer = loop;
  }
  return nest;
}

void checkNest(RuleContext& context, const Action& directive) {
  const Value* written = directive.detail;
  const Nest nest = measure(directive);
  const auto offerDepth = [&](Diagnostic& finding) {
    if (written && nest.depth > 0)
      finding.fix(Safety::Unsafe, "Set the depth to " + std::to_string(nest.depth),
                  context.editor(directive).replace(written->span, std::to_string(nest.depth)));
  };
  if (written && (written->integer().value_or(1) < 1 || readsVariable(*written) ||
                  (written->type.known() && !written->type.is(TypeCategory::Integer))))
    return offerDepth(context.report(kernelDepth, directive, written->span,
                                     "the number of loops must be a positive integer constant"));
  const int64_t depth = written ? written->integer().value_or(1) : 1;
  const StatementIndex next = directive.index + 1;
  const bool followedByUnknown = next >= context.file.statements.size() || context.file.statements[next]->error ||
                                 context.file.statements[next]->kind == Kind::MissingInclude;
  if (nest.depth >= depth || !nest.certain || followedByUnknown || !context.file.nesting.faults.empty())
    return;
  Diagnostic& finding = nest.depth == 0
                            ? context.report(loopNest, directive, directive.syntax->keyword,
                                             "a DO loop with an index and bounds must follow this directive")
                            : context.report(loopNest, directive, written->span,
                                             "the directive maps " + llvm::Twine(depth) +
                                                 " loops, but the tight nest below it has " + llvm::Twine(nest.depth));
  if (nest.obstacle)
    finding.note(context.file.locate(nest.obstacle->index), "this statement ends the nest");
  offerDepth(finding);
}

llvm::ArrayRef<llvm::StringLiteral> operatorsFor(TypeCategory category) {
  static constexpr llvm::StringLiteral integer[] = {"+", "*", "max", "min", "iand", "ior", "ieor"};
  static constexpr llvm::StringLiteral logical[] = {".and.", ".or.", ".eqv.", ".neqv."};
  switch (category) {
  case TypeCategory::Integer: return integer;
  case TypeCategory::Real:
  case TypeCategory::Complex: return llvm::ArrayRef(integer).take_front(4);
  case TypeCategory::Logical: return logical;
  default: return {};
  }
}

void checkReduction(RuleContext& context, const Action& directive, const Value& reduction) {
  const Value& variable = reduction.unwrapped();
  const llvm::StringRef op = reduction.name.str();
  const auto fitting = operatorsFor(variable.type.category);
  const bool isKnownOperator = llvm::is_contained(operatorsFor(TypeCategory::Integer), op) ||
                               llvm::is_contained(operatorsFor(TypeCategory::Logical), op);
  if (!isKnownOperator || !variable.type.known() || (variable.rank <= 0 && llvm::is_contained(fitting, op)))
    return;
  Diagnostic& finding = context.report(reductionType, directive, variable.span,
                                       context.inQuotes(directive, variable) + " is " +
                                           (variable.rank > 0 ? "an array" : spellingOf(variable.type)) + ", which " +
                                           inQuotes(op) + " cannot reduce");
  const bool alone =
      llvm::count_if(directive.operands, [&](const Value* other) { return other->span == reduction.span; }) == 1;
  if (const StatementEditor editor = context.editor(directive); variable.rank == 0 && alone)
    for (const llvm::StringRef other : fitting.take_front(4))
      finding.fix(Safety::Unsafe, "Reduce with " + inQuotes(other),
                  editor.replace(reduction.span, editor.cased(other)));
}

void checkBranches(RuleContext& context, const Action& action) {
  if (leavesMappedLoop(context.file, action))
    context.report(branchOut, action, action.syntax->keyword,
                   "the iterations of a '!$cuf' loop run side by side, so none of them can leave it");
  if (action.kind != Kind::CufKernel)
    for (const Action* child : action.children)
      checkBranches(context, *child);
}

} // namespace

void checkCufLoop(RuleContext& context, const Action& directive) {
  if (directive.space() != Space::Host)
    return;
  checkNest(context, directive);
  for (const Value* reduction : directive.operands)
    checkReduction(context, directive, *reduction);
  for (const Action* loop : directive.children)
    checkBranches(context, *loop);
}

} // namespace gpuls::fortran
