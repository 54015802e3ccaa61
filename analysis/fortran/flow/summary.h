#pragma once

#include "analysis/fortran/flow/known_values.h"

#include <set>

namespace gpuls::fortran {

/// Names a procedure in a way that outlasts edits.
struct ProcedureKey {
  FileId file = FileId::None;
  /// With the names of the units around it.
  std::string path;

  auto operator<=>(const ProcedureKey&) const = default;
};

/// Empty unless the symbol is that of a body: not for an interface, a dummy or what is built in.
std::optional<ProcedureKey> procedureKeyOf(const Symbol& procedure);

/// What callers need to know of the body of a kernel or a device procedure. It rests on that body alone.
struct Summary {
  struct Effects {
    /// Dummies that a statement which can run assigns, and those that any statement may define.
    std::set<std::string> assigned;
    std::set<std::string> perhapsDefined;
    /// The shared variables that it names.
    std::set<std::string> sharedInUse;
    bool usesGridDim = false;

    // Only of a device procedure.
    /// It has a barrier, or calls what is not known.
    bool mayWait = false;
    bool alwaysWaits = false;
    /// Each with whether every path calls it.
    std::map<ProcedureKey, bool> callees;

    bool operator==(const Effects&) const = default;
  };

  Effects effects;
  /// Its first, if any. Callers do not depend on where that is.
  Location barrier;

  bool assigns(const Symbol& dummy) const { return effects.assigned.contains(dummy.name.str().str()); }
  bool mayDefine(const Symbol& dummy) const { return effects.perhapsDefined.contains(dummy.name.str().str()); }
  bool uses(const Symbol& shared) const { return effects.sharedInUse.contains(shared.name.str().str()); }
};

Summary summarise(const ParsedFile& file, const Body& body, const KnownValues& values);

/// A barrier of the whole block.
bool isBarrier(const Value& call);
/// The user's procedure that a call is sure to lead to. Null if there is none, or it is not known.
const Symbol* bodyCalled(const Call& call);
/// A subroutine that is neither built in nor `bodyCalled`.
bool callsUnknown(const Value& call);

} // namespace gpuls::fortran
