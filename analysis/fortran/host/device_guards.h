#pragma once

#include "analysis/fortran/sema/file_analysis.h"

namespace gpuls::fortran {

/// Tells which statements of device code some thread is sure to run, and which elements its first thread takes.
class DeviceGuards {
public:
  /// All the actions of a device procedure or a loop nest, in order.
  explicit DeviceGuards(llvm::ArrayRef<const Action*> actions);

  /// It depends on a test that all threads answer alike, such as that of a flag.
  bool mayBeSkipped(const Action& action) const { return holds_.lookup(&action) == Hold::Flag; }
  /// It depends on such a test, or on what an array holds.
  bool dependsOnValues(const Action& action) const { return holds_.lookup(&action) != Hold::Threads; }
  /// Whether the array's first element is among those that the designator stands for.
  bool startsAtFirst(const Value& designator, const Action& action) const;
  /// An earlier trip of a loop of the thread's own may have written what it reads.
  bool mayReadOwnWrite(const Value& designator, const Action& action) const;
  /// The variables that bound a loop or an index from above.
  std::vector<const Value*> limits() const;

private:
  /// What decides whether a statement runs, from the least doubt to the most.
  enum class Hold : uint8_t { Threads, Data, Flag };

  bool readsData(const Value& value) const;
  Hold holdOf(const Action& construct) const;
  void findHolds();
  bool differsBetweenThreads(const Value& value) const;
  bool isUniformTest(const Value& test) const;
  bool isUpperLimit(const Action& test) const;
  void noteAssignment(const Action& action);

  llvm::ArrayRef<const Action*> actions_;
  /// The scalars that hold something of the thread's index, and those that hold something of an array.
  llvm::DenseSet<const Symbol*> varying_;
  llvm::DenseSet<const Symbol*> loaded_;
  /// Each index, with whether it starts at one and nothing else sets it.
  llvm::DenseMap<const Symbol*, bool> indices_;
  /// For each inner loop, the arrays that it assigns.
  llvm::DenseSet<std::pair<const Action*, const Symbol*>> assignedInLoop_;
  llvm::DenseMap<const Action*, Hold> holds_;
  bool hasOnlyUpperLimits_ = true;
};

} // namespace gpuls::fortran
