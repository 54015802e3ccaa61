#pragma once

#include "analysis/fortran/edit/statement_editor.h"
#include "analysis/fortran/launch/sites.h"
#include "analysis/fortran/launch/trial.h"

namespace gpuls::fortran::repairing {

/// Where a fault shows, and the repairs that have been thought of.
struct Scene {
  const Trial& trial;
  const runs::Witness& witness;
  const FileAnalysis& analysis;
  /// Where an IF guards the statement, the IF.
  const Action& statement;
  std::vector<Fix> fixes;

  StatementEditor editorOf(const Action& action) const { return {*analysis.syntax, action.index}; }
  std::string textOf(const Action& action, const Value& value) const { return editorOf(action).written(value.span); }
  /// The statement itself, or what it guards.
  const Action& core() const {
    return statement.kind == StatementKind::If && !statement.children.empty() ? *statement.children.front() : statement;
  }
  void offer(std::string title, Edits edits) {
    if (!edits.empty() && areApart(edits))
      fixes.push_back({std::move(title), Safety::Unsafe, std::move(edits)});
  }
};

/// For a subscript or an access that leaves its array.
void offerGuards(Scene& scene);
void offerBarriers(Scene& scene);
void offerAtomic(Scene& scene);
void offerWiderInteger(Scene& scene);
void offerFirstValue(Scene& scene);
void offerLargerGrid(Scene& scene);

/// For an assignment that joins its target with one other value: that value. Else null.
const Value* accumulatedIn(const Action& assignment);

} // namespace gpuls::fortran::repairing
