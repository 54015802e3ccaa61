#pragma once

#include "analysis/runs/inputs.h"

namespace gpuls::runs {

/// Other numbers that the program may just as well have. What they take away was no fault of the kernel's.
struct Challenge {
  Scenario scenario;
  /// A size is so small that loops make one trip, or the grid has one block. That hides a race, and does not excuse it.
  bool hidesRaces = false;
};

/// Chooses numbers for the inputs of a launch, as far as the host code allows them.
class Scenarios {
public:
  explicit Scenarios(const Launch& launch);

  /// Empty if no numbers were found with which the launch is reached and can start.
  std::optional<Scenario> first() const;
  /// The most telling come first.
  std::vector<Challenge> challenges() const;

private:
  /// The launch's conditions and limits that do not hold, each by the terms that it is about.
  using Objections = std::vector<llvm::ArrayRef<Term>>;

  /// Fits each input to its divisors, and works out all terms.
  Choice settled(Choice choice) const;
  Objections objectionsTo(const Choice& values) const;
  /// What an input might become, to take the objections away.
  std::vector<int64_t> candidatesAgainst(llvm::ArrayRef<Term> objected, const Choice& values) const;
  /// Changes inputs other than those `kept`, one at a time, until nothing speaks against them. A detour is a change
  /// that trades one objection for others, as when two inputs must stay equal.
  std::optional<Choice> repaired(Choice choice, std::vector<Term> kept, unsigned detoursLeft) const;
  /// A leading dimension that has room for each of the first choice's sizes.
  int64_t roomyRow() const;
  Scenario scenarioOf(const Choice& values) const;

  const Launch& launch_;
  std::vector<Input> inputs_;
  std::optional<Choice> first_;
};

} // namespace gpuls::runs
