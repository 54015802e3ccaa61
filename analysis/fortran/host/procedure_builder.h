#pragma once

#include "analysis/fortran/host/amounts.h"
#include "analysis/fortran/host/roles.h"

namespace gpuls::fortran {

/// How much of a body's data is followed.
enum class Following : uint8_t {
  /// Its own variables, and no calls: enough for code that has nothing to do with the GPU.
  Locals,
  All,
};

/// Gives the designators of one body their places and regions, and collects the events of its current step.
class ProcedureBuilder {
public:
  ProcedureBuilder(const FileAnalysis& analysis, const Body& body, Following following, bool setsDefaultStream,
                   host::Procedure& procedure);

  const FileAnalysis& analysis() const { return analysis_; }
  const Body& body() const { return body_; }
  Following following() const { return following_; }
  /// The scopes of its BLOCKs.
  llvm::ArrayRef<const Scope*> blocks() const { return blocks_; }
  /// An internal procedure names the body's own variable.
  bool isShared(const Symbol& variable) const { return shared_.contains(&variable); }
  bool hasOptionals() const { return hasOptionals_; }
  Amounts& amounts() { return amounts_ ? *amounts_ : amounts_.emplace(analysis_, body_); }

  /// Events go to the current step, as those of the current statement.
  void moveToStep(flow::Node node) { node_ = node; }
  void moveTo(StatementIndex statement) { statement_ = statement; }
  bool hasJumps() const { return hasJumps_; }
  size_t eventsBesideAccesses() const { return eventsBesideAccesses_; }
  flow::Node lastBusyStep() const { return lastBusyStep_; }
  StatementIndex statement() const { return statement_; }
  void add(host::Event::What what, Location location);
  void addLimit(host::Amount limit) { procedure_.limits.push_back(std::move(limit)); }
  Location locate(const Value& value) const { return analysis_.syntax->locate(statement_, value.span); }
  Location locateStatement() const { return analysis_.syntax->locate(statement_); }

  /// `noPlace` for what is not followed.
  host::PlaceId placeOf(const Symbol& variable);
  host::Place& place(host::PlaceId id) { return procedure_.places[id]; }
  Role roleAt(host::PlaceId id) const { return id == host::noPlace ? Role::None : roles_[id]; }
  /// The value stands in the current statement. It has no place unless it is a designator of what is followed.
  host::Region regionOf(const Value& value);
  /// Only constants are known unless all is followed.
  host::Amount amountOf(const Value& value);
  /// That of a stream argument; the default stream for none.
  host::Stream streamOf(const Value* stream);

  /// A plain local that gets a value before anything reads it needs no place.
  void noteWrite(const Symbol& variable, const Action& action);
  /// Where only locals are followed, nothing can be wrong with an array for the rest of the block that has written it,
  /// until its allocation changes. Its uses there need no events.
  void settle(host::PlaceId place, const Action& writer);
  bool isSettled(host::PlaceId place) const { return statement_ < settledUntil_[place]; }
  void finish();

private:
  bool isFollowed(const Symbol& variable, Role role) const;
  host::PlaceId addPlace(const Symbol& symbol, Role role, host::PlaceId parent);
  host::PlaceId memberOf(host::PlaceId parent, const Symbol& component);
  void narrow(host::Region& region, const Value& part);

  const FileAnalysis& analysis_;
  const Body& body_;
  Following following_;
  bool setsDefaultStream_;
  host::Procedure& procedure_;
  flow::Node node_ = flow::Graph::entry;
  flow::Node lastBusyStep_ = flow::Graph::entry;
  StatementIndex statement_;
  std::optional<Amounts> amounts_;
  llvm::DenseMap<std::pair<host::PlaceId, const Symbol*>, host::PlaceId> places_;
  std::vector<Role> roles_;
  std::vector<StatementIndex> settledUntil_;
  bool hasJumps_ = false;
  size_t eventsBesideAccesses_ = 0;
  std::vector<const Scope*> blocks_;
  bool hasOptionals_ = false;
  /// Its optional arguments may be those that only other builds leave out.
  bool hasConditionals_ = false;
  llvm::DenseSet<const Symbol*> shared_;
};

} // namespace gpuls::fortran
