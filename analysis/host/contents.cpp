#include "analysis/host/interpreter.h"

namespace gpuls::host {
namespace {

using Kind = Access::Kind;
using Reach = Region::Reach;

bool isOnHost(Memory memory) { return memory == Memory::Pageable || memory == Memory::Pinned; }

} // namespace

void Interpreter::read(const Extent& extent, Side side) {
  const Data& data = state_[extent.buffer];
  const Program::Variable& variable = program_.places[placeOf(extent.buffer)];
  // A test that skips the write of some elements may have seen that there are none.
  const bool mayBeUnwritten =
      data.values.kind == Existence::Kind::Either && (extent.reach == Reach::All || side == Side::Device);
  if ((data.isUnwritten() || mayBeUnwritten) && data.allocation.kind != Existence::Kind::No && variable.members.empty())
    suspect({.fault = Fault::Unwritten,
             .region = extent.region,
             .buffer = extent.buffer,
             .cause = isMirror(extent.buffer) ? data.mappedBy : data.allocation.madeBy,
             .twin = variable.twin == noPlace ? noPlace : bufferOf(variable.twin),
             .fork = data.values.fork});
  if (!data.isUnwritten())
    checkMirror(extent, side);
}

void Interpreter::write(const Extent& extent, Kind kind, bool perhaps) {
  touch(extent.reach == Reach::All && !perhaps ? Touch::Kind::Ends : Touch::Kind::Changes, extent.buffer);
  Data& data = state_.edit(extent.buffer);
  data.setUnwritten(false);
  data.equalsTwin = false;
  data.changedBy = perhaps ? noOperation : operation_;
  data.wasCleared = kind == Kind::Clear;
  data.perhapsChangedBy = noOperation;
  // Of one variable, the side that was written last is taken to be the one that counts.
  const BufferId otherSide = isMirror(extent.buffer) ? bufferOf(placeOf(extent.buffer)) : mirrorOf(extent.buffer);
  if (state_[otherSide].changedBy != noOperation)
    state_.edit(otherSide).changedBy = noOperation;
  forgetMembers(placeOf(extent.buffer));
}

void Interpreter::checkTwin(const Extent& extent, Side side) {
  const Data& own = state_[extent.buffer];
  BufferId twin = own.twin;
  if (const PlaceId named = program_.places[placeOf(extent.buffer)].twin; twin == noPlace && named != noPlace)
    twin = state_.targetOf(named) == noPlace ? noPlace : bufferOf(state_.targetOf(named));
  if (twin == noPlace || own.isUnwritten() || isMirror(twin) || isMirror(extent.buffer) || !isFollowed(placeOf(twin)))
    return;
  const Data& other = state_[twin];
  OperationId change = other.wasCleared ? noOperation : other.changedBy;
  // A test around the read may pick just the paths on which the launch has not run.
  if (change == noOperation && !layout_.isTestedSince(flow::Graph::entry, program_.operations[operation_].node))
    change = other.perhapsChangedBy;
  if (change == noOperation || memoryOf(side == Side::Host ? twin : extent.buffer) != Memory::Device ||
      !isOnHost(memoryOf(side == Side::Host ? extent.buffer : twin)))
    return;
  // Host data that is worked on after the copy has a purpose of its own, such as to be the expected result.
  const bool isAsLeft = own.changedBy == noOperation || (own.twin == noPlace && own.changedBy < change);
  if (side == Side::Host ? isAsLeft || own.wasCleared : own.twin == twin && other.twin == extent.buffer)
    suspect({.fault = side == Side::Host ? Fault::StaleOnHost : Fault::StaleOnDevice,
             .region = extent.region,
             .buffer = extent.buffer,
             .cause = change,
             .start = own.copiedBy,
             .twin = twin});
}

void Interpreter::checkBounds(const Extent& extent, bool isCopied) {
  if (!observations_ || extent.region->reach != Reach::Range)
    return;
  const Amount& bytes = bytesOf(extent.buffer);
  const Amount element = Amount::of(program_.places[extent.region->place].declared->elementBytes);
  const bool isScaled = element.constant() > 1;
  const Amount end = extent.end();
  Suspicion suspicion{.fault = Fault::Overrun,
                      .region = extent.region,
                      .buffer = extent.buffer,
                      .cause = state_[extent.buffer].allocation.madeBy,
                      .bytes = bytes,
                      .end = end};
  if (end.exceeds(bytes)) {
    if (isScaled && end.equals(bytes * element) && suspicion.cause != noOperation)
      suspicion.fault = Fault::AllocationInWrongUnit;
    return suspect(std::move(suspicion));
  }
  // A copy of a whole number of elements may be meant to be of a part.
  if (isCopied && isScaled && (end * element).equals(bytes) && !end.dividedBy(*element.constant()).known()) {
    suspicion.fault = Fault::CopyInWrongUnit;
    suspect(std::move(suspicion));
  }
}

void Interpreter::apply(const Access& event) {
  if (event.isBesideTest && event.region.place != noPlace) {
    const Existence& presence = state_.referenceOf(event.region.place).presence;
    const Existence& memory = state_[bufferOf(event.region.place)].allocation;
    const Place& declared = *program_.places[event.region.place].declared;
    if ((declared.isOptional || declared.kind != Place::Kind::Fixed) && presence.kind != Existence::Kind::Yes &&
        memory.kind != Existence::Kind::Yes && state_.targetOf(event.region.place) == event.region.place)
      suspect({.fault = Fault::UsedBesideTest, .region = &event.region, .buffer = bufferOf(event.region.place)});
    return;
  }
  if (!event.perhaps)
    requireMemory(event.region.place, &event.region);
  const Extent extent = extentOf(event.region);
  if (!extent.valid() || event.kind == Kind::Inquire)
    return;
  if (!event.perhaps)
    checkHostOrder(extent, event.kind != Kind::Read);
  if (event.kind != Kind::Read)
    return write(extent, event.kind, event.perhaps);
  touch(Touch::Kind::Consumes, extent.buffer);
  for (const PlaceId member : program_.places[placeOf(extent.buffer)].members)
    apply(Escape{member});
  if (!event.perhaps && observations_) {
    read(extent, Side::Host);
    checkTwin(extent, Side::Host);
  }
}

void Interpreter::apply(const Launch& event) {
  const Lane lane = laneOf(event.stream);
  llvm::SmallVector<std::pair<const Access*, Extent>, 8> accesses;
  // An update gives them no values, so the fault is there on each trip of a loop, whichever is the first to run it.
  llvm::SmallVector<BufferId, 2> unsetInputs;
  for (const Access& access : event.accesses) {
    if (!access.perhaps)
      requireMemory(access.region.place, &access.region);
    Extent extent = extentOf(access.region);
    if (!extent.valid() || access.kind == Kind::Inquire)
      continue;
    if (state_[extent.buffer].references > 0)
      extent.buffer = mirrorOf(extent.buffer);
    accesses.emplace_back(&access, extent);
    if (access.kind == Kind::Read)
      touch(event.hasOtherResults ? Touch::Kind::Consumes : Touch::Kind::Feeds, extent.buffer);
    if (access.perhaps && access.kind == Kind::Read && state_[extent.buffer].isUnwritten())
      suspect({.fault = Fault::Unwritten,
               .isUnsure = true,
               .region = &access.region,
               .buffer = extent.buffer,
               .cause = state_[extent.buffer].allocation.madeBy});
    if (!access.perhaps && access.kind == Kind::Read && !isMirror(extent.buffer) && state_[extent.buffer].isUnwritten())
      unsetInputs.push_back(extent.buffer);
    if (access.perhaps || !observations_)
      continue;
    checkBounds(extent, /*isCopied=*/false);
    checkOrder(extent, access.kind != Kind::Read, lane);
    if (access.kind == Kind::Read) {
      read(extent, Side::Device);
      checkTwin(extent, Side::Device);
    }
  }
  state_.pending.start(lane);
  for (const auto& [access, extent] : accesses) {
    if (access->kind != Kind::Read) {
      write(extent, access->kind, access->perhaps);
      Data& data = state_.edit(extent.buffer);
      data.setUnwritten(llvm::is_contained(unsetInputs, extent.buffer));
      if (access->kind == Kind::Write && !isMirror(extent.buffer) && memoryOf(extent.buffer) == Memory::Device)
        data.perhapsChangedBy = operation_;
    }
    if (!access->perhaps && memoryOf(extent.buffer) != Memory::Pageable)
      state_.pending.add(operation_, extent, access->kind != Kind::Read, lane);
  }
  if (event.blocks || lane.kind == Lane::Kind::Host)
    state_.pending.finish(lane);
}

void Interpreter::pair(const Extent& target, const Extent& source) {
  const bool isWhole = target.reach == Reach::All && source.reach == Reach::All;
  for (const auto [own, other] : {std::pair(target.buffer, source.buffer), std::pair(source.buffer, target.buffer)}) {
    Data& data = state_.edit(own);
    data.twin = other;
    data.copiedBy = operation_;
    data.equalsTwin = isWhole;
    data.changedBy = data.perhapsChangedBy = noOperation;
    data.wasCleared = own == source.buffer && data.wasCleared;
  }
}

void Interpreter::apply(const Copy& event) {
  requireMemory(event.source.place, &event.source);
  requireMemory(event.target.place, &event.target);
  const Extent source = extentOf(event.source);
  const Extent target = extentOf(event.target);
  const Lane lane = laneOf(event.stream);
  const Memory from = source.valid() ? memoryOf(source.buffer) : Memory::Unknown;
  const Memory to = target.valid() ? memoryOf(target.buffer) : Memory::Unknown;
  const bool crosses = (isOnHost(from) && to == Memory::Device) || (from == Memory::Device && isOnHost(to));
  for (const Extent* side : {&source, &target})
    if (side->valid()) {
      checkBounds(*side, /*isCopied=*/true);
      checkOrder(*side, side == &target, lane);
    }
  if (source.valid()) {
    touch(Touch::Kind::Consumes, source.buffer);
    read(source, from == Memory::Device ? Side::Device : Side::Host);
  }
  if (crosses) {
    const Data& old = state_[target.buffer];
    const bool isSame = old.equalsTwin && old.twin == source.buffer && state_[source.buffer].equalsTwin &&
                        state_[source.buffer].twin == target.buffer;
    if (target.reach == Reach::All && old.changedBy != noOperation && old.changedBy == old.perhapsChangedBy)
      suspect({.fault = Fault::CopyReversed,
               .region = &event.target,
               .buffer = target.buffer,
               .cause = old.changedBy,
               .twin = source.buffer});
    suspect({.fault = isSame ? Fault::CopyChangesNothing : Fault::CopyNeverRead,
             .region = &event.target,
             .buffer = target.buffer,
             .cause = isSame ? old.copiedBy : noOperation,
             .twin = source.buffer,
             .bytes = target.reach == Reach::All ? bytesOf(target.buffer) : event.target.bytes});
  }
  if (target.valid())
    write(target, Kind::Write, /*perhaps=*/from != Memory::Device && to == Memory::Device);
  if (target.valid() && target.reach == Reach::All)
    touch(Touch::Kind::Ends, target.buffer);
  if (crosses)
    pair(target, source);
  state_.pending.start(lane);
  // The runtime may copy pageable memory at once, and then waits for the stream.
  const auto mayBePageable = [](Memory memory) { return memory == Memory::Pageable || memory == Memory::Unknown; };
  if (event.blocks || mayBePageable(from) || mayBePageable(to))
    return state_.pending.finish(lane);
  state_.pending.add(operation_, source, /*writes=*/false, lane);
  state_.pending.add(operation_, target, /*writes=*/true, lane);
}

} // namespace gpuls::host
