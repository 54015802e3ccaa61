#pragma once

#include "analysis/fortran/launch/writes.h"

namespace gpuls::fortran::launching {

/// What one statement does to one place.
struct Change {
  enum class Kind : uint8_t {
    /// It gets what the steps after the first `matched` lead to in `value`.
    Copy,
    /// As Copy, for the bounds of an array, but only if that had none.
    FirstCopy,
    /// A bound gets what `value` says; see `Write::Kind::Shaping`.
    Shaping,
    /// The call `value` leaves in it what `callee` leaves in `dummy` or, without one, in the place itself.
    Call,
    Reading,
    /// It goes to a procedure whose body is not known, and which most likely only reads it.
    Lending,
    Other,
  };

  Kind kind = Kind::Other;
  const Value* value = nullptr;
  size_t matched = 0;
  Procedure callee{};
  const Symbol* dummy = nullptr;
};

/// Those of one body.
struct Changes {
  llvm::DenseMap<const Action*, Change> direct;
  /// Those statements, and the constructs around them.
  llvm::DenseSet<const Action*> holders;
  StatementIndex first = noStatement;
  StatementIndex last = 0;

  void add(const Action& action, const Change& change);
};

/// How the whole project sets a place.
struct Setting {
  enum class Kind : uint8_t {
    Never,
    /// Only `setter` does, and calls nothing in between, so that others only see the value that it leaves.
    Once,
    /// It is read from outside, and has at most constants for defaults.
    FromOutside,
    /// The calls that lead to `setters` change it.
    Often,
    /// Any call may change it.
    Unknown,
  };

  Kind kind = Kind::Unknown;
  std::vector<Procedure> setters;
  /// Other procedures lend it.
  bool isLent = false;
};

/// A statement that may change a component, in any object.
struct ComponentChange {
  Procedure procedure;
  const Write* write = nullptr;
  Change::Kind kind = Change::Kind::Other;
};

/// Finds the statements that may change a place.
class ChangeFinder {
public:
  explicit ChangeFinder(HostCode& code) : code_(code) {}

  const Writes& writesOf(const Procedure& procedure);
  /// By statements that name it.
  const Changes& ownChanges(const Procedure& procedure, const Place& place);
  /// Also by calls that do not, unless it is set `Once`.
  const Changes& changes(const Procedure& procedure, const Place& place);
  const Setting& settingOf(const Place& place);
  /// In the whole project, of the component or of what the steps lead to in it. Empty if too many files name it.
  std::optional<std::vector<ComponentChange>> changesOfComponent(const Symbol& component, llvm::ArrayRef<Step> steps);
  /// Whether the procedure is one of those, or may lead to one.
  bool mayLeadTo(const Procedure& procedure, llvm::ArrayRef<Procedure> targets);

private:
  using Key = std::pair<const Body*, Place>;

  std::optional<Change> changeBy(const Write& write, const Place& place);
  std::optional<Change> changeByCallee(const Write& write, const Place& place, bool isExact);
  void addAliases(const Procedure& procedure, const Place& place, Changes& changes);
  bool callsMeanwhile(const Procedure& procedure, const Changes& changes);
  Setting findSetting(const Place& place);

  HostCode& code_;
  std::map<const Body*, Writes> writes_;
  std::map<Key, Changes> own_;
  std::map<Key, Changes> all_;
  std::map<Place, Setting> settings_;
  /// The callees that are being looked into.
  llvm::SmallVector<const Body*> entered_;
};

} // namespace gpuls::fortran::launching
