#pragma once

#include "analysis/fortran/sema/file_analysis.h"

#include <map>

namespace gpuls::fortran {

/// The values of a file's local variables, wherever one assignment is the last on every path.
/// A body is followed when it is first asked about.
class KnownValues {
public:
  /// A value and the statement that it stands in.
  struct Placed {
    const Value* value = nullptr;
    const Action* action = nullptr;
  };

  explicit KnownValues(const FileAnalysis& analysis);

  /// Values are those ahead of the statement; for a DO WHILE, ahead of its first trip.
  /// Looks through parentheses, and through integers, logicals and structures to what was last assigned to them.
  Placed resolve(Placed use) const;
  Constant evaluate(Placed use) const;
  /// The expression for x, y or z of a grid or a block. Null for y and z of a plain number, and if it is not known.
  Placed extent(Placed shape, size_t axis) const;

  /// A scalar that only those statements of its procedure can change which name it.
  bool isPrivate(const Symbol& variable) const;

private:
  /// For each statement and each variable that it names.
  using LastAssignments = llvm::DenseMap<std::pair<const Action*, const Symbol*>, const Action*>;

  const LastAssignments& assignmentsIn(const Scope& procedure) const;
  void findEscapes(const Body& body);

  const ParsedFile& file_;
  llvm::DenseMap<const Scope*, const Body*> bodies_;
  /// An internal procedure, a namelist or `loc` can change them.
  llvm::DenseSet<const Symbol*> escaped_;
  /// Procedures with a statement that could not be read, and so may define anything.
  llvm::DenseSet<const Scope*> broken_;
  mutable std::map<const Scope*, LastAssignments> assignments_;
  mutable llvm::DenseMap<const Value*, Constant> evaluated_;
  mutable unsigned depth_ = 0;
};

} // namespace gpuls::fortran
