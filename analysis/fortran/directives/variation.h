#pragma once

#include "analysis/fortran/directives/accesses.h"

namespace gpuls::fortran {

using SymbolSet = llvm::DenseSet<const Symbol*>;

/// The variables that may hold other values in another iteration of a loop, or in another thread. It disregards the
/// order of statements. The index of an inner loop does not vary if every iteration runs through some of the same
/// values.
class Variation {
public:
  /// The variable is a loop's index, or is each thread's own.
  void addSource(const Symbol& variable) {
    varying_.insert(&variable);
    identifying_.insert(&variable);
  }
  /// Its value is unknown, or comes from an earlier iteration.
  void addUnknown(const Symbol& variable) { varying_.insert(&variable); }
  /// As that, but of a structure only the component that the designator names.
  void addUnknown(const Value& designator);
  /// Adds what the statements, which lie in the region, derive from those.
  void follow(llvm::ArrayRef<const Action*> actions, const Region& region);

  /// It names a varying variable.
  bool depends(const Value& value) const;
  /// Also if it calls something impure, or is not known.
  bool mayVary(const Value& value) const;
  /// Whether the guard may admit only one iteration or thread, as `i == 1` does.
  bool singlesOut(const Guard& guard) const;
  /// It is worked out from a source or from the thread's number with no look-up in an array.
  bool identifies(const Value& value) const;

private:
  bool follow(const Action& action, const Region& region);
  size_t size() const;

  SymbolSet varying_;
  SymbolSet identifying_;
  /// The structures of which only some components vary, and those components, whichever structure they are of.
  SymbolSet partlyVarying_;
  SymbolSet varyingComponents_;
};

} // namespace gpuls::fortran
