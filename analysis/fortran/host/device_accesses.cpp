#include "analysis/fortran/host/device_accesses.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/host/calls.h"
#include "analysis/fortran/host/device_guards.h"
#include "analysis/fortran/host/use_walker.h"

#include <map>

namespace gpuls::fortran {
namespace {

using host::noPlace;
using Kind = StatementKind;
using Reach = host::Region::Reach;

class DeviceWalker : public UseWalker {
public:
  /// `launch` is null for the body of a device procedure, whose accesses are events of their own.
  DeviceWalker(ProcedureBuilder& builder, llvm::ArrayRef<const Action*> actions, host::Launch* launch)
      : builder_(builder), guards_(actions), launch_(launch) {
    const StatementIndex own = builder.statement();
    bool mayBeEmpty = false;
    for (const Value* limit : guards_.limits())
      if (launch)
        mayBeEmpty |= builder.amountOf(*limit).constant().value_or(1) <= 0;
      else
        builder.addLimit(builder.amountOf(*limit));
    for (const Action* action : actions) {
      action_ = action;
      builder.moveTo(action->index);
      isSkippable_ = mayBeEmpty || guards_.mayBeSkipped(*action);
      walkAction(*action);
    }
    builder.moveTo(own);
  }

private:
  void walkAction(const Action& action) {
    if (action.kind == Kind::Assignment && action.detail)
      return action.detail->call ? call(*action.detail)
                                 : call({.span = action.detail->span, .operands = action.operands});
    if (action.kind == Kind::Assignment && !action.definesStatementFunction) {
      read(*action.operands[1]);
      return write(*action.operands[0]);
    }
    if (action.kind == Kind::PointerAssignment) {
      for (const Value* side : action.operands)
        if (side->isVariable())
          escape(*side);
    } else if (action.kind != Kind::Assignment && action.kind != Kind::CufKernel) {
      walkPlain(action);
    }
  }

  /// A loop takes the host's scalars by value, and gives back those that it reduces.
  void useHostScalar(const Value& designator, Use kind, bool perhaps) {
    const Symbol& variable = variableOf(designator);
    const bool isCertain = !perhaps && !isSkippable_ && (!action_->parent || isDoLoop(action_->parent->kind));
    const auto [isPrivate, isNew] = scalars_.try_emplace(&variable, kind != Use::Read && !isConstantUnderTest());
    if (kind != Use::Read) {
      launch_->blocks |= !isPrivate->second;
      launch_->hasOtherResults |= !isPrivate->second;
      builder_.noteWrite(variable, *action_);
    }
    if (const host::Region region = builder_.regionOf(designator); region.place != noPlace)
      builder_.add(host::Access{kind, region, kind != Use::Read || !isCertain || !isNew}, region.location);
  }

  /// As in `if (a(i) < 0) failed = 1`.
  bool isConstantUnderTest() const {
    return action_->kind == Kind::Assignment && action_->operands[1]->constant.index() != 0 && action_->parent &&
           !isDoLoop(action_->parent->kind);
  }

  void use(const Value& designator, Use kind, bool perhaps) override {
    const Symbol& placed = placingSymbol(designator);
    if (launch_ && !isOnGpu(placed) &&
        llvm::all_of(pathOf(designator), [](const Symbol* part) { return part->rank == 0; }))
      return useHostScalar(designator, kind, perhaps);
    host::Region region = builder_.regionOf(designator);
    const Role role = builder_.roleAt(region.place);
    if (role == Role::Container)
      return escape(designator);
    if (role == Role::None || role == Role::Opaque) {
      if (launch_ && kind > Use::Read)
        launch_->hasOtherResults = true;
      else if (kind > Use::Read && variableOf(designator).owner->isModule())
        builder_.add(host::Access{kind, {}, /*perhaps=*/true}, builder_.locate(designator));
      return;
    }
    if (region.reach == Reach::Some && guards_.startsAtFirst(designator, *action_))
      region = {region.place, Reach::Range, host::Amount::of(0), {}, region.location};
    perhaps |= isSkippable_;
    if (kind == Use::Read)
      perhaps |= guards_.dependsOnValues(*action_) || written_.contains(region.place) ||
                 guards_.mayReadOwnWrite(designator, *action_);
    else if (kind != Use::Inquire)
      written_.insert(region.place);
    add({kind, std::move(region), perhaps});
  }

