#include "analysis/fortran/launch/launch_memory.h"

#include "analysis/fortran/launch/layout.h"
#include "analysis/fortran/sema/fold.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran::launching {
namespace {

using runs::Datum;

/// By rank. Each is 32 times a prime, so that rows stay aligned and no real extent is taken for it.
constexpr int64_t roomyExtents[] = {int64_t{32} * 33554393, int64_t{32} * 131071, int64_t{32} * 1021,
                                    int64_t{32} * 61,       int64_t{32} * 19,     int64_t{32} * 7};
/// It leaves room for a halo.
constexpr int64_t roomyLowerBound = -31;
/// A table of offsets or extents, as against data.
constexpr int64_t mostElementsFollowed = 32;

Datum integer(Term term) { return {Datum::Kind::Integer, term}; }

std::string nameOf(const Place& place) {
  std::string name = place.root->spelling.str();
  for (const Step& step : place.steps)
    if (step.component)
      name += "%" + step.component->spelling.str();
  return name;
}

} // namespace

bool leavesMadeUpBounds(int64_t subscript, int64_t lower, int64_t upper) {
  return llvm::any_of(roomyExtents, [&](int64_t extent) {
    return llvm::isInt<48>(lower) && upper == lower + extent - 1 && (subscript > upper || lower == roomyLowerBound);
  });
}

Term LaunchMemory::read(const Given& given) {
  return given.actual ? host_.partOf(*given.actual, given.place.steps, host_.launchPoint())
                      : host_.valueOf(given.place, host_.launchPoint());
}

bool LaunchMemory::isRelated(Term term) const {
  return !related_ || llvm::all_of(math_.terms().inputsOf(term), [&](Term input) { return related_->contains(input); });
}

/// Always that number, but one that counts as a stand-in.
Term LaunchMemory::roomy(int64_t number) {
  if (!room_)
    room_ = math_.apply(runs::Operator::Multiply, math_.input(""), math_.constant(0));
  return math_.offset(*room_, number);
}

std::vector<LaunchMemory::Dimension> LaunchMemory::dimensionsOf(const Given& array) {
  const Symbol& symbol = array.place.lastSymbol();
  const int64_t room = roomyExtents[std::clamp<int64_t>(symbol.rank, 1, std::ssize(roomyExtents)) - 1];
  // The lower bounds of a dummy that is neither are its own.
  const bool takesLower = !array.actual || !array.place.steps.empty() || symbol.isAllocatableOrPointer();
  std::vector<Dimension> dimensions;
  for (int64_t index = 0; index < symbol.rank; ++index) {
    const Term lower = takesLower ? read(array.part({Step::Kind::Lower, index})) : math_.constant(1);
    const Term extent = read(array.part({Step::Kind::Extent, index}));
    if (uses_.measures(symbol, index))
      dimensions.push_back({essential(lower), essential(extent)});
    else if (!isRelated(lower))
      dimensions.push_back({roomy(roomyLowerBound), roomy(room), true});
    else
      dimensions.push_back({lower, isRelated(extent) ? extent : roomy(room), !isRelated(extent)});
  }
  return dimensions;
}

Datum LaunchMemory::value(const Given& given) {
  return fitsTerm(given.place.lastSymbol().type) ? integer(essential(read(given))) : Datum();
}

Datum LaunchMemory::pointerTo(runs::Buffer buffer) {
  launch_.buffers.push_back(std::move(buffer));
  return {Datum::Kind::Pointer, math_.constant(0), static_cast<uint32_t>(launch_.buffers.size() - 1)};
}

Datum LaunchMemory::address(const Given& given) {
  const Symbol& symbol = given.place.lastSymbol();
  Fields fields;
  if (!symbol.isAllocatableOrPointer() && (!given.actual || given.actual->rank == symbol.rank))
    addFields(given, 0, fields);
  const bool isCopy = symbol.rank == 0 && (symbol.has(Attribute::Value) || isHostOnly(symbol.memory));
  if (fields.empty() && !isCopy)
    return dataOf(given);
  const std::optional<uint64_t> unit = elementBytesOf(symbol, marks_);
  const std::optional<int64_t> count = elementCount(symbol);
  runs::Buffer buffer{.name = nameOf(given.place), .fields = std::move(fields), .isParameter = isCopy};
  if (unit && count && (!given.actual || symbol.rank == 0))
    buffer.bytes = math_.constant(static_cast<int64_t>(*unit) * *count);
  return pointerTo(std::move(buffer));
}

