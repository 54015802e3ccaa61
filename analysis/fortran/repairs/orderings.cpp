// The repairs of a race.
#include "analysis/fortran/directives/accesses.h"
#include "analysis/fortran/directives/atomic_updates.h"
#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/repairs/scene.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/slice/offloaded_loops.h"
#include "analysis/fortran/slice/slice_text.h"

#include <set>

namespace gpuls::fortran::repairing {
namespace {

using slicing::text;

/// From the outermost construct to the statement.
std::vector<const Action*> pathTo(const Action& statement) {
  std::vector<const Action*> path;
  for (const Action* action = &statement; action; action = action->parent)
    path.push_back(action);
  std::ranges::reverse(path);
  return path;
}

/// As in `a(i) = a(i) + b(i)`. Threads that meet there do the same work twice, which an atomic would only hide.
bool takesOwnElementsOnly(const Scene& scene, const Action& assignment, const Value& amount) {
  const auto subscriptsIn = [&](const Value& value) {
    std::set<std::string> subscripts;
    walk(value, [&](const Value& part) {
      for (const Value* subscript : part.kind == ValueKind::Part ? part.operands.drop_front() : ValueList())
        if (!subscript->integer())
          subscripts.insert(llvm::StringRef(scene.textOf(assignment, *subscript)).lower());
      return part.kind != ValueKind::Part;
    });
    return subscripts;
  };
  const std::set<std::string> taken = subscriptsIn(amount);
  return !taken.empty() && std::ranges::includes(subscriptsIn(*assignment.operands[0]), taken);
}

} // namespace

const Value* accumulatedIn(const Action& assignment) {
  if (assignment.kind != StatementKind::Assignment || assignment.operands.size() != 2 || assignment.detail)
    return nullptr;
  const Value& source = *assignment.operands[1];
  if (source.operands.size() != 2 || source.rank != 0 ||
      (source.kind != ValueKind::Operation && !(source.call && source.call->intrinsic)))
    return nullptr;
  if (areAlike(source.operands[0], assignment.operands[0]))
    return source.operands[1];
  return areAlike(source.operands[1], assignment.operands[0]) && source.op != Operator::Subtract ? source.operands[0]
                                                                                                 : nullptr;
}

void offerBarriers(Scene& scene) {
  const runs::Fault& fault = scene.witness.fault;
  const Action* one = actionAt(scene.trial.slice, fault.step.site);
  const Action* other = actionAt(scene.trial.slice, fault.other.site);
  if (scene.trial.site.loop || fault.step.thread.block != fault.other.thread.block || !one || !other ||
      &one->scope->enclosingUnit() != &other->scope->enclosingUnit())
    return;
  const std::vector<const Action*> earlier = pathTo(one->index < other->index ? *one : *other);
  const std::vector<const Action*> later = pathTo(one->index < other->index ? *other : *one);
  const auto parting = std::ranges::mismatch(earlier, later).in2;
  const std::string barrier = scene.editorOf(scene.statement).cased("call syncthreads()");

  const Edits between = parting == later.end() ? Edits() : scene.editorOf(**parting).insertBefore({barrier});
  Edits atEnd;
  for (const Action* outer : llvm::make_range(later.begin(), parting))
    if (isDoLoop(outer->kind) && outer->children.size() > 1) {
      const Action& last = *outer->children[outer->children.size() - 2];
      // At the end of a statement, the new line has that one's indentation.
      atEnd = last.children.empty() || last.kind == StatementKind::If
                  ? scene.editorOf(last).insertAfter({barrier})
                  : scene.editorOf(*last.children.back()).insertAfter({barrier});
    }
  scene.offer(text("Put '{0}' between the two accesses", barrier), between);
  scene.offer(text("End each trip of the loop with '{0}'", barrier), atEnd);
}

void offerAtomic(Scene& scene) {
  const Action& assignment = scene.core();
  const Value* other = accumulatedIn(assignment);
  if (!other || takesOwnElementsOnly(scene, assignment, *other))
    return;
  if (const KernelSite& site = scene.trial.site; site.offloaded)
    return scene.offer(
        "Make the update atomic",
        makeAtomic(*scene.analysis.syntax, assignment,
                   offloadDirectiveOf(*site.analysis->syntax->statements[site.offloaded->directive])->dialect));

  const Value& target = *assignment.operands[0];
  const Value& source = *assignment.operands[1];
  const llvm::StringRef name = source.op == Operator::Add        ? "atomicAdd"
                               : source.op == Operator::Subtract ? "atomicSub"
                               : callsIntrinsic(source, "max")   ? "atomicMax"
                               : callsIntrinsic(source, "min")   ? "atomicMin"
                               : callsIntrinsic(source, "ior")   ? "atomicOr"
                               : callsIntrinsic(source, "iand")  ? "atomicAnd"
                                                                 : "";
  const bool isReal = target.type.is(TypeCategory::Real);
  if (name.empty() || (!isReal && !(target.type.is(TypeCategory::Integer) && other->type.is(TypeCategory::Integer))))
    return;
  const StatementEditor editor = scene.editorOf(assignment);
  const std::string place = scene.textOf(assignment, target);
  std::string value = scene.textOf(assignment, *other);
  if (other->type != target.type)
    value = text("{0}({1}, {2})", editor.cased(isReal ? "real" : "int"), value, unsigned{target.type.kind});
  const Scope& scope = assignment.scope->enclosingUnit();
  const std::string result = freshName(*assignment.scope, editor.cased("old"));
  const std::string atomic = editor.cased("a") == "a" ? name.str() : name.upper();
  scene.offer(text("Update '{0}' with {1}", place, name),
              together({addDeclarations(*scene.analysis.syntax, scope,
                                        {editor.cased(spellingOf(target.type)) + " :: " + result}),
                        editor.replace({target.span.begin, source.span.end},
                                       text("{0} = {1}({2}, {3})", result, atomic, place, value))}));
}

} // namespace gpuls::fortran::repairing
