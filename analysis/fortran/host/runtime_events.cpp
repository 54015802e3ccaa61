#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/statement_events.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using host::Amount;
using host::noPlace;
using Reach = host::Region::Reach;

/// By keyword, or else by position, so that it also serves a call that matches no specific. May be null.
const Value* argumentOf(const Value& call, size_t position, llvm::StringRef keyword) {
  const llvm::ArrayRef<Argument> arguments = call.call->arguments;
  for (const Argument& argument : arguments)
    if (argument.keyword.name == keyword)
      return argument.actual;
  return position < arguments.size() && !arguments[position].keyword ? arguments[position].actual : nullptr;
}

/// The direction of a copy may be left out ahead of its stream.
const Value* streamOfCopy(const Value& call, size_t required) {
  const Value* last = argumentOf(call, std::max(required, call.call->arguments.size() - 1), "stream");
  return last && (last->type.kind == streamKind || last->isVariable()) ? last : nullptr;
}

bool isSizeOf(const Value& count, const Value& buffer) {
  return count.name == "size" && count.call && count.operands.size() == 1 && count.operands.front()->isVariable() &&
         count.operands.front()->kind != ValueKind::Part && pathOf(*count.operands.front()) == pathOf(buffer);
}

} // namespace

host::Region StatementEvents::countedRegion(const Value& buffer, const Value* count) {
  host::Region region = builder_.regionOf(buffer);
  if (buffer.isVariable())
    readSubscripts(buffer);
  if (builder_.roleAt(region.place) != Role::Data) {
    read(buffer, /*perhaps=*/true);
    if (buffer.isVariable())
      use(buffer, Use::Write, /*perhaps=*/true);
    return {};
  }
  const host::Place& place = builder_.place(region.place);
  if (!count || place.elementBytes == 0)
    return {.place = region.place, .location = region.location};
  if (region.reach == Reach::All && isSizeOf(*count, buffer))
    return region;
  const Amount bytes = builder_.amountOf(*count) * Amount::of(place.elementBytes);
  // The rule on library calls has the counts that are wrong by the statement alone.
  const bool isJudged = buffer.kind == ValueKind::Object && bytes.exceeds(place.bytes) && count->integer();
  if (isJudged || (count->call && isOneOf(count->name, {"sizeof", "c_sizeof"})))
    return region;
  const Amount offset = region.reach == Reach::All ? Amount::of(0) : region.offset;
  return {region.place, Reach::Range, offset, bytes, region.location};
}

void StatementEvents::copy(const Value& value) {
  const llvm::StringRef name = value.name.str();
  const bool isPeer = name.contains("peer");
  const bool isPitched = name.contains("2d");
  const Value* target = argumentOf(value, 0, "dst");
  const Value* source = argumentOf(value, isPeer || isPitched ? 2 : 1, "src");
  const Value* count = isPitched ? nullptr : argumentOf(value, isPeer ? 4 : 2, "count");
  if (!target || !source)
    return callLibrary(value);
  if (count)
    read(*count);
  const bool isAsync = name.ends_with("async");
  const Value* stream = isAsync ? streamOfCopy(value, isPitched ? 6 : isPeer ? 5 : 3) : nullptr;
  builder_.add(
      host::Copy{countedRegion(*target, count), countedRegion(*source, count), builder_.streamOf(stream), !isAsync},
      builder_.locate(value));
}

void StatementEvents::set(const Value& value) {
  const Value* target = argumentOf(value, 0, "devptr");
  if (!target)
    return callLibrary(value);
  const bool isAsync = value.name.str().ends_with("async");
  const host::Region region = countedRegion(*target, argumentOf(value, 2, "count"));
  builder_.add(host::Launch{builder_.streamOf(isAsync ? argumentOf(value, 3, "stream") : nullptr),
                            {{Use::Clear, region}},
                            !isAsync},
               builder_.locate(value));
}

bool StatementEvents::callRuntime(const Value& value) {
  const Name name = value.name;
  const Location location = builder_.locate(value);
  const auto placeAt = [&](size_t position, llvm::StringRef keyword, Role role) {
    const Value* actual = argumentOf(value, position, keyword);
    const host::PlaceId place = actual ? builder_.regionOf(*actual).place : noPlace;
    return builder_.roleAt(place) == role ? place : noPlace;
  };
  const auto streamAt = [&](size_t position) { return builder_.streamOf(argumentOf(value, position, "stream")); };
  const auto create = [&](llvm::StringRef keyword, bool isBlocking) {
    const host::PlaceId place = placeAt(0, keyword, Role::Handle);
    if (const Value* handle = place == noPlace ? argumentOf(value, 0, keyword) : nullptr)
      write(*handle);
    builder_.add(host::Create{place, isBlocking}, location);
  };
  if (isOneOf(name, {"cudamemcpy", "cudamemcpyasync", "cudamemcpy2d", "cudamemcpy2dasync", "cudamemcpypeer",
                     "cudamemcpypeerasync"})) {
    copy(value);
  } else if (isOneOf(name, {"cudamemset", "cudamemsetasync"})) {
    set(value);
  } else if (isOneOf(name, {"cudastreamcreate", "cudaeventcreate", "cudaeventcreatewithflags"})) {
    create(name == "cudastreamcreate" ? "stream" : "event", /*isBlocking=*/true);
  } else if (isOneOf(name, {"cudastreamcreatewithflags", "cudastreamcreatewithpriority"})) {
    const Value* flags = argumentOf(value, 1, "flags");
    create("stream", /*isBlocking=*/!flags || flags->integer() != 1);
  } else if (name == "cudaeventrecord") {
    builder_.add(host::Record{placeAt(0, "event", Role::Handle), streamAt(1)}, location);
  } else if (name == "cudastreamsynchronize") {
    builder_.add(host::Wait{argumentOf(value, 0, "stream") ? streamAt(0) : host::Stream{host::Stream::Kind::Unknown}},
                 location);
  } else if (name == "cudaeventsynchronize") {
    builder_.add(host::Wait{.event = placeAt(0, "event", Role::Handle)}, location);
  } else if (name == "cudastreamwaitevent") {
    builder_.add(host::Wait{.event = placeAt(1, "event", Role::Handle), .waiter = streamAt(0)}, location);
  } else if (name == "cudaeventelapsedtime" && value.call->arguments.size() == 3) {
    const Value* last = argumentOf(value, 2, "end");
    if (last && last->kind != ValueKind::Part && placeAt(2, "end", Role::Handle) != noPlace)
      builder_.add(host::Access{Use::Read, builder_.regionOf(*last)}, location);
    for (const Argument& argument : value.call->arguments)
      if (!argument.actual->type.derived)
        write(*argument.actual);
  } else if (const host::PlaceId place =
                 isOneOf(name, {"cudamalloc", "cudafree"}) ? placeAt(0, "devptr", Role::Data) : noPlace;
             place != noPlace) {
    const Value* count = argumentOf(value, 1, "count");
    const host::Place& data = builder_.place(place);
    builder_.add(host::Wait{}, location);
    if (name == "cudafree")
      builder_.add(host::Free{place, /*acceptsNone=*/true}, location);
    else
      builder_.add(host::Allocate{.place = place,
                                  .memory = data.memory,
                                  .bytes = count && data.elementBytes > 0
                                               ? builder_.amountOf(*count) * Amount::of(data.elementBytes)
                                               : Amount(),
                                  .mayFail = true},
                   location);
  } else {
    return false;
  }
  return true;
}

} // namespace gpuls::fortran
