// The part of HostValues that ties an object's arrays to the sizes that it keeps, as after `allocate(self%u(self%n))`.
#include "analysis/fortran/launch/host_values.h"

namespace gpuls::fortran::launching {
namespace {

constexpr size_t mostPartsOfBound = 32;

Place withoutLast(Place place, size_t steps) {
  place.steps.resize(place.steps.size() - steps, {Step::Kind::Component});
  return place;
}

bool isSizeIn(const Place& object, const Place& place) {
  return !place.steps.empty() && place.steps.back().component && withoutLast(place, 1) == object &&
         place.lastSymbol().rank == 0 && place.lastSymbol().type.is(TypeCategory::Integer);
}

} // namespace

HostValues::Held HostValues::keptBound(const Place& bound, Point point) {
  const Symbol& array = bound.lastSymbol();
  if (isOfAllocation_ || !launch_.action || !array.isComponent() || !array.has(Attribute::Allocatable))
    return std::nullopt;
  const std::tuple key(point.frame, point.action, bound);
  if (const auto known = keptBounds_.find(key); known != keptBounds_.end())
    return known->second;
  const Held found = findKeptBound(bound, point);
  return keptBounds_[key] = found;
}

HostValues::Held HostValues::findKeptBound(const Place& bound, Point point) {
  const Symbol& array = bound.lastSymbol();
  Held common;
  for (const ComponentChange& change :
       changes_.changesOfComponent(array, bound.steps.back()).value_or(std::vector<ComponentChange>())) {
    const bool isElsewhere =
        change.kind == Change::Kind::Shaping && change.procedure.body != point.frame->procedure.body;
    const Held own = isElsewhere ? boundLeftBy(change, bound, point) : std::nullopt;
    if (!own || (common && own != common))
      return std::nullopt;
    common = own;
  }
  return common;
}

HostValues::Held HostValues::boundLeftBy(const ComponentChange& allocation, const Place& bound, Point point) {
  const Write& write = *allocation.write;
  HostValues there(code_, changes_, allocation.procedure, nullptr, 0);
  const Held given = there.shapedBound(*write.value, bound.steps.back(), {there.launch_.frame, write.action});
  if (!given || llvm::any_of(write.target.steps, std::mem_fn(&Step::isElement)))
    return std::nullopt;
  const runs::Terms& terms = there.arithmetic_.terms();
  const std::vector<Term> parts = terms.partsOf(*given);
  if (parts.size() > mostPartsOfBound)
    return std::nullopt;
  const std::map<Term, Step> sizes = there.sizesKeptBy(withoutLast(write.target, 1), *write.action, parts);
  std::map<Term, Held> here;
  for (const Term part : parts) {
    const runs::Terms::Node& node = terms.nodes[part];
    if (node.operation == runs::Operator::Constant)
      here[part] = arithmetic_.constant(node.value);
    else if (const auto size = sizes.find(part); size != sizes.end())
      here[part] = valueOf(withoutLast(bound, 2).with(size->second), point);
    else if (const Held left = here[node.left], right = here[node.right]; node.hasOperands() && left && right)
      here[part] = arithmetic_.apply(node.operation, *left, *right);
  }
  return here[*given];
}

bool HostValues::mayBeAnySize(const Place& size, const Action& allocation, bool isSetLater) {
  HostValues called(code_, changes_, launch_.frame->procedure, &allocation, 0);
  called.isOfAllocation_ = true;
  const Held value = isSetLater ? called.onExit(*called.launch_.frame, size) : called.held(size, called.launch_);
  const std::vector<Term> conditions = called.conditions();
  const runs::Terms& terms = called.arithmetic_.terms();
  const auto narrowsIt = [&](Term part) {
    const runs::Operator operation = terms.nodes[part].operation;
    return (operation == runs::Operator::Remainder || operation == runs::Operator::Divide) &&
           llvm::is_contained(terms.inputsOf(part), *value);
  };
  return value && terms.nodes[*value].operation == runs::Operator::Input && !called.isRestricted(*value) &&
         llvm::none_of(terms.partsOf(conditions), narrowsIt);
}

std::map<Term, Step> HostValues::sizesKeptBy(const Place& object, const Action& allocation,
                                             llvm::ArrayRef<Term> wanted) {
  Frame& frame = *launch_.frame;
  // By name, since places are ordered by address.
  std::map<llvm::StringRef, Place> candidates;
  const auto consider = [&](const Place& place) {
    if (isSizeIn(object, place))
      candidates.emplace(place.lastSymbol().name.str(), place);
  };
  for (const auto& key : llvm::make_first_range(places_))
    consider(std::get<Place>(key));
  for (const Write& write : changes_.writesOf(frame.procedure).byVariable.lookup(object.root))
    consider(write.target);
  std::map<Term, Step> sizes;
  for (const Place& place : llvm::make_second_range(candidates)) {
    const bool isSetLater = changes_.ownChanges(frame.procedure, place).last > allocation.index;
    const Held value = isSetLater ? onExit(frame, place) : held(place, {&frame, &allocation});
    if (!value || arithmetic_.constantOf(*value) || !llvm::is_contained(wanted, *value) ||
        !mayBeAnySize(place, allocation, isSetLater))
      continue;
    if (const auto setters = changes_.changesOfComponent(place.lastSymbol(), {});
        setters &&
        llvm::all_equal(llvm::map_range(*setters, [](const ComponentChange& each) { return each.procedure.body; })))
      sizes.emplace(*value, place.steps.back());
  }
  return sizes;
}

} // namespace gpuls::fortran::launching
