#include "analysis/fortran/directives/used_variables.h"

#include "analysis/fortran/directives/sharing.h"
#include "analysis/fortran/flow/loop_index.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/intrinsics.h"

namespace gpuls::fortran {
namespace {

/// Whether a region between the statement and `outer` gives it a copy that owes nothing to the original.
bool isPrivateWithin(const FileRegions& regions, const Region& outer, StatementIndex statement,
                     const Symbol& variable) {
  for (const Region* inner = regions.around(statement, outer.dialect()); inner && inner != &outer;
       inner = inner->parent)
    if (holdsLoopOver(inner->loops, variable) || llvm::any_of(inner->clauses, [&](const RegionClause& clause) {
          return clause.is("private") && clause.lists(variable);
        }))
      return true;
  return false;
}

} // namespace

std::vector<UsedVariable> variablesUsedIn(const FileRegions& regions, const Region& region) {
  std::vector<UsedVariable> used;
  llvm::DenseSet<const Symbol*> seen;
  for (const Action* action : region.actions) {
    forEachValue(*action, [&](const Value& whole) {
      // The index of an implied DO belongs to its statement.
      walk(whole, [&](const Value& part) {
        if (part.kind == ValueKind::ImpliedDo)
          seen.insert(part.operands.front()->symbol);
        return true;
      });
      walk(whole, [&](const Value& part) {
        const Symbol* variable = part.kind == ValueKind::Object && part.isVariable() ? part.symbol : nullptr;
        if (variable && !seen.contains(variable) && !variable->isBuiltin() && !isDeclaredIn(region, *variable) &&
            !isPrivateWithin(regions, region, action->index, *variable)) {
          seen.insert(variable);
          used.push_back({variable, {action->index, part.span}});
        }
        return !part.call || !isInquiry(*part.call);
      });
    });
  }
  return used;
}

} // namespace gpuls::fortran
