#pragma once

#include "analysis/host/shared_array.h"
#include "analysis/host/streams.h"

namespace gpuls::host {

/// Each place has two buffers: its own, and the copy that a directive maps to the device.
using BufferId = uint32_t;
inline BufferId bufferOf(PlaceId place) { return place * 2; }
inline BufferId mirrorOf(BufferId buffer) { return buffer + 1; }
inline bool isMirror(BufferId buffer) { return buffer % 2 == 1; }
inline PlaceId placeOf(BufferId buffer) { return buffer / 2; }

/// Whether something is there: memory, values, or an optional argument.
struct Existence {
  /// `Either` way is taken by one outcome of the test `fork`.
  enum class Kind : uint8_t { Unknown, Yes, No, Either };

  Kind kind = Kind::Unknown;
  /// What made it so; none for a declaration or a test.
  OperationId madeBy = noOperation;
  OperationId endedBy = noOperation;
  /// It is known only since a test asked.
  bool isTested = false;
  flow::Node fork = flow::noNode;

  bool mayBe(Kind certain) const { return kind == certain || kind == Kind::Either; }
  bool operator==(const Existence&) const = default;
};

/// What a place refers to.
struct Reference {
  /// Its own buffer, that of `target`, or none that is known.
  enum class Kind : uint8_t { Own, Other, Lost };

  Kind kind = Kind::Own;
  PlaceId target = noPlace;
  /// Of the target: all of it, or what starts at `shift`.
  Region::Reach reach = Region::Reach::All;
  int64_t shift = 0;
  Existence presence;

  bool operator==(const Reference&) const = default;
};

/// What holds for a buffer on every path. The default is that nothing is known.
struct Data {
  Existence allocation;
  /// Whether anything has written any of it.
  Existence values;
  /// Each is that of the place's declaration while it is unknown here.
  Memory memory = Memory::Unknown;
  const Amount* bytes = nullptr;
  bool hasEscaped = false;
  /// The other side of its last copy between host and device, on some path.
  BufferId twin = noPlace;
  OperationId copiedBy = noOperation;
  /// That copy was of all of both, and nothing has written this one since.
  bool equalsTwin = false;
  /// The last write since that copy.
  OperationId changedBy = noOperation;
  bool wasCleared = false;
  /// A launch that may have written it since that copy, on some path.
  OperationId perhapsChangedBy = noOperation;
  /// It has at least this many references on the device; exactly so if `isCounted`.
  uint8_t references = 0;
  bool isCounted = false;
  OperationId mappedBy = noOperation;
  /// Of a handle.
  bool isCreated = false;
  bool isNonBlocking = false;

  bool isUnwritten() const { return values.kind == Existence::Kind::No; }
  void setUnwritten(bool unwritten) { values = {unwritten ? Existence::Kind::No : Existence::Kind::Yes}; }
  bool operator==(const Data&) const = default;
};

class State {
public:
  State() = default;
  explicit State(const Program& program) : program_(&program) {}

  const Data& operator[](BufferId buffer) const { return data_[partOf(placeOf(buffer))][buffer]; }
  Data& edit(BufferId buffer) { return data_[partOf(placeOf(buffer))].edit(buffer); }
  /// Forgets all about it.
  void clear(BufferId buffer) {
    if ((*this)[buffer] != Data())
      edit(buffer) = {};
  }
  const Reference& referenceOf(PlaceId place) const { return references_[partOf(place)][place]; }
  Reference& editReference(PlaceId place) { return references_[partOf(place)].edit(place); }
  /// The place whose buffer it refers to, or `noPlace`.
  PlaceId targetOf(PlaceId place) const;

  void escape(PlaceId owner);
  /// Forgets all about the places that any procedure may reach.
  void forgetExposed();

  bool join(const State& other);
  size_t size() const;

  PendingWork pending;
  /// The path has passed a test whose outcome is known to be the other.
  bool isImpossible = false;
  /// `Layout::forkOf` the node that it has come to.
  flow::Node fork = flow::noNode;

private:
  size_t partOf(PlaceId place) const { return program_->places[place].isExposed() ? 1 : 0; }

  const Program* program_ = nullptr;
  std::array<SharedArray<Data>, 2> data_;
  std::array<SharedArray<Reference>, 2> references_;
};

} // namespace gpuls::host
