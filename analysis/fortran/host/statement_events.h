#pragma once

#include "analysis/fortran/host/directive_events.h"
#include "analysis/fortran/host/use_walker.h"

namespace gpuls::fortran {

/// Gives the builder the events of the statements that the host runs.
class StatementEvents : private UseWalker {
public:
  StatementEvents(ProcedureBuilder& builder, DirectiveEvents& directives)
      : builder_(builder), directives_(directives) {}

  void atEntry();
  /// Also adds what the outcome of its test shows to the step.
  void at(const Action& action, host::Step& step);
  void atExit();

private:
  // statement_events.cpp
  void use(const Value& designator, Use kind, bool perhaps) override;
  void escape(const Value& designator) override;
  void assign(const Value& target, const Value& value);
  void allocate(const Value& object);
  void deallocate(const Value& object);
  void point(const Value& pointer, const Value* target);
  void launchLoop(const Action& directive);
  /// Its allocatable parts are deallocated, as on entry to its BLOCK.
  void restart(const Symbol& variable);
  /// Anything may have happened to it.
  void forget(const Value& designator);
  bool mayBeEmpty(const Value& designator);
  /// The same loop has just used some elements in the same way, with nothing between but other such uses.
  bool isRepeated(host::PlaceId place, Use kind, bool perhaps);

  // test_events.cpp
  void assume(const Value& test, bool outcome, std::vector<host::Assumption>& assumptions);
  bool testsSize(const Action& construct);
  void noteTests(const Action& action, host::Step& step);

  // call_events.cpp
  void call(const Value& value) override;
  void callProcedure(const Value& value, const std::optional<host::Stream>& launch);
  /// Returns whether the callee can keep its address.
  bool pass(const Argument& argument, const Symbol* dummy, bool isFollowed, host::Argument& passed);
  void callUnknown(const Value& value);
  bool matters(const host::Call& event) const;
  void moveAllocation(const Call& call);

  // runtime_events.cpp
  bool callRuntime(const Value& value);
  void copy(const Value& value);
  void set(const Value& value);
  host::Region countedRegion(const Value& buffer, const Value* count);

  // library_events.cpp
  void callLibrary(const Value& value);

  ProcedureBuilder& builder_;
  DirectiveEvents& directives_;
  const Action* action_ = nullptr;
  std::pair<const Action*, size_t> stretch_;
  llvm::SmallDenseSet<std::pair<host::PlaceId, unsigned>, 16> usesInStretch_;
};

} // namespace gpuls::fortran
