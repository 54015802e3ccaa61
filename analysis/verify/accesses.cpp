#include "analysis/verify/accesses.h"

#include "analysis/verify/bounds.h"

namespace gpuls::verify {
namespace {

using FaultKind = runs::Fault::Kind;
using runs::Space;

constexpr unsigned stepsToAccess = 6;
/// Of a longer copy or fill only the bounds are checked, and its target becomes unknown.
constexpr int64_t longestCopy = 2048;

/// Where one lane's access goes.
struct Target {
  Lane lane = 0;
  Value address;
  std::optional<Place> place;
  Space space = Space::Global;
  bool isOutside = false;
  /// It is sure to happen, so what it shows is evidence.
  bool isJudged = false;
  /// Other threads may have been there, in an order that is not followed.
  bool isGuarded = false;
  bool mayRace = false;
};

class AccessRun {
public:
  AccessRun(Machine& machine, const Op& op)
      : machine_(machine), memory_(machine.memory), block_(*machine.block), cohort_(block_.cohort), op_(op),
        access_(machine.program.accesses[op.index]), operands_(op, access_, machine.registers),
        now_(machine.beginEvent(op)) {}

  void run() {
    if (access_.acquires) {
      block_.waited |= cohort_.present;
      block_.hasWaited = true;
      block_.hasWaitedInBlock |=
          access_.waits || memory_[operands_.address()[cohort_.lanes.front()].object].space == Space::Shared;
      machine_.timeline.leaveGridOrder();
    }
    if (machine_.observer)
      tell(*machine_.observer);
    if (op_.code == Op::Code::Load || op_.code == Op::Code::CopyIn)
      readAll();
    else
      writeAll();
    if (block_.meetings.isOutOfStep())
      cohort_.certain = {};
  }

private:
  Mark markOf(Lane lane) const { return Mark::of(now_, lane); }
  Value vagueFor(Lane lane) const { return Value::vague(mix(now_, lane)); }

  void tell(Observer& observer) const {
    if (operands_.address().isUniform() && memory_[operands_.address()[0].object].isParameter)
      return;
    llvm::SmallVector<LaneAccess, mostLanes> lanes;
    for (const Lane lane : cohort_.lanes) {
      const Value& address = operands_.address()[lane];
      const Object& object = memory_[address.object];
      lanes.push_back({address.bits, address.object, lane, object.space, object.isParameter,
                       address.object != 0 && address.isKnown(), address.has(Value::StandIn),
                       cohort_.certain.contains(lane)});
    }
    const Value& bytes = operands_.bytes()[cohort_.lanes.front()];
    observer.access(
        {machine_.occurrenceOf(op_), access_.kind, bytes.isNumber() ? static_cast<uint32_t>(bytes.bits) : 0, lanes});
  }

  Target locate(Lane lane) {
    machine_.budget.spend(stepsToAccess * std::max<size_t>(access_.pieces.size(), 1));
    Target target{lane, operands_.address()[lane], operands_.placeOf(lane)};
    const Object& object = memory_[target.address.object];
    const bool isCertain = cohort_.certain.contains(lane);
    if (isCertain && object.space == Space::Shared)
      block_.meetings.accessShared(lane);
    if (target.address.has(Value::Tainted) && machine_.isEvidence(lane)) {
      machine_.use(target.address, lane);
      if (target.address.taint() == FaultKind::Overflow)
        machine_.unjudgedSites.insert(op_.site);
    }
    target.space = object.space;
    target.isOutside = (target.place && leaves(*target.place, object)) ||
                       (isCertain && operands_.breachedSubscript(lane) && operands_.bytes()[lane].bits != 0);
    const bool isAlikeInAllBlocks = object.lastsOneBlock() && !target.address.has(Value::OfBlock);
    target.isJudged = machine_.isEvidence(lane) && (!block_.isDoubted || isAlikeInAllBlocks);
    const bool isCommon = !object.isParameter && (object.space == Space::Global || object.space == Space::Shared);
    const bool hasWaited = block_.waited.contains(lane) && (object.space == Space::Global || block_.hasWaitedInBlock);
    target.isGuarded = isCommon && (access_.isSignal || hasWaited);
    target.mayRace =
        isCommon && target.isJudged && !target.isOutside && !target.isGuarded && target.address.object != 0;
    if (target.isOutside && target.isJudged && !access_.mayBeLeftOut)
      machine_.sightings.add(FaultKind::Subscript, markOf(lane));
    if (target.mayRace && !target.place && object.space == Space::Shared && target.address.has(Value::Varying) &&
        !target.address.has(Value::Indexed | Value::Vague | Value::Guess))
      machine_.races.accessAnywhere(target.address.object, lane);
    return target;
  }

