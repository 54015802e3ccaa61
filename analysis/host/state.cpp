#include "analysis/host/state.h"

namespace gpuls::host {
namespace {

template <typename Value>
Value agreed(const Value& left, const Value& right, const Value& otherwise) {
  return left == right ? left : otherwise;
}

/// Either will do as a witness, but the choice must not depend on the order. It is none if one is none.
OperationId later(OperationId left, OperationId right) { return std::max(left, right); }

OperationId eitherOf(OperationId left, OperationId right) { return std::min(left, right); }

Existence joined(const Existence& left, const Existence& right, flow::Node fork) {
  using Kind = Existence::Kind;
  if (left.kind == Kind::Unknown || right.kind == Kind::Unknown)
    return {};
  const bool isTested = left.isTested || right.isTested;
  if (left.kind == right.kind && left.fork == right.fork)
    return {left.kind, later(left.madeBy, right.madeBy), later(left.endedBy, right.endedBy), isTested, left.fork};
  const auto isOfThisFork = [&](const Existence& one) { return one.kind != Kind::Either || one.fork == fork; };
  if (fork == flow::noNode || !isOfThisFork(left) || !isOfThisFork(right))
    return {};
  const Existence& there = left.kind != Kind::No && right.kind != Kind::Either ? left : right;
  const Existence& gone = left.kind != Kind::Yes && right.kind != Kind::Either ? left : right;
  return {Kind::Either, there.madeBy, gone.endedBy, isTested, fork};
}

Data joined(const Data& left, const Data& right, flow::Node fork) {
  // Where there is no memory, nothing speaks against what is known of the other path's.
  const bool leftIsGone = left.allocation.kind == Existence::Kind::No;
  const bool rightIsGone = right.allocation.kind == Existence::Kind::No;
  const Data& first = leftIsGone && !rightIsGone ? right : left;
  const Data& second = rightIsGone && !leftIsGone ? left : right;
  const bool haveOneTwin = left.twin == right.twin;
  // One path that pairs it is enough to show what it is meant for.
  const Data& paired = right.twin == noPlace || (left.twin != noPlace && left.twin > right.twin) ? left : right;
  return {.allocation = joined(left.allocation, right.allocation, fork),
          .values = joined(first.values, second.values, fork),
          .memory = agreed(first.memory, second.memory, Memory::Unknown),
          .bytes = first.bytes && second.bytes && *first.bytes == *second.bytes ? first.bytes : nullptr,
          .hasEscaped = left.hasEscaped || right.hasEscaped,
          .twin = paired.twin,
          .copiedBy = haveOneTwin ? later(left.copiedBy, right.copiedBy) : paired.copiedBy,
          .equalsTwin = haveOneTwin && left.equalsTwin && right.equalsTwin,
          .changedBy = later(left.changedBy, right.changedBy),
          .wasCleared = left.wasCleared || right.wasCleared,
          .perhapsChangedBy = eitherOf(left.perhapsChangedBy, right.perhapsChangedBy),
          .references = std::min(left.references, right.references),
          .isCounted = left.isCounted && right.isCounted && left.references == right.references,
          .mappedBy = later(left.mappedBy, right.mappedBy),
          .isCreated = left.isCreated && right.isCreated,
          .isNonBlocking = left.isNonBlocking && right.isNonBlocking};
}

Reference joined(const Reference& left, const Reference& right, flow::Node fork) {
  Reference both = left;
  if (left.kind != right.kind || left.target != right.target)
    both = {Reference::Kind::Lost};
  else if (left.reach != right.reach || left.shift != right.shift)
    both = {left.kind, left.target, Region::Reach::Some};
  both.presence = joined(left.presence, right.presence, fork);
  return both;
}

PlaceId targetIn(const Reference& reference, PlaceId place) {
  return reference.kind == Reference::Kind::Own ? place : reference.target;
}

template <typename Element>
bool joinArrays(SharedArray<Element>& own, const SharedArray<Element>& other, flow::Node fork) {
  std::vector<std::pair<uint32_t, Element>> changes;
  own.forEachDifference(other, [&](uint32_t index, const Element& left, const Element& right) {
    if (Element both = joined(left, right, fork); both != left)
      changes.emplace_back(index, both);
  });
  for (const auto& [index, element] : changes)
    own.edit(index) = element;
  return !changes.empty();
}

} // namespace

PlaceId State::targetOf(PlaceId place) const { return targetIn(referenceOf(place), place); }

void State::escape(PlaceId owner) {
  edit(bufferOf(owner)) = {.hasEscaped = true};
  clear(mirrorOf(bufferOf(owner)));
}

void State::forgetExposed() {
  data_[1] = {};
  references_[1] = {};
}

bool State::join(const State& other) {
  if (other.isImpossible)
    return false;
  if (isImpossible) {
    *this = other;
    return true;
  }
  // A pointer that is lost may still be used to reach what it pointed to.
  std::vector<PlaceId> reached;
  bool changed = pending.join(other.pending);
  for (const size_t part : {0, 1}) {
    references_[part].forEachDifference(
        other.references_[part], [&](PlaceId place, const Reference& left, const Reference& right) {
          if (targetIn(left, place) != targetIn(right, place))
            reached.insert(reached.end(), {targetIn(left, place), targetIn(right, place)});
        });
    changed |= joinArrays(references_[part], other.references_[part], fork);
    changed |= joinArrays(data_[part], other.data_[part], fork);
  }
  for (const PlaceId owner : reached)
    if (owner != noPlace && !(*this)[bufferOf(owner)].hasEscaped) {
      escape(owner);
      changed = true;
    }
  return changed;
}

size_t State::size() const { return (sizeof(State) / sizeof(size_t)) + pending.all().size(); }

} // namespace gpuls::host
