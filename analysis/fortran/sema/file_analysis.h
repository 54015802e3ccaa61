#pragma once

#include "analysis/fortran/sema/analysis_basis.h"
#include "analysis/fortran/sema/unit.h"
#include "analysis/fortran/sema/value.h"

namespace gpuls::fortran {

/// An executable statement with its meaning. `StatementKind` says what the operands and controls are, except that
/// a CALL's one operand is the call, and that a `!$cuf` directive has its chevrons as controls and, as operands,
/// a Keyword named after the operator for each variable that it reduces. A broken statement has neither.
struct Action {
  StatementKind kind = StatementKind::Unrecognised;
  StatementIndex index = 0;
  const Statement* syntax = nullptr;
  /// Where its names are looked up.
  const Scope* scope = nullptr;
  const Action* parent = nullptr;
  ValueList operands;
  ValueList controls;
  /// The calls in those at any depth, each ahead of those in its arguments, and then that of a defined assignment.
  ValueList calls;
  /// What a construct holds, in order: ELSE, CASE and the END among them. For a `!$cuf` directive, its loop;
  /// for an IF, WHERE or FORALL statement, what it guards.
  llvm::ArrayRef<const Action*> children;
  /// The depth of a `!$cuf` directive, if written; the call behind an assignment that may be a defined one; the type
  /// that an ALLOCATE names, whose one operand is the length or null.
  const Value* detail = nullptr;
  /// The `!$cuf` directive whose loop it is, or lies in.
  const Action* cufLoop = nullptr;
  /// It lies in an OpenACC or OpenMP compute region or routine.
  bool offloaded = false;
  /// It lies in an OpenMP parallel region of its own procedure, so several host threads run it.
  bool threaded = false;
  /// It is no assignment: its first operand names a statement function.
  bool definesStatementFunction = false;

  /// Where it runs. A `!$cuf` loop counts as Device.
  Space space() const { return cufLoop && scope->space == Space::Host ? Space::Device : scope->space; }
};

/// The statements of a procedure, program or module, without those of the procedures that it contains.
struct Body {
  const Scope* scope = nullptr;
  llvm::ArrayRef<const Action*> actions;
  /// Every action at any depth, in the order of the text.
  std::vector<const Action*> all;
};

/// All that is known of one version of a file. Immutable.
struct FileAnalysis {
  /// The file that was asked for. If it is only a piece that another file includes, the rest is that file's.
  FileId file = FileId::None;
  ParsedFilePtr syntax;
  FileSettings settings;
  /// It seems to be a piece, but no active line includes it, so what surrounds it is not known.
  bool lacksContext = false;
  std::vector<UnitPtr> units;
  std::vector<Body> bodies;
  /// Of the bodies; each unit has its own.
  Facts facts;

  /// The external procedures that the bodies looked for; null for those that the project does not define.
  llvm::DenseMap<Name, UnitPtr> externals;
  AnalysisBasis basis;

  /// Those of each unit, then those of the bodies.
  std::vector<const Facts*> allFacts() const {
    std::vector<const Facts*> all;
    all.reserve(units.size() + 1);
    for (const UnitPtr& unit : units)
      all.push_back(&unit->facts);
    all.push_back(&facts);
    return all;
  }
  void forEachScope(llvm::function_ref<void(const Scope&)> visit) const {
    for (const Facts* each : allFacts())
      llvm::for_each(each->scopes, visit);
  }
};

} // namespace gpuls::fortran