  /// If all threads read one place, the first and the last stand for them.
  void readAll() {
    const bool isUniform = machine_.hasUniformOperands(op_) && !block_.waited.any() && !access_.isSignal &&
                           memory_[operands_.address()[0].object].space != Space::Local;
    const LaneSet& readers = cohort_.certain.any() ? cohort_.certain : cohort_.present;
    const std::array ends{readers.first(), readers.last()};
    llvm::SmallVector<Value*, 4> results;
    for (const Slot slot : isUniform ? llvm::ArrayRef<Slot>() : op_.results)
      results.push_back(machine_.registers[slot].overwrite(machine_.laneCount(), machine_.budget));
    if (op_.code == Op::Code::CopyIn)
      machine_.clipboard.resize(mostLanes);
    bool hasNotedUnknown = false;
    const bool readsOnce = isUniform && op_.code == Op::Code::Load;
    for (const Lane lane : readsOnce ? llvm::ArrayRef(ends) : llvm::ArrayRef(cohort_.lanes)) {
      const Target target = locate(lane);
      if (target.mayRace && !target.place && !std::exchange(hasNotedUnknown, true))
        machine_.unknownReads[target.address.object] = {lane, target.address.identity()};
      if (op_.code == Op::Code::CopyIn)
        copyIn(target);
      for (size_t index = 0; index < access_.pieces.size(); ++index) {
        const Value value = load(target, access_.pieces[index]);
        if (!isUniform)
          results[index][lane] = value;
        else if (lane == ends[0])
          machine_.registers[op_.results[index]].setUniform(value);
      }
    }
  }

  Value fetch(const Target& target, int64_t offset, int64_t bytes) {
    if (target.isOutside && target.isJudged && access_.mayBeLeftOut)
      return Value::tainted(FaultKind::Subscript, markOf(target.lane));
    if (target.isOutside || target.isGuarded)
      return vagueFor(target.lane);
    if (!target.place)
      return memory_.readAnywhere(target.address, offset * 256 + bytes, target.lane);
    const Place place = target.place->part(offset, bytes);
    if (target.mayRace && access_.kind == runs::Step::Kind::Read)
      machine_.races.read(place);
    const Value value = memory_.read(place);
    return value.with(target.address.flags &
                      (value.has(Value::Unknown) ? Value::Varying
                                                 : Value::Varying | Value::StandIn | Value::Indexed | Value::OfBlock));
  }

  Value load(const Target& target, const Access::Piece& piece) {
    Value value = fetch(target, piece.offset, piece.bytes);
    if (value.isUnset() && access_.needsValue && target.isJudged)
      return Value::tainted(FaultKind::UnsetRead, markOf(target.lane));
    if (!value.has(Value::Unknown) && value.object == 0)
      value.bits = signExtended(value.bits, piece.width);
    return value;
  }

  /// The size of a copy or a fill, if it is followed byte by byte.
  std::optional<int64_t> shortSize(Lane lane) const {
    const Value& bytes = operands_.bytes()[lane];
    return bytes.isNumber() && bytes.bits >= 0 && bytes.bits <= longestCopy ? std::optional(bytes.bits) : std::nullopt;
  }

  static int64_t widestPart(int64_t bytes) {
    return std::bit_floor(static_cast<uint64_t>(std::min<int64_t>(bytes, 8)));
  }

  void copyIn(const Target& source) {
    std::vector<Chunk>& chunks = machine_.clipboard[source.lane];
    chunks.clear();
    const int64_t bytes = machine_.budget.isSpent() ? 0 : shortSize(source.lane).value_or(0);
    for (int64_t at = 0; at < bytes; at += chunks.back().bytes) {
      const int64_t size = source.place ? memory_.sizeAt(source.place->part(at, bytes - at)) : widestPart(bytes - at);
      chunks.push_back({size, fetch(source, at, size)});
    }
    machine_.budget.spend(chunks.size() * 2 * stepsToAccess);
    // Padding, or a member that is not used, may be unset; the whole may not.
    if (source.isJudged && access_.needsValue &&
        llvm::all_of(chunks, [](const Chunk& chunk) { return chunk.value.isUnset(); }))
      for (Chunk& chunk : chunks)
        chunk.value = Value::tainted(FaultKind::UnsetRead, markOf(source.lane));
  }

  void writeAll() {
    llvm::SmallVector<Value*, 2> results;
    for (const Slot slot : op_.results)
      results.push_back(machine_.registers[slot].overwrite(machine_.laneCount(), machine_.budget));
    if (block_.ghost && op_.code != Op::Code::Atomic)
      noteGhostWrite(*block_.ghost);
    LaneSet updaters;
    for (const Lane lane : cohort_.lanes) {
      const Target target = locate(lane);
      block_.hasWritten |= target.space != Space::Local;
      for (size_t index = 0; index < results.size(); ++index)
        results[index][lane] = Value::unknown(mix(markOf(lane).packed, index), Value::Varying | Value::Indexed);
      if (target.mayRace && !target.place && op_.code == Op::Code::Store &&
          (!updaters.any() || target.address.object == operands_.address()[updaters.first()].object))
        updaters.insert(lane);
      if (!block_.ghost || memory_[target.address.object].lastsOneBlock() || target.address.object == 0)
        write(target);
    }
    if (updaters.any())
      noteUpdate(updaters);
  }

