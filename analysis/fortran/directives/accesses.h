#pragma once

#include "analysis/fortran/directives/regions.h"

#include <llvm/ADT/MapVector.h>

// What the statements of a parallel loop or region do to each variable.
namespace gpuls::fortran {

struct Access {
  enum class Kind : uint8_t {
    Read,
    Write,
    /// `s = s + x`, `s = max(s, x)` or `if (x > s) s = x`, with its read.
    Update,
    /// It is handed to something that may read or write it.
    Lent,
  };

  Kind kind = Kind::Read;
  const Action* action = nullptr;
  const Value* designator = nullptr;
  /// What an assignment stores. Null where a call, a READ or an ALLOCATE defines the variable.
  const Value* stored = nullptr;
  /// Of an Update, as a reduction clause spells it.
  llvm::StringRef operation;

  bool writes() const { return kind == Kind::Write || kind == Kind::Update; }
  Site site() const { return {action->index, designator->span}; }
};

/// The operation at the top of the value, as a reduction clause spells it. Empty if no reduction has it.
llvm::StringRef reductionOperator(const Value& value);

/// By the variable that each designator starts with. Each list is in the order of the text, with a statement's reads
/// ahead of its write. The index of a DO loop is not written.
using Accesses = llvm::MapVector<const Symbol*, std::vector<Access>>;
Accesses accessesIn(llvm::ArrayRef<const Action*> actions);

/// A condition on which a statement runs.
struct Guard {
  const Value* condition = nullptr;
  /// The statement runs if the condition holds; else if it fails.
  bool holds = true;
  /// It is what a SELECT CASE compares.
  bool selects = false;

  bool operator==(const Guard&) const = default;
};

/// Those of the constructs around the statement, and of the CYCLEs and jumps ahead of it, as far out as the region.
llvm::SmallVector<Guard, 4> guardsOf(const Action& action, const Region& region);

/// The innermost counted loop around the statement that has this index. Null if there is none.
const Action* loopOver(const Symbol& index, const Action& inner);

/// Whether the statement calls anything but intrinsics.
bool callsProcedure(const Action& action);

/// Whether two expressions are written alike. Either may be null.
bool areAlike(const Value* left, const Value* right);
/// Those of all parts of the designator, first to last.
llvm::SmallVector<const Value*, 4> subscriptsOf(const Value& designator);

} // namespace gpuls::fortran
