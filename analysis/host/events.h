#pragma once

#include "analysis/base/location.h"
#include "analysis/flow/graph.h"
#include "analysis/host/amount.h"

#include <string>
#include <variant>

// What host code does with its data, in terms that any language can give. All sizes and offsets are in bytes.
// A language leaves out the data that it cannot follow, or lets it `Escape`; the rules never speak of the unknown.
namespace gpuls::host {

/// An index into `Procedure::places`.
using PlaceId = uint32_t;
constexpr PlaceId noPlace = UINT32_MAX;
constexpr uint32_t noPosition = UINT32_MAX;

enum class Memory : uint8_t { Unknown, Pageable, Pinned, Device, Managed };
enum class Side : uint8_t { Host, Device };

/// A variable or a member that names data, a stream or an event.
struct Place {
  enum class Kind : uint8_t {
    /// It has its storage for as long as it exists.
    Fixed,
    /// It owns what is allocated for it, and frees that at its end: an allocatable, a vector, a smart pointer.
    Owner,
    /// Also the handle of a stream or an event.
    Pointer,
  };
  enum class Lifetime : uint8_t { Local, Parameter, Global };

  /// Of a member, without the names ahead of it but with its separator: `%x`, `.x`.
  std::string name;
  Kind kind = Kind::Fixed;
  /// A member has that of its parent, and comes after it. Members of one name are the same in caller and callee.
  Lifetime lifetime = Lifetime::Local;
  PlaceId parent = noPlace;
  /// Of a parameter, among the arguments.
  uint32_t position = noPosition;
  /// Of a global: the same in all procedures, and that of no other.
  std::string key;
  /// Where its data lives, if the declaration tells. `Allocate` overrides it.
  Memory memory = Memory::Unknown;
  /// Of a fixed place.
  Amount bytes;
  /// Zero if unknown.
  uint32_t elementBytes = 0;
  /// It starts with no value, or with no memory unless it is fixed. For a global, that is when the program starts.
  bool startsEmpty = false;
  /// Nothing has given it a copy on the device when it starts, in the same sense.
  bool startsUnmapped = false;
  /// A parameter that may be absent.
  bool isOptional = false;
  bool isScalar = false;
  /// Of host data, the device data that is meant to hold the same. Names such as `a` and `a_d`, and copies, tell that
  /// too.
  PlaceId twin = noPlace;
  Location declaration;

  bool operator==(const Place&) const = default;
};

/// Data that a place holds or points to.
struct Region {
  enum class Reach : uint8_t {
    /// Elements that are not known.
    Some,
    /// It starts at `offset`. `bytes` may be unknown, but is not zero.
    Range,
    All,
  };

  /// `noPlace` for data that is not followed.
  PlaceId place = noPlace;
  Reach reach = Reach::Some;
  Amount offset;
  Amount bytes;
  /// Where the text names it. If invalid, the event's place is taken.
  Location location;
};

struct Stream {
  enum class Kind : uint8_t {
    /// The host does the work, or waits for it, and nothing else is waited for: a directive without `async`.
    None,
    /// The legacy default stream, which is in order with all blocking streams.
    Default,
    /// That of `place`; for an array of them, its element `index`.
    Handle,
    /// The queue of a directive, with the number `index`.
    Queue,
    Unknown,
  };

  Kind kind = Kind::None;
  PlaceId place = noPlace;
  Amount index = Amount::of(0);

  bool operator==(const Stream&) const = default;
};

struct Allocate {
  PlaceId place = noPlace;
  Memory memory = Memory::Unknown;
  Amount bytes;
  /// It comes with values, as from `calloc`.
  bool isFilled = false;
  /// The program asks whether it worked, and so may try again.
  bool mayFail = false;
  /// It frees what an owner had, as `resize` does, so that there is no fault in that.
  bool replaces = false;
};

struct Free {
  PlaceId place = noPlace;
  /// There is no fault if it has no memory, as with a null pointer in C.
  bool acceptsNone = false;
};

/// `place = source`, where the source may have an offset. With no place in `source`, it points to what is unknown.
/// It also hands on a stream, an event, or what an owner has.
struct Point {
  PlaceId place = noPlace;
  Region source;
  bool isNull = false;
};

/// Changes the kind of host memory, as `hipHostRegister` does.
struct Pin {
  PlaceId place = noPlace;
  Memory memory = Memory::Pinned;
};

/// From here on the data, with its members, may be used through names that are not followed.
struct Escape {
  PlaceId place = noPlace;
};

struct Access {
  enum class Kind : uint8_t {
    /// It needs the data to be there, but not its values: `size(a)`.
    Inquire,
    Read,
    Write,
    /// A write of a value that only clears the data, such as zero.
    Clear,
  };