  void write(const Target& target) {
    if (op_.code == Op::Code::Atomic && access_.needsValue && target.isJudged &&
        fetch(target, 0, access_.pieces.front().bytes).isUnset())
      machine_.sightings.add(FaultKind::UnsetRead, markOf(target.lane));
    if (target.space == Space::Global || op_.code == Op::Code::Atomic)
      useValues(target);
    if (target.isOutside && !cohort_.certain.contains(target.lane))
      return;
    if (!target.place || target.isOutside || (access_.pieces.empty() && !shortSize(target.lane))) {
      if (target.address.object != 0)
        memory_.forget(target.address.object, now_);
      else if (!target.address.isKnown())
        memory_.forgetAll(now_);
      return;
    }
    if (op_.code == Op::Code::CopyOut)
      copyOut(target);
    else if (op_.code == Op::Code::Fill)
      fill(target);
    for (const auto [index, piece] : llvm::enumerate(access_.pieces))
      put(target, target.place->part(piece.offset, piece.bytes), operands_.value(index)[target.lane]);
  }

  void useValues(const Target& target) {
    if (!target.isJudged || target.address.object == 0)
      return;
    for (size_t index = 0; index < access_.pieces.size(); ++index)
      machine_.use(operands_.value(index)[target.lane], target.lane);
    if (op_.code == Op::Code::CopyOut)
      for (const Chunk& chunk : machine_.clipboard[target.lane])
        machine_.use(chunk.value, target.lane);
  }

  void copyOut(const Target& target) {
    for (int64_t at = 0; const Chunk& chunk : machine_.clipboard[target.lane]) {
      put(target, target.place->part(at, chunk.bytes), chunk.value);
      at += chunk.bytes;
    }
  }

  void fill(const Target& target) {
    const Value& byte = operands_.value(0)[target.lane];
    for (int64_t at = 0, size = 0; at < target.place->bytes && !machine_.budget.isSpent(); at += size) {
      size = widestPart(target.place->bytes - at);
      machine_.budget.spend(stepsToAccess);
      put(target, target.place->part(at, size),
          byte.isNumber() ? Value::known(signExtended(zeroExtended(byte.bits, 8) * 0x0101010101010101ULL, 8 * size))
                          : Value::vague(byte.identity()));
    }
  }

  void put(const Target& target, const Place& place, Value value) {
    const bool isAtomic = op_.code == Op::Code::Atomic;
    if (isAtomic || target.isGuarded || (target.space == Space::Global && value.has(Value::Tainted)))
      value = vagueFor(target.lane);
    if (target.mayRace && isAtomic)
      machine_.races.atomic(place);
    else if (target.mayRace)
      machine_.races.write(place, value);
    const Object& object = memory_[place.object];
    if (cohort_.certain.contains(target.lane) && !object.isParameter && (!block_.isDoubted || object.lastsOneBlock()))
      memory_.write(place, value, now_);
    else
      memory_.mayWrite(place, value, now_);
  }

  /// The lanes write elements that are not known.
  void noteUpdate(const LaneSet& lanes) {
    const Value& address = operands_.address()[lanes.first()];
    if (machine_.unknownReads.lookup(address.object) != std::pair(lanes.first(), address.identity()))
      return;
    // Only about half of the blocks that a middle one stands for lie before it, and are sure to pass the same guards.
    machine_.races.updateAnywhere({address.object, 0, 0, operands_.bytes()[lanes.first()].bits}, lanes,
                                  std::max(block_.sample.weight / 2, 1.0),
                                  operands_.address().isUniform() && !address.has(Value::Vague | Value::Guess));
  }

  void noteGhostWrite(Ghost& ghost) {
    if (!ghost.attempts.insert(&op_).second)
      return;
    std::optional<Lane> first;
    for (const Lane lane : cohort_.lanes) {
      const std::optional<Place> place = operands_.placeOf(lane);
      if (!place || !cohort_.certain.contains(lane) || block_.isDoubted)
        return;
      const Object& object = memory_[place->object];
      if (object.space != Space::Global || object.isParameter || (!object.bytes && !operands_.isBounded(lane)))
        return;
      if (leaves(*place, object) || operands_.breachedSubscript(lane) || memory_.wasWritten(*place))
        return;
      first = first.value_or(lane);
    }
    ghost.freshWrites[&op_] = markOf(first.value());
  }

  Machine& machine_;
  Memory& memory_;
  BlockState& block_;
  Cohort& cohort_;
  const Op& op_;
  const Access& access_;
  AccessOperands operands_;
  Time now_;
};

} // namespace

void runAccess(Machine& machine, const Op& op) { AccessRun(machine, op).run(); }

} // namespace gpuls::verify