  /// Only an access that tells more than those before it is kept.
  void add(host::Access access) {
    const int weight = access.perhaps ? 0 : 1 + static_cast<int>(access.region.reach);
    const auto [most, isNew] = weights_.try_emplace({access.region.place, access.kind}, weight);
    if (!isNew && weight <= most->second)
      return;
    most->second = weight;
    const Location location = access.region.location;
    if (launch_)
      launch_->accesses.push_back(std::move(access));
    else
      builder_.add(std::move(access), location);
  }

  void escape(const Value& designator) override {
    const host::Region region = builder_.regionOf(designator);
    if (region.place != noPlace)
      builder_.add(host::Call{.arguments = {{region}}, .reachesGlobals = false, .mayWait = false, .mayKeep = false},
                   region.location);
  }

  void builtIn(const Value& value) {
    const bool isAtomic = value.name.str().starts_with("atomic");
    for (const auto [position, argument] : llvm::enumerate(value.call->arguments)) {
      const Value& actual = *argument.actual;
      const bool isTarget = isAtomic && position == 0;
      const bool isInput =
          isAtomic ? !isTarget
                   : argument.dummy && argument.dummy->attributes.hasAny({Attribute::Value, Attribute::IntentIn});
      read(actual, /*perhaps=*/!isInput && (!isTarget || value.name == "atomicexch"));
      if (!isInput && actual.isVariable())
        use(actual, Use::Write, /*perhaps=*/!isTarget);
    }
  }

  void call(const Value& value) override {
    if (value.call && value.call->named && value.call->named->isBuiltin())
      return builtIn(value);
    const Symbol* callee = value.call ? certainCallee(*value.call) : nullptr;
    const bool isLocal = value.call && value.call->resolution == Resolution::StatementFunction;
    host::Call event{.callee = callee ? calleeName(*callee) : "",
                     .name = value.name.str().str(),
                     .perhaps = isSkippable_,
                     .reachesGlobals = !isLocal,
                     .mayWait = false,
                     .mayKeep = false};
    const auto pass = [&](const Value& actual, const Symbol* dummy, size_t position) {
      const bool isInput = isLocal || (dummy && dummy->attributes.hasAny({Attribute::Value, Attribute::IntentIn}));
      const host::Region region = actual.isVariable() ? builder_.regionOf(actual) : host::Region();
      const Role role = builder_.roleAt(region.place);
      const bool isPassed = callee && dummy && !dummy->has(Attribute::Value) && roleOf(*dummy) != Role::None &&
                            (role == Role::Data || role == Role::Container);
      if (!isPassed) {
        read(actual, /*perhaps=*/!dummy || !dummy->has(Attribute::Value));
        if (!isInput && actual.isVariable())
          use(actual, Use::Write, /*perhaps=*/true);
        return;
      }
      readSubscripts(actual);
      event.perhaps |= written_.contains(region.place);
      if (!isInput)
        written_.insert(region.place);
      event.arguments.resize(std::max(event.arguments.size(), position + 1));
      event.arguments[position] = {.region = region, .isReadOnly = isInput};
    };
    for (const Argument& argument : value.call ? value.call->arguments : llvm::ArrayRef<Argument>()) {
      const auto [dummy, position] =
          callee ? dummyOf(*value.call, *callee, argument) : std::pair(argument.dummy, size_t{0});
      pass(*argument.actual, dummy, position);
    }
    for (const Value* operand : value.call ? ValueList() : value.operands)
      if (operand)
        pass(operand->unwrapped(), nullptr, 0);
    if (launch_) {
      // It is a launch of its own, in which what the loop writes cannot be told from what it reads first.
      event.launch = launch_->stream;
      event.perhaps = launch_->hasOtherResults = true;
    }
    builder_.add(std::move(event), builder_.locate(value));
  }

  ProcedureBuilder& builder_;
  DeviceGuards guards_;
  host::Launch* launch_;
  const Action* action_ = nullptr;
  bool isSkippable_ = false;
  llvm::DenseSet<host::PlaceId> written_;
  std::map<std::pair<host::PlaceId, Use>, int> weights_;
  /// The host's scalars that are named so far, each with whether it is the iteration's own.
  llvm::DenseMap<const Symbol*, bool> scalars_;
};

} // namespace

void addDeviceBody(ProcedureBuilder& builder) { const DeviceWalker walker(builder, builder.body().all, nullptr); }

host::Launch launchOf(ProcedureBuilder& builder, llvm::ArrayRef<const Action*> actions, const host::Stream& stream) {
  host::Launch launch{stream};
  const DeviceWalker walker(builder, actions, &launch);
  return launch;
}

} // namespace gpuls::fortran