Datum LaunchMemory::dataOf(const Given& given) {
  const Point point = host_.launchPoint();
  std::optional<Storage> storage;
  if (!given.actual)
    storage = storageOf(given.place, point, host_, marks_);
  else if (given.place.steps.empty())
    storage = storageOf(*given.actual, point, host_, marks_);
  else if (const std::optional<Place> whole = host_.placeOf(*given.actual, point))
    storage = storageOf(whole->with(given.place.steps), point, host_, marks_);

  const Symbol& symbol = given.place.lastSymbol();
  const bool findsElementsByHost = !given.actual || symbol.shape == Shape::AssumedShape;
  const bool isRoomy = findsElementsByHost && llvm::any_of(dimensionsOf(given), std::mem_fn(&Dimension::isRoomy));
  const bool isSized = storage && storage->size && isRelated(*storage->size);
  if (!storage || !isRelated(storage->offset) || (isRoomy && (isSized || math_.constantOf(storage->offset) != 0)))
    return pointerTo({.name = nameOf(given.place)});
  const auto [entry, isNew] = buffers_.try_emplace({storage->frame, storage->place}, launch_.buffers.size());
  if (isNew)
    launch_.buffers.push_back({.name = nameOf(storage->place), .bytes = isSized ? storage->size : std::nullopt});
  return {Datum::Kind::Pointer, storage->offset, entry->second};
}

Datum LaunchMemory::described(const Given& given) {
  runs::Buffer buffer{.name = nameOf(given.place), .isParameter = true};
  addDescriptor(given, 0, buffer.fields);
  return pointerTo(std::move(buffer));
}

void LaunchMemory::addFields(const Given& given, uint64_t offset, Fields& fields) {
  const Symbol& symbol = given.place.lastSymbol();
  if (symbol.isAllocatableOrPointer())
    return addDescriptor(given, offset, fields);
  if (symbol.rank != 0)
    return addElements(given, offset, fields);
  if (fitsTerm(symbol.type) && symbol.type.kind != 0 && symbol.type.kind <= 8 && !uses_.mayChange(given.place))
    fields.push_back({offset, symbol.type.kind, value(given)});
  if (const std::optional<Layout> layout = symbol.type.derived ? layoutOf(*symbol.type.derived, marks_) : std::nullopt)
    for (const auto& [component, start] : layout->components)
      addFields(given.part({.kind = Step::Kind::Component, .component = code_.canonical(*component)}), offset + start,
                fields);
}

/// Only those that are constants, or follow from what the launch has anyway.
void LaunchMemory::addElements(const Given& array, uint64_t offset, Fields& fields) {
  const Symbol& symbol = array.place.lastSymbol();
  const int64_t count = elementCount(symbol).value_or(0);
  if (symbol.rank != 1 || !symbol.type.is(TypeCategory::Integer) || symbol.type.kind == 0 || symbol.type.kind > 8 ||
      count > mostElementsFollowed || uses_.mayChange(array.place))
    return;
  for (int64_t index = 0; index < count; ++index)
    if (const Term term = read(array.part({Step::Kind::Element, index})); isRelated(term))
      fields.push_back({offset + index * symbol.type.kind, symbol.type.kind, integer(term)});
}

void LaunchMemory::addDescriptor(const Given& array, uint64_t offset, Fields& fields) {
  const Symbol& symbol = array.place.lastSymbol();
  const std::optional<uint64_t> unit = elementBytesOf(symbol, marks_);
  if (!unit || symbol.rank < 0 || (array.actual && array.place.steps.empty() && array.actual->rank != symbol.rank))
    return;
  const auto add = [&](uint64_t start, Datum datum) { fields.push_back({offset + start, 8, datum}); };
  Term stride = math_.constant(static_cast<int64_t>(*unit));
  add(descriptor::address, dataOf(array));
  add(descriptor::elementBytes, integer(stride));
  add(descriptor::traits, integer(math_.constant(int64_t{symbol.rank} << descriptor::rankShift)));
  uint64_t start = descriptor::dimensions;
  for (const Dimension& dimension : dimensionsOf(array)) {
    for (const Term term : {dimension.lower, dimension.extent, stride})
      add(std::exchange(start, start + 8), integer(term));
    stride = math_.multiply(stride, dimension.extent);
  }
}

} // namespace gpuls::fortran::launching
