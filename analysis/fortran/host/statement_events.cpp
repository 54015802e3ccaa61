#include "analysis/fortran/host/statement_events.h"

#include "analysis/fortran/flow/masks.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/device_accesses.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/fortran/sema/intrinsics.h"

namespace gpuls::fortran {
namespace {

using host::Amount;
using host::noPlace;
using Kind = StatementKind;
using Reach = host::Region::Reach;

constexpr size_t streamChevron = 3;

bool namesWhole(const Value& designator, Attribute attribute) {
  return designator.kind != ValueKind::Part && designator.isVariable() && designator.symbol &&
         designator.symbol->has(attribute);
}

const Value* streamOfLaunch(const Action& launch) {
  const Value* named = findKeyword(launch.controls, "stream");
  return named || launch.controls.size() <= streamChevron ? named : &launch.controls[streamChevron]->unwrapped();
}

void collect(const Action& action, std::vector<const Action*>& all) {
  for (const Action* child : action.children) {
    all.push_back(child);
    collect(*child, all);
  }
}

} // namespace

void StatementEvents::atEntry() {
  for (const Symbol* dummy : builder_.body().scope->symbol->dummies) {
    if (dummy && dummy->has(Attribute::IntentOut))
      restart(*dummy);
    // What an internal procedure does to it is not followed.
    if (const host::PlaceId place = dummy && builder_.isShared(*dummy) ? builder_.placeOf(*dummy) : noPlace;
        place != noPlace)
      builder_.add(host::Escape{place}, dummy->location);
  }
  escapeHiddenNames(builder_);
}

void StatementEvents::atExit() {
  if (const Symbol* result = builder_.body().scope->symbol->result)
    if (const host::PlaceId place = builder_.placeOf(*result); place != noPlace)
      builder_.add(host::Escape{place}, builder_.locateStatement());
}

void StatementEvents::at(const Action& action, host::Step& step) {
  action_ = &action;
  if (action.cufLoop || action.definesStatementFunction)
    return;
  if (action.offloaded)
    return directives_.atOffloaded(action);
  noteTests(action, step);
  switch (action.kind) {
  case Kind::Assignment:
    // A library's own type, such as `c_ptr`, has no assignment that could do more.
    if (const Symbol* type = action.operands[0]->type.derived;
        !action.detail || (!action.detail->call && type && type->isBuiltin()))
      return assign(*action.operands[0], *action.operands[1]);
    return action.detail->call ? call(*action.detail)
                               : callUnknown({.span = action.detail->span, .operands = action.operands});
  case Kind::PointerAssignment: return point(*action.operands[0], action.operands[1]);
  case Kind::Nullify:
    for (const Value* pointer : action.operands)
      point(*pointer, nullptr);
    return;
  case Kind::Allocate:
  case Kind::Deallocate:
    for (const Value* control : action.controls)
      // A source is often given only for its shape.
      if (control->name == "source" || control->name == "stream")
        read(control->unwrapped(), /*perhaps=*/true);
      else if (control->name != "mold")
        write(control->unwrapped(), /*perhaps=*/true);
    for (const Value* object : action.operands)
      action.kind == Kind::Allocate ? allocate(*object) : deallocate(*object);
    return;
  case Kind::CufKernel: return launchLoop(action);
  case Kind::Block:
    for (const Symbol* local :
         action.children.empty() ? SymbolList() : SymbolList(action.children.front()->scope->declared))
      if (!local->has(Attribute::Save) && local->owner->kind == ScopeKind::Block)
        restart(*local);
    return;
  case Kind::Call:
    for (const Value* chevron : action.controls)
      read(*chevron);
    if (isLaunch(action) && action.operands.front()->call)
      return callProcedure(*action.operands.front(), builder_.streamOf(streamOfLaunch(action)));
    if (callsIntrinsic(*action.operands.front(), "move_alloc"))
      return moveAllocation(*action.operands.front()->call);
    return action.operands.front()->call ? read(*action.operands.front()) : callUnknown(*action.operands.front());
  default: return walkPlain(action);
  }
}

bool StatementEvents::mayBeEmpty(const Value& designator) {
  if (designator.kind != ValueKind::Part || designator.rank == 0 || !loopAround(*action_))
    return false;
  const auto varies = [&](const Value* bound) { return bound && builder_.amounts().mayVary(*bound); };
  return llvm::any_of(designator.operands.drop_front(), [&](const Value* subscript) {
    return subscript->kind == ValueKind::Range && varies(subscript->operands[0]) != varies(subscript->operands[1]);
  });
}

void StatementEvents::use(const Value& designator, Use kind, bool perhaps) {
  if (kind > Use::Read)
    builder_.noteWrite(variableOf(designator), *action_);
  host::Region region = builder_.regionOf(designator);
  if (region.place == noPlace) {
    // A component that is not followed still needs the variable that it is part of.
    const Symbol& root = *designator.root().symbol;
    const bool mayLack = root.attributes.hasAny({Attribute::Optional, Attribute::Allocatable, Attribute::Pointer});
    if (const host::PlaceId place = mayLack && !perhaps ? builder_.placeOf(root) : noPlace; place != noPlace)
      builder_.add(host::Access{Use::Inquire, {.place = place, .location = builder_.locate(designator.root())}},
                   builder_.locate(designator));
    if (isDeviceOnly(designator.memory) && kind != Use::Inquire)
      builder_.add(host::Wait{builder_.streamOf(nullptr)}, builder_.locate(designator));
    return;
  }
  const Role role = builder_.roleAt(region.place);
  if (builder_.isSettled(region.place))
    return;
  if (kind > Use::Read && role == Role::Data)
    builder_.settle(region.place, *action_);
  const Location location = region.location;
  perhaps |= mayBeEmpty(designator);
  if (isMasked(*action_) && kind > Use::Read)
    region.reach = Reach::Some;
  if (role == Role::Container || role == Role::Opaque || role == Role::Handle) {
    if (!perhaps && (builder_.place(region.place).isOptional || role != Role::Handle))
      builder_.add(host::Access{Use::Inquire, region}, location);
    if (role == Role::Handle && kind > Use::Read && builder_.following() == Following::All)
      builder_.add(host::Point{region.place}, location);
    // A copy of it shares what its pointers point to.
    else if (role == Role::Container && kind != Use::Inquire)
      kind == Use::Read ? escape(designator) : forget(designator);
    return;
  }
  const host::Memory memory = builder_.place(region.place).memory;
  if (memory == host::Memory::Device && kind != Use::Inquire && !perhaps)
    return builder_.add(kind == Use::Read ? host::Copy{{}, region, builder_.streamOf(nullptr)}
                                          : host::Copy{region, {}, builder_.streamOf(nullptr)},
                        location);
  // nvfortran has the runtime copy and reduce whole arrays of managed memory.
  const bool mayUseRuntime = designator.rank != 0 && action_->kind == Kind::Assignment && !designator.memoryByMode;
  if (kind != Use::Inquire && (memory == host::Memory::Device || (memory == host::Memory::Managed && mayUseRuntime)))
    builder_.add(host::Wait{builder_.streamOf(nullptr)}, location);
  if (memory != host::Memory::Pageable || region.reach != Reach::Some || !isRepeated(region.place, kind, perhaps))
    builder_.add(host::Access{kind, std::move(region), perhaps}, location);
}

bool StatementEvents::isRepeated(host::PlaceId place, Use kind, bool perhaps) {
  if (!action_->parent || !isDoLoop(action_->parent->kind) || builder_.hasJumps())
    return false;
  const std::pair stretch(action_->parent, builder_.eventsBesideAccesses());
  if (std::exchange(stretch_, stretch) != stretch)
    usesInStretch_.clear();
  return !usesInStretch_.insert({place, (static_cast<unsigned>(kind) * 2) + (perhaps ? 1 : 0)}).second;
}

void StatementEvents::escape(const Value& designator) {
  if (const host::Region region = builder_.regionOf(designator); region.place != noPlace)
    builder_.add(host::Escape{region.place}, region.location);
}

void StatementEvents::forget(const Value& designator) {
  if (const host::Region region = builder_.regionOf(designator); region.place != noPlace)
    builder_.add(host::Call{.arguments = {{region, /*byReference=*/true}}, .reachesGlobals = false, .mayKeep = false},
                 region.location);
}

void StatementEvents::restart(const Symbol& variable) {
  const bool isAllocatable = variable.has(Attribute::Allocatable);
  const host::PlaceId place =
      isAllocatable || roleOf(variable) == Role::Container ? builder_.placeOf(variable) : noPlace;
  if (place != noPlace && isAllocatable)
    builder_.add(host::Point{.place = place, .isNull = true}, variable.location);
  else if (place != noPlace)
    builder_.add(host::Call{.arguments = {{{place}}}, .reachesGlobals = false, .mayKeep = false}, variable.location);
}

void StatementEvents::assign(const Value& target, const Value& value) {
  if (!target.isVariable()) {
    read(value);
    return read(target);
  }
  const bool isCopy = value.isVariable() && (isDeviceOnly(target.memory) || isDeviceOnly(value.memory)) &&
                      (value.rank != 0 || target.rank == 0) && !mayBeEmpty(target) && !isMasked(*action_);
  isCopy ? readSubscripts(value) : read(value);
  readSubscripts(target);
  const bool reallocates =
      namesWhole(target, Attribute::Allocatable) && !isMasked(*action_) && (value.rank != 0 || target.rank == 0);
  if (const host::PlaceId place = reallocates ? builder_.regionOf(target).place : noPlace; place != noPlace) {
    const bool hasShape = target.kind == ValueKind::Object && builder_.following() == Following::All &&
                          builder_.place(place).elementBytes > 0;
    const Amount bytes =
        hasShape ? builder_.amounts().elementsOf(*target.symbol) * Amount::of(builder_.place(place).elementBytes)
                 : Amount();
    if (builder_.roleAt(place) != Role::Handle)
      builder_.add(
          host::Allocate{.place = place, .memory = builder_.place(place).memory, .bytes = bytes, .replaces = true},
          builder_.locateStatement());
  }
  if (!isCopy)
    return use(target, onlyClears(value) ? Use::Clear : Use::Write, /*perhaps=*/false);
  const auto dataOf = [&](const Value& side, Use kind) {
    host::Region region = side.rank != 0 || isDeviceOnly(side.memory) || side.kind == ValueKind::Part
                              ? builder_.regionOf(side)
                              : host::Region();
    if (builder_.roleAt(region.place) == Role::Data)
      return region;
    use(side, kind, /*perhaps=*/false);
    return host::Region();
  };
  host::Region source = dataOf(value, Use::Read);
  builder_.add(host::Copy{dataOf(target, Use::Write), std::move(source), builder_.streamOf(nullptr)},
               builder_.locateStatement());
}

void StatementEvents::allocate(const Value& object) {
  const Value& whole = object.kind == ValueKind::Part ? *object.operands.front() : object;
  if (!object.isVariable())
    return callUnknown(object);
  readSubscripts(object);
  const host::PlaceId place = builder_.regionOf(whole).place;
  const Role role = builder_.roleAt(place);
  if (!isHostOnly(whole.memory) || whole.memory == Memory::Pinned)
    builder_.add(host::Wait{}, builder_.locate(whole));
  if (place == noPlace || role == Role::Handle)
    return;
  const uint32_t elementBytes = builder_.place(place).elementBytes;
  Amount bytes =
      elementBytes > 0 && (object.kind == ValueKind::Part || whole.rank == 0) ? Amount::of(elementBytes) : Amount();
  for (const Value* bounds : object.kind == ValueKind::Part ? object.operands.drop_front() : ValueList()) {
    const bool isRange = bounds->kind == ValueKind::Range && bounds->operands[0] && bounds->operands[1];
    bytes = bytes *
            (isRange ? builder_.amountOf(*bounds->operands[1]) - builder_.amountOf(*bounds->operands[0]) + Amount::of(1)
                     : builder_.amountOf(*bounds));
  }
  builder_.add(host::Allocate{.place = place,
                              .memory = builder_.place(place).memory,
                              .bytes = bytes,
                              .isFilled = role != Role::Data || action_->detail != nullptr ||
                                          findKeyword(action_->controls, "source") != nullptr,
                              .mayFail = findKeyword(action_->controls, "stat") != nullptr},
               builder_.locate(whole));
  directives_.afterAllocation(whole);
}

void StatementEvents::deallocate(const Value& object) {
  if (!object.isVariable())
    return callUnknown(object);
  readSubscripts(object);
  const host::PlaceId place = builder_.regionOf(object).place;
  if (place == noPlace || builder_.roleAt(place) == Role::Handle) {
    if (object.memory != Memory::Host)
      builder_.add(host::Wait{}, builder_.locate(object));
    return;
  }
  // With `stat=`, it is no fault that there is nothing to free.
  if (findKeyword(action_->controls, "stat"))
    forget(object);
  builder_.add(host::Free{place}, builder_.locate(object));
}

void StatementEvents::point(const Value& pointer, const Value* target) {
  const bool isNull = !target || callsIntrinsic(*target, "null");
  if (!isNull)
    target->isVariable() ? readSubscripts(*target) : read(*target);
  if (!pointer.isVariable())
    return !isNull && target->isVariable() ? escape(*target) : void();
  readSubscripts(pointer);
  const bool isRemapped = pointer.kind == ValueKind::Part;
  host::Point event{builder_.regionOf(isRemapped ? *pointer.operands.front() : pointer).place,
                    isNull ? host::Region() : builder_.regionOf(*target), isNull};
  if (isRemapped)
    event.source.reach = Reach::Some;
  if (builder_.roleAt(event.place) != Role::Data && event.source.place != noPlace)
    builder_.add(host::Escape{event.source.place}, builder_.locateStatement());
  if (event.place != noPlace)
    builder_.add(std::move(event), builder_.locateStatement());
}

void StatementEvents::launchLoop(const Action& directive) {
  std::vector<const Action*> actions;
  collect(directive, actions);
  if (actions.empty())
    return;
  for (const Value* chevron : directive.controls)
    read(*chevron);
  host::Launch launch = launchOf(builder_, actions, builder_.streamOf(streamOfLaunch(directive)));
  launch.blocks |= !directive.operands.empty();
  builder_.add(std::move(launch), builder_.locateStatement());
}

} // namespace gpuls::fortran
