#include "analysis/host/interpreter.h"

namespace gpuls::host {
namespace {

using Exists = Existence::Kind;
using Reach = Region::Reach;

/// That a test asked shows no path on which the answer is no.
bool isEvident(const Existence& existence, Exists wanted) {
  return existence.kind == wanted || (existence.kind == Exists::Either && !existence.isTested);
}

template <typename What>
const What* operationAs(const Program& program, OperationId operation) {
  return operation == noOperation ? nullptr : std::get_if<What>(&program.operations[operation].what);
}

} // namespace

void Interpreter::reset(PlaceId place) {
  const Program::Variable& variable = program_.places[place];
  const bool isFixed = variable.declared->kind == Place::Kind::Fixed;
  const Data data{.allocation = {variable.startsEmpty && !isFixed ? Exists::No : Exists::Unknown},
                  .values = {variable.startsEmpty && isFixed ? Exists::No : Exists::Unknown},
                  .isCounted = variable.startsUnmapped};
  Reference reference;
  if (variable.isAbsent)
    reference.presence = {Exists::No};
  else if (variable.declared->isOptional && variable.frame == 0)
    reference.presence = {.kind = Exists::Either, .fork = flow::Graph::entry};
  if (state_[bufferOf(place)] != data)
    state_.edit(bufferOf(place)) = data;
  state_.clear(mirrorOf(bufferOf(place)));
  if (state_.referenceOf(place) != reference)
    state_.editReference(place) = reference;
}

void Interpreter::requireMemory(PlaceId place, const Region* region) {
  if (place == noPlace || !observations_)
    return;
  requireMemory(program_.places[place].parent, region);
  if (const Existence& presence = state_.referenceOf(place).presence; presence.mayBe(Exists::No))
    return suspect({.fault = Fault::Absent, .region = region, .buffer = bufferOf(place), .fork = presence.fork});
  const PlaceId owner = state_.targetOf(place);
  if (!isFollowed(owner))
    return;
  if (const Existence& memory = state_[bufferOf(owner)].allocation; isEvident(memory, Exists::No))
    suspect({.fault = operationAs<Free>(program_, memory.endedBy) ? Fault::UsedAfterFree : Fault::NotAllocated,
             .region = region,
             .buffer = bufferOf(owner),
             .cause = memory.endedBy,
             .start = memory.madeBy,
             .fork = memory.fork});
}

void Interpreter::release(PlaceId place) {
  const PlaceId owner = state_.targetOf(place);
  if (!observations_ || program_.places[place].declared->kind != Place::Kind::Pointer || !isFollowed(owner))
    return;
  const BufferId buffer = bufferOf(owner);
  const Existence& memory = state_[buffer].allocation;
  if (memory.kind != Exists::Yes || !operationAs<Allocate>(program_, memory.madeBy) ||
      (memoryOf(buffer) != Memory::Device && memoryOf(buffer) != Memory::Managed))
    return;
  const auto holds = [&](PlaceId other) { return other != place && state_.targetOf(other) == owner; };
  if (!holds(owner) && (!program_.places[owner].isPointedTo || llvm::none_of(program_.pointers, holds)))
    suspect({.fault = Fault::Leak, .buffer = buffer, .cause = memory.madeBy, .bytes = bytesOf(buffer)});
}

Data& Interpreter::renew(PlaceId place) {
  const BufferId buffer = bufferOf(place);
  bool isStillHeld = false;
  if (program_.places[place].isPointedTo)
    for (const PlaceId other : program_.pointers)
      if (other != place && state_.targetOf(other) == place) {
        state_.editReference(other) = {.kind = Reference::Kind::Lost, .presence = state_.referenceOf(other).presence};
        isStillHeld = true;
      }
  touch(isStillHeld ? Touch::Kind::Consumes : Touch::Kind::Ends, buffer);
  state_.pending.forget(buffer);
  state_.editReference(place) = {.presence = state_.referenceOf(place).presence};
  state_.clear(mirrorOf(buffer));
  forgetMembers(place);
  return state_.edit(buffer) = {.hasEscaped = state_[buffer].hasEscaped};
}

void Interpreter::apply(const Allocate& event) {
  if (event.place == noPlace)
    return;
  const Program::Variable& variable = program_.places[event.place];
  requireMemory(variable.parent, nullptr);
  const BufferId buffer = bufferOf(event.place);
  const Existence before = state_[buffer].allocation;
  if (event.replaces && before.kind != Exists::No && state_.targetOf(event.place) == event.place) {
    Data& data = state_.edit(buffer);
    data.allocation = {Exists::Yes, before.kind == Exists::Yes ? before.madeBy : operation_};
    data.bytes = &event.bytes;
    if (event.isFilled)
      data.setUnwritten(false);
    data.equalsTwin &= !event.isFilled;
    return;
  }
  const auto* earlier = operationAs<Allocate>(program_, before.madeBy);
  if (variable.declared->kind == Place::Kind::Owner && isEvident(before, Exists::Yes) && isFollowed(event.place) &&
      !(event.mayFail || (earlier && earlier->mayFail)))
    suspect({.fault = Fault::AllocatedTwice, .buffer = buffer, .cause = before.madeBy, .fork = before.fork});
  if (!earlier || !earlier->mayFail || before.madeBy == operation_)
    release(event.place);
  Data& data = renew(event.place);
  data.allocation = {Exists::Yes, operation_};
  data.memory = event.memory;
  data.bytes = &event.bytes;
  data.setUnwritten(!event.isFilled && event.bytes.constant() != 0);
  data.isCounted = variable.declared->startsUnmapped;
}

void Interpreter::apply(const Free& event) {
  const PlaceId owner = event.place == noPlace ? noPlace : state_.targetOf(event.place);
  const Memory memory = owner == noPlace ? Memory::Unknown : memoryOf(bufferOf(owner));
  // The runtime waits for the device before it frees any of its memory.
  if (memory != Memory::Pageable)
    state_.pending.finish({});
  if (!isFollowed(owner))
    return;
  const BufferId buffer = bufferOf(owner);
  const Existence before = state_[buffer].allocation;
  const bool wasFreed = operationAs<Free>(program_, before.endedBy) != nullptr;
  if (isEvident(before, Exists::No) && (wasFreed || !event.acceptsNone))
    suspect({.fault = wasFreed ? Fault::FreedTwice : Fault::NotAllocated,
             .buffer = buffer,
             .cause = before.endedBy,
             .start = before.madeBy,
             .fork = before.fork});
  if (before.kind == Exists::No)
    return;
  touch(Touch::Kind::Ends, buffer);
  state_.pending.forget(buffer);
  forgetMembers(owner);
  // The host may still read a twin that has missed the last change.
  const Data last = state_[buffer];
  state_.edit(buffer) = {.allocation = {Exists::No, before.madeBy, operation_},
                         .memory = memory == Memory::Device ? memory : Memory::Unknown,
                         .changedBy = memory == Memory::Device ? last.changedBy : noOperation,
                         .wasCleared = last.wasCleared,
                         .perhapsChangedBy = last.perhapsChangedBy};
}

void Interpreter::apply(const Point& event) {
  if (event.place == noPlace)
    return apply(Escape{event.source.place});
  // What a place outside the procedure points to can be reached from there.
  if (program_.places[event.place].lifetime != Place::Lifetime::Local)
    apply(Escape{event.source.place});
  const Extent source = extentOf(event.source);
  const PlaceId owner = source.valid() ? placeOf(source.buffer) : noPlace;
  if (owner == noPlace || owner != state_.targetOf(event.place))
    release(event.place);
  if (event.isNull) {
    const OperationId freed = state_[bufferOf(event.place)].allocation.endedBy;
    const bool isOwner = program_.places[event.place].declared->kind == Place::Kind::Owner;
    renew(event.place).allocation = {Exists::No, noOperation, isOwner && freed != noOperation ? freed : operation_};
    return;
  }
  forgetMembers(event.place);
  if (owner != noPlace)
    for (const PlaceId member : program_.places[owner].members)
      apply(Escape{member});
  const std::optional<int64_t> shift = source.begin().constant();
  Reference& reference = state_.editReference(event.place);
  reference = {.kind = Reference::Kind::Lost, .presence = reference.presence};
  if (owner == noPlace)
    return;
  reference.kind = owner == event.place ? Reference::Kind::Own : Reference::Kind::Other;
  reference.target = owner == event.place ? noPlace : owner;
  reference.reach = source.reach == Reach::Range && !shift ? Reach::Some : source.reach;
  reference.shift = shift.value_or(0);
}

void Interpreter::apply(const Pin& event) {
  if (const PlaceId owner = event.place == noPlace ? noPlace : state_.targetOf(event.place); owner != noPlace)
    state_.edit(bufferOf(owner)).memory = event.memory;
}

void Interpreter::apply(const Escape& event) {
  if (event.place == noPlace)
    return;
  for (const PlaceId member : program_.places[event.place].members)
    apply(Escape{member});
  if (const PlaceId owner = state_.targetOf(event.place); owner != noPlace) {
    touch(Touch::Kind::Consumes, bufferOf(owner));
    state_.pending.forget(bufferOf(owner));
    state_.escape(owner);
  }
}

void Interpreter::forget(PlaceId place, bool mayBeReplaced) {
  forgetMembers(place);
  const PlaceId owner = state_.targetOf(place);
  if (owner == noPlace)
    return;
  touch(Touch::Kind::Consumes, bufferOf(owner));
  const Data before = state_[bufferOf(owner)];
  state_.clear(mirrorOf(bufferOf(owner)));
  if (mayBeReplaced && owner != place) {
    state_.escape(owner);
    state_.editReference(place) = {Reference::Kind::Lost};
    return;
  }
  Data data{.hasEscaped = before.hasEscaped};
  if (!mayBeReplaced) {
    data.allocation = before.allocation;
    data.memory = before.memory;
    data.bytes = before.bytes;
    data.isCreated = before.isCreated;
    data.isNonBlocking = before.isNonBlocking;
  }
  if (data != before)
    state_.edit(bufferOf(owner)) = data;
}

void Interpreter::forgetMembers(PlaceId place) {
  for (const PlaceId member : program_.places[place].members)
    forget(member, /*mayBeReplaced=*/true);
}

void Interpreter::apply(const Call& event) {
  for (const Argument& argument : event.arguments) {
    if (argument.region.place == noPlace)
      continue;
    // A callee that gets only an address can neither allocate an owner nor keep what is not there.
    if (!argument.byReference && program_.places[argument.region.place].declared->kind == Place::Kind::Owner &&
        state_[bufferOf(argument.region.place)].allocation.kind == Exists::No)
      continue;
    const Extent extent = extentOf(argument.region);
    if (argument.isReadOnly && extent.valid() && program_.places[placeOf(extent.buffer)].members.empty() &&
        state_[extent.buffer].references == 0) {
      touch(Touch::Kind::Consumes, extent.buffer);
      // The callee may leave a copy on the device.
      state_.edit(extent.buffer).isCounted = false;
      state_.clear(mirrorOf(extent.buffer));
    } else {
      forget(argument.region.place, argument.byReference && !argument.isReadOnly);
    }
    if (event.mayKeep)
      apply(Escape{argument.region.place});
  }
  if (event.reachesGlobals) {
    touch(Touch::Kind::Consumes, noPlace);
    state_.forgetExposed();
  }
  if (event.launch)
    state_.pending.start(laneOf(*event.launch));
  else if (event.mayWait)
    state_.pending.finish({});
  if (event.result != noPlace)
    apply(Point{event.result});
}

void Interpreter::apply(const End& event) {
  const Program::Variable& variable = program_.places[event.place];
  if (variable.lifetime == Place::Lifetime::Local)
    release(event.place);
  const BufferId buffer = bufferOf(event.place);
  const bool isPointer = variable.declared->kind == Place::Kind::Pointer;
  const auto holds = [&](PlaceId other) { return other != event.place && state_.targetOf(other) == event.place; };
  // A callee may hand back the memory that it allocated for a pointer of its own.
  if (isPointer && variable.isPointedTo && llvm::any_of(program_.pointers, holds)) {
    state_.editReference(event.place) = {Reference::Kind::Lost};
    return;
  }
  if (!isPointer && memoryOf(buffer) != Memory::Pageable && variable.lifetime == Place::Lifetime::Local &&
      state_.targetOf(event.place) == event.place)
    state_.pending.finish({});
  if (variable.lifetime != Place::Lifetime::Local)
    touch(Touch::Kind::Consumes, buffer);
  renew(event.place);
  reset(event.place);
}

} // namespace gpuls::host
