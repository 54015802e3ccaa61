#pragma once

#include "analysis/fortran/sema/file_analysis.h"
#include "analysis/host/events.h"

namespace gpuls::fortran {

/// The sizes, bounds and subscripts of one body, as far as they are the same wherever in it they are worked out.
class Amounts {
public:
  struct Dimension {
    host::Amount lower;
    host::Amount upper;

    host::Amount extent() const { return upper - lower + host::Amount::of(1); }
  };
  using Shape = llvm::SmallVector<Dimension, 3>;
  /// Values for variables that change, such as the index of a loop on its last trip.
  using Bindings = llvm::SmallDenseMap<const Symbol*, host::Amount, 4>;

  Amounts(const FileAnalysis& analysis, const Body& body);

  host::Amount of(const Value& value, const Bindings& bindings = Bindings());
  /// A dimension for each that the variable has. An allocatable has the bounds of its only ALLOCATE.
  Shape shapeOf(const Symbol& array);
  host::Amount elementsOf(const Symbol& array);
  /// That ALLOCATE, or null.
  const Action* allocationOf(const Symbol& array) const { return changes_.lookup(&array).allocation; }
  /// It names a variable that changes in a loop, or calls a function of the user.
  bool mayVary(const Value& value) const;
  /// For `host::Procedure::inputs`.
  const std::vector<uint32_t>& inputs() const { return inputs_; }

private:
  struct Changes {
    unsigned count = 0;
    bool inLoop = false;
    /// What the only change assigns.
    const Value* value = nullptr;
    unsigned allocations = 0;
    const Action* allocation = nullptr;
    const Value* allocated = nullptr;
    /// Arrays that are assigned to the whole, which takes their shape.
    llvm::SmallVector<const Value*, 1> assigned;
  };

  void noteAllocations(const Action& action);
  void noteChangesByCallees();
  /// Only callees in the same file are looked into.
  bool isChangedByCalleeAfterUse(const Symbol& variable);
  host::Amount ofVariable(const Symbol& variable);
  host::Amount ofInquiry(const Value& call, const Bindings& bindings);
  host::Amount inputFor(const void* key, size_t part, uint32_t position = host::noPosition);
  Shape allocatedShape(const Symbol& array, const Changes& changes);

  const FileAnalysis& analysis_;
  const Body& body_;
  std::optional<llvm::DenseMap<const Symbol*, StatementIndex>> lastChangesByCallees_;
  llvm::DenseMap<const Symbol*, Changes> changes_;
  bool hasJumps_ = false;
  llvm::DenseMap<const Symbol*, host::Amount> variables_;
  llvm::DenseMap<const Symbol*, Shape> shapes_;
  llvm::DenseMap<std::pair<const void*, size_t>, uint32_t> numbers_;
  std::vector<uint32_t> inputs_;
  unsigned depth_ = 0;
};

/// Null outside all loops.
const Action* loopAround(const Action& action);
/// Among the dummies of the procedure that declares it.
uint32_t positionOf(const Symbol& dummy);

} // namespace gpuls::fortran