  Kind kind = Kind::Read;
  Region region;
  /// It may not happen. It is then never a fault, nor the cause of one.
  bool perhaps = false;
  /// The same expression asks whether the data is there, but does not make the access wait for the answer.
  bool isBesideTest = false;
};

/// Work on the device: a kernel, a loop, a library call, a `memset`. A kernel that may write what it reads before it
/// reads it has that read as `perhaps`. Host data stands for its mapped copy.
struct Launch {
  Stream stream;
  std::vector<Access> accesses;
  /// The host waits for it, as for a reduction.
  bool blocks = false;
  /// It gives a result to what is not followed, such as a scalar of the host.
  bool hasOtherResults = false;
  /// Its name, for messages, if it is one.
  std::string kernel;
};

/// Where the sides live tells its direction. A blocking `hipMemcpy` is on the default stream.
struct Copy {
  Region target;
  Region source;
  Stream stream;
  bool blocks = true;
};

/// Makes the stream or event of a handle, or all those of an array.
struct Create {
  PlaceId place = noPlace;
  /// It is in order with the default stream.
  bool isBlocking = true;
};

/// Asking for the time of an event is a `Read` of its place.
struct Record {
  PlaceId event = noPlace;
  Stream stream;
};

/// For an event if there is one, else for the stream. An unknown stream stands for the whole device.
struct Wait {
  Stream stream{Stream::Kind::Unknown};
  PlaceId event = noPlace;
  /// The stream that waits, or `None` for the host.
  Stream waiter;
};

/// For a variable that has a copy on either side under one name. Give none under managed or unified memory.
struct Map {
  enum class Kind : uint8_t {
    /// Adds a reference. The first makes the device's copy, and fills it if `copies`.
    Enter,
    /// Drops one. The last ends the device's copy, and brings it back if `copies`.
    Exit,
    /// Drops all.
    Finalize,
    UpdateDevice,
    UpdateHost,
    RequirePresent,
  };

  Kind kind = Kind::Enter;
  Region region;
  bool copies = false;
  Stream stream;
  /// It does nothing if the data is not present: `if_present`, or an update of OpenMP.
  bool acceptsAbsent = false;
  /// It may not happen, as under an `if` clause.
  bool perhaps = false;
};

struct Argument {
  /// With `Reach::All` and `byReference`, the parameter is another name for the place, with its members. Else it
  /// points to the region.
  Region region;
  bool byReference = false;
  /// Of an integer, for the callee's inputs.
  Amount value;
  /// Of a stream that no place holds, such as a literal zero.
  bool isDefaultStream = false;
  bool isAbsent = false;
  /// It is an optional parameter of the caller.
  bool mayBeAbsent = false;
  /// A callee that is not followed can only read it.
  bool isReadOnly = false;
};

/// If the callee is not known, it may do anything to its arguments and to globals, and may wait for anything.
struct Call {
  /// What `Callees` knows it by. Empty if there is no body to ask for.
  std::string callee;
  /// For messages.
  std::string name;
  /// By the callee's positions.
  std::vector<Argument> arguments;
  /// It gets what the callee's `result` points to.
  PlaceId result = noPlace;
  /// Set for the launch of a kernel. The callee's `Access`es, and those of what it calls, then make one `Launch`.
  std::optional<Stream> launch;
  /// In a procedure that is launched: it may not happen, so that the callee's accesses are `perhaps`.
  bool perhaps = false;
  /// These limit what a callee that is not followed can do.
  bool reachesGlobals = true;
  bool mayWait = true;
  /// It may keep the address of an argument, which then escapes.
  bool mayKeep = true;
};

struct Event {
  /// An `Access` of its own is the host's, unless its procedure is launched.
  using What = std::variant<Allocate, Free, Point, Pin, Escape, Access, Launch, Copy, Create, Record, Wait, Map, Call>;

  What what;
  Location location;
  /// The language's own number for its statement, by which it can make a fix.
  uint32_t origin = 0;
};

/// What an edge shows of a place.
struct Assumption {
  enum class Kind : uint8_t {
    /// It is allocated, associated or not null.
    HasMemory,
    IsPresent,
  };

  Kind kind = Kind::HasMemory;
  PlaceId place = noPlace;
  bool holds = true;

  bool operator==(const Assumption&) const = default;
};

/// What happens at a node.
struct Step {
  std::vector<Event> events;
  /// For its `True` and its `False` edges.
  std::vector<Assumption> whenTrue;
  std::vector<Assumption> whenFalse;
  /// Of its test or loop.
  Location location;
  /// It decides on the first trip of a loop that is taken to run: its `True` edge enters. Not for a loop whose bounds
  /// change with one around it, which may be empty on some trips.
  bool entersLoop = false;
  /// The bounds of that loop are constants, so that no test ahead of it can have seen that it is empty.
  bool hasFixedTrips = false;
  /// It asks whether some data has a size of zero. What uses the data later does nothing then, so the way that leaves
  /// it unallocated or unwritten is no fault.
  bool testsSize = false;
};

/// A body. It rests on its own text alone, and so is also its summary for callers.
struct Procedure {
  /// Its nodes are in the order of the text.
  flow::Graph graph;
  /// One for each node.
  std::vector<Step> steps;
  std::vector<Place> places;
  /// For each input of its amounts, the position of the parameter whose value on entry it is, or `noPosition`.
  std::vector<uint32_t> inputs;
  /// Of a device procedure: the upper limits of its indices. Where a launch makes one zero, any access may be left out.
  std::vector<Amount> limits;
  /// A local pointer that each `return` points to its value.
  PlaceId result = noPlace;
  /// The program starts and ends with it.
  bool isMain = false;
};

} // namespace gpuls::host
