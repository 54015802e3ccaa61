#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/host/calls.h"
#include "analysis/fortran/host/statement_events.h"
#include "analysis/fortran/sema/intrinsics.h"

namespace gpuls::fortran {
namespace {

using host::noPlace;

const Value unknownTarget;

bool isInput(const Symbol* dummy) {
  return dummy && !dummy->has(Attribute::Pointer) && dummy->attributes.hasAny({Attribute::Value, Attribute::IntentIn});
}

/// Several files define its module, and the user may mean another.
bool hasNamesake(const Symbol& callee, const Unit& user) {
  const Unit* home = &callee.unit();
  return llvm::is_contained(user.tiedModules, home) || llvm::any_of(user.links, [&](const auto& link) {
           return link.second.guessed && link.second.unit.get() == home;
         });
}

bool mayBePointedTo(const Value& actual) {
  return llvm::any_of(pathOf(actual), [](const Symbol* part) {
    return part->attributes.hasAny({Attribute::Target, Attribute::Pointer});
  });
}

} // namespace

void StatementEvents::call(const Value& value) {
  if (!value.call)
    return callUnknown(value);
  const Call& called = *value.call;
  if (called.resolution == Resolution::StatementFunction) {
    for (const Argument& argument : called.arguments)
      read(*argument.actual, /*perhaps=*/true);
  } else if (!(called.named && called.named->isBuiltin()) &&
             !(called.procedure && called.procedure->isBuiltin() && called.named &&
               called.named->kind == SymbolKind::Generic)) {
    callProcedure(value, std::nullopt);
  } else if (isInquiry(called)) {
    for (const Argument& argument : called.arguments)
      if (argument.actual->isVariable() && value.name != "c_sizeof")
        escape(*argument.actual);
  } else if (value.name == "c_f_pointer") {
    for (const Argument& argument : called.arguments)
      if (argument.keyword ? argument.keyword.name == "fptr" : &argument == called.arguments.data() + 1)
        point(*argument.actual, &unknownTarget);
      else
        read(*argument.actual, /*perhaps=*/true);
  } else if (!directives_.atCall(value) && !callRuntime(value)) {
    callLibrary(value);
  }
}

void StatementEvents::callUnknown(const Value& value) {
  // A procedure that is only named is not called here, and the variables of a procedure's namelist have escaped.
  const bool isModuleNamelist =
      value.symbol && value.symbol->kind == SymbolKind::Namelist && value.symbol->owner->isModule();
  if (value.kind == ValueKind::Procedure && !isModuleNamelist)
    return;
  host::Call event{.name = value.name.str().str()};
  for (const Value* operand : value.operands) {
    const Value* actual = operand ? &operand->unwrapped() : nullptr;
    if (actual && value.op != Operator::None &&
        (actual->kind != ValueKind::Object || roleOf(*actual->symbol) == Role::Scalar))
      read(*actual, /*perhaps=*/true);
    else if (actual)
      pass({actual}, nullptr, /*isFollowed=*/false, event.arguments.emplace_back());
  }
  for (host::Argument& argument : event.arguments)
    argument.byReference = true;
  builder_.add(std::move(event), builder_.locate(value));
}

bool StatementEvents::pass(const Argument& argument, const Symbol* dummy, bool isFollowed, host::Argument& passed) {
  const Value& actual = *argument.actual;
  passed.isDefaultStream = actual.integer() == 0;
  if (isFollowed)
    passed.value = builder_.amountOf(actual);
  if (!actual.isVariable()) {
    read(actual);
    return false;
  }
  readSubscripts(actual);
  passed.mayBeAbsent = actual.kind == ValueKind::Object && actual.symbol->has(Attribute::Optional);
  if (!isInput(dummy))
    builder_.noteWrite(variableOf(actual), *action_);
  const host::Region region = builder_.regionOf(actual);
  const Role role = builder_.roleAt(region.place);
  const Symbol* declared = argument.dummy;
  const bool isWhole = actual.kind != ValueKind::Part;
  if (role != Role::None && declared && !declared->isAllocatableOrPointer() && !declared->type.is(TypeCategory::Any) &&
      !declared->ignored.type && !declared->has(Attribute::Optional) &&
      ((builder_.place(region.place).isOptional && !declared->isBuiltin()) ||
       (isWhole && isOnGpu(placingSymbol(actual)))))
    builder_.add(host::Access{Use::Inquire, region}, region.location);
  const Role dummyRole = dummy ? roleOf(*dummy) : Role::None;
  const bool isByValue = dummy && dummy->has(Attribute::Value);
  const bool isScalarCopy = role == Role::Scalar || role == Role::None || (role != Role::Handle && isByValue) ||
                            (role == Role::Data && dummyRole == Role::Scalar);
  if (isScalarCopy) {
    if (role != Role::None || !isWhole || actual.kind == ValueKind::Component)
      use(actual, Use::Read, /*perhaps=*/!isByValue || dummy->has(Attribute::Optional));
    if (role != Role::None && !isInput(dummy))
      use(actual, Use::Write, /*perhaps=*/true);
    if (role != Role::None && !isByValue && mayBePointedTo(actual))
      escape(actual);
    return false;
  }
  passed.isReadOnly = isInput(dummy);
  passed.byReference = role == Role::Container || role == Role::Handle ||
                       (dummy && (dummy->isAllocatableOrPointer() || (dummy->isBuiltin() && dummy->ignored.type)));
  if (builder_.isSettled(region.place) && !passed.byReference && !mayBePointedTo(actual) && dummy)
    return false;
  if (role == Role::Data && !passed.isReadOnly && !passed.byReference)
    builder_.settle(region.place, *action_);
  passed.region = region;
  // The callee gives no events for a dummy that it takes for something else.
  if (isFollowed && dummyRole != role) {
    builder_.add(host::Call{.arguments = {passed}, .reachesGlobals = false, .mayKeep = mayBePointedTo(actual)},
                 region.location);
    passed.region = {};
  }
  return mayBePointedTo(actual);
}

void StatementEvents::callProcedure(const Value& value, const std::optional<host::Stream>& launch) {
  const Call& called = *value.call;
  const Symbol* callee = certainCallee(called);
  // A call that is in error, or that may be meant for another module, is not taken for what it names.
  if (callee && (launch.has_value() != (callee->space == Space::Kernel) || hasNamesake(*callee, *action_->scope->unit)))
    callee = nullptr;
  const bool isFollowed = callee && builder_.following() == Following::All && !callee->has(Attribute::Elemental) &&
                          (launch || callee->space == Space::Host);
  const bool isOfC =
      called.procedure && called.procedure->has(Attribute::Bind) && !called.definition && !callee && !launch;
  host::Call event{.callee = isFollowed ? calleeName(*callee) : "",
                   .name = (called.named ? called.named->spelling : value.name.str()).str(),
                   .launch = launch,
                   .reachesGlobals = !isOfC,
                   // MPI and FFTW go on using a buffer after the call.
                   .mayKeep = !callee && !launch};
  if (isFollowed)
    event.arguments.resize(callee->dummies.size(), {.isAbsent = true});
  for (const Argument& argument : called.arguments) {
    const auto [dummy, position] = callee ? dummyOf(called, *callee, argument) : std::pair(argument.dummy, size_t{0});
    host::Argument passed;
    event.mayKeep |= pass(argument, dummy, isFollowed, passed) && !event.launch;
    event.reachesGlobals |= argument.actual->kind == ValueKind::Procedure;
    passed.byReference |= called.resolution != Resolution::Explicit && called.resolution != Resolution::Implicit;
    if (isFollowed && dummy)
      event.arguments[position] = std::move(passed);
    else if (passed.region.place != noPlace)
      event.arguments.push_back(std::move(passed));
  }
  if (matters(event))
    builder_.add(std::move(event), builder_.locate(value));
}

bool StatementEvents::matters(const host::Call& event) const {
  // Under a test, it may be what ends the program on an error.
  return builder_.following() == Following::All || !event.arguments.empty() ||
         (action_->parent && !loopAround(*action_));
}

void StatementEvents::moveAllocation(const Call& call) {
  for (const Argument& argument : call.arguments)
    if (argument.actual->isVariable()) {
      readSubscripts(*argument.actual);
      builder_.noteWrite(variableOf(*argument.actual), *action_);
      forget(*argument.actual);
    }
  const Value* from = intrinsicArgument(call, "from");
  if (const host::PlaceId place = from ? builder_.regionOf(*from).place : noPlace; place != noPlace)
    builder_.add(host::Point{.place = place, .isNull = true}, builder_.locateStatement());
}

} // namespace gpuls::fortran
