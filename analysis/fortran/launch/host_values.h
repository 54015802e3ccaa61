#pragma once

#include "analysis/fortran/launch/arithmetic.h"
#include "analysis/fortran/launch/changes.h"

namespace gpuls::fortran::launching {

/// One run of a procedure.
struct Frame {
  Procedure procedure;
  /// Null if it is not known. Ask `HostValues::callerOf`.
  Frame* caller = nullptr;
  const Action* action = nullptr;
  const Value* call = nullptr;
  bool isCallerSettled = false;
  /// It holds the launch, or a call that leads to it.
  bool leadsToLaunch = false;
};

/// Just ahead of a statement or, without one, on entry.
struct Point {
  Frame* frame;
  const Action* action = nullptr;
};

/// What the host's integers and logicals hold on the way to one launch, as terms. It walks back from where a value is
/// used to where it is set. What it cannot follow is an input, which stands for one value only.
class HostValues {
public:
  /// `variant` chooses among the callers of the first procedure on the way that has several.
  /// Without a launch, the point is the procedure's entry, and nothing is known of its caller.
  HostValues(HostCode& code, ChangeFinder& changes, const Procedure& procedure, const Action* launch, size_t variant);

  Arithmetic& arithmetic() { return arithmetic_; }
  Point launchPoint() const { return launch_; }
  /// Whether a greater `variant` would choose another caller.
  bool hasFurtherVariant() const { return hasFurtherVariant_; }

  /// An integer or a logical.
  Term valueOf(const Value& value, Point point);
  /// What the steps lead to, in a value of any type.
  Term partOf(const Value& value, llvm::ArrayRef<Step> steps, Point point);
  Term valueOf(const Place& place, Point point);
  /// Empty for a section, and for what is no variable or constant.
  std::optional<Place> placeOf(const Value& designator, Point point);
  /// The actual argument of one of the frame's dummies, with the call's point. Empty if that is not known.
  std::optional<std::pair<const Value*, Point>> actualOf(const Symbol& dummy, Frame& frame);
  /// Where the selector of an associate name, or the bounds of a local, are worked out.
  std::optional<Point> declarationPoint(const Symbol& symbol, Point point);

  /// All that is known to hold at the launch, in the procedures that have been looked into.
  std::vector<Term> conditions();
  /// After `conditions`: a test that could not be followed, as for a power of two, has looked at the input.
  bool isRestricted(Term input) const { return restricted_.contains(input); }

private:
  /// Empty where an array has no bounds, and on a path that leads elsewhere.
  using Held = std::optional<Term>;
  using Actions = llvm::ArrayRef<const Action*>;
  enum class Moment : uint8_t { Before, After, EachTrip };
  /// A real that is the quotient of two integers.
  struct Quotient {
    Term dividend;
    Term divisor;
  };

  // Frames: host_frames.cpp
  Frame& frameOf(const Procedure& procedure);
  Frame* callerOf(Frame& frame);
  Frame& frameCalledAt(Point point, const Value& call, const Procedure& callee);
  void addConditions(Point point, std::vector<Term>& conditions);
  void addGuard(Point guard, bool mustStop, std::vector<Term>& conditions);
  /// Notes the integers that the test passes to a function, other than one whose meaning terms can hold.
  void noteRestricted(const Value& test, Point point, bool isFollowed);
  /// That the branch is the one taken, if none before it is. An IF is its own first branch.
  Term testOf(const Action& branch, Frame& frame);

  // Places: host_values.cpp
  Held held(const Place& place, Point point);
  Held declaredBound(const Place& place, Point point);
  Held walkBack(Frame& frame, const Action* parent, size_t position, const Place& place);
  Held before(Point point, const Place& place);
  Held after(Point point, const Place& place);
  Held afterChange(Point point, const Change& change, const Place& place);
  Held afterBranches(Point point, const Place& place);
  Held onEntry(Frame& frame, const Place& place);
  Held onExit(Frame& frame, const Place& place);
  Term loopVariable(Point loop, const Place& place);
  Term inputAt(Point point, Moment moment, const Place& place);
  Held remember(Point point, Moment moment, const Place& place, llvm::function_ref<Held()> work);
  Term newInput(const Place& place);

  // Sizes that an object keeps: host_components.cpp
  Held keptBound(const Place& bound, Point point);
  Held findKeptBound(const Place& bound, Point point);
  Held boundLeftBy(const ComponentChange& allocation, const Place& bound, Point point);
  /// The launch will know it only as an input, so the code that sets it must know no more.
  bool mayBeAnySize(const Place& size, const Action& allocation, bool isSetLater);
  /// The object's integer components that are set in one procedure alone, by what they hold once it is allocated.
  std::map<Term, Step> sizesKeptBy(const Place& object, const Action& allocation, llvm::ArrayRef<Term> wanted);

  // Expressions: host_expressions.cpp
  Held project(const Value& value, llvm::ArrayRef<Step> steps, Point point);
  Held boundOf(const Value& array, const Step& bound, Point point);
  Held boundOfSection(const Value& section, const Step& bound, Point point);
  Held shapedBound(const Value& item, const Step& bound, Point point);
  Held compute(const Value& value, Point point);
  Held operation(const Value& value, Point point);
  Held intrinsic(const Value& value, Point point);
  Held inquiry(const Value& value, Point point);
  Held result(const Value& call, llvm::ArrayRef<Step> steps, Point point);
  std::optional<Quotient> quotientOf(const Value& value, Point point);
  Constant constantAt(const Value& value, Point point);
  Term unknown(const Value& value, llvm::ArrayRef<Step> steps, Point point);
  /// Past that, all is an input.
  bool isSpent() const;

  HostCode& code_;
  ChangeFinder& changes_;
  Arithmetic arithmetic_;
  std::deque<Frame> frames_;
  /// The frame that stands for a procedure wherever no call tells another.
  std::map<const Body*, Frame*> usualFrames_;
  std::map<std::pair<const Frame*, const Value*>, Frame*> calledFrames_;
  Point launch_;
  std::optional<size_t> variant_;
  bool hasFurtherVariant_ = false;
  std::map<std::tuple<const Frame*, const Action*, Moment, Place>, Held> places_;
  std::map<std::tuple<const Frame*, const Action*, Moment, Place>, Term> inputs_;
  std::map<std::tuple<const Frame*, const Value*, Steps>, Term> values_;
  std::map<std::pair<const Frame*, const Action*>, Term> tests_;
  std::map<std::tuple<const Frame*, const Action*, Place>, Held> keptBounds_;
  /// The ranges of loop variables.
  std::vector<Term> ranges_;
  llvm::DenseSet<Term> restricted_;
  /// These are the values at an ALLOCATE, of which another launch asks.
  bool isOfAllocation_ = false;
  unsigned depth_ = 0;
};

inline bool fitsTerm(const Type& type) { return type.is(TypeCategory::Integer) || type.is(TypeCategory::Logical); }
/// The statements of which it is one.
llvm::ArrayRef<const Action*> siblingsIn(const Action* parent, const Frame& frame);
/// Control does not go on to the next statement.
bool leaves(const Action& action);

} // namespace gpuls::fortran::launching
