#include "analysis/host/program.h"

#include "analysis/host/twins.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringMap.h>

namespace gpuls::host {
namespace {

using Lifetime = Place::Lifetime;
using Reach = Region::Reach;

constexpr size_t deepestCall = 8;
/// The nodes and events that callees may add: this many, and so many more for each node of the procedure itself.
constexpr size_t budgetOfProgram = 6000;
constexpr size_t budgetOfProcedure = 400;
constexpr size_t budgetPerNode = 4;

/// Turns the places and inputs of one body into those of the program.
struct Renaming {
  std::vector<PlaceId> places;
  std::vector<Amount> inputs;
  /// Each input stands for itself.
  bool keepsInputs = false;

  void operator()(PlaceId& place) const { place = place == noPlace ? noPlace : places[place]; }
  void operator()(Amount& amount) const {
    if (!keepsInputs)
      amount = amount.substituted([&](uint32_t input) { return input < inputs.size() ? inputs[input] : Amount(); });
  }
  void operator()(Region& region) const { each(region.place, region.offset, region.bytes); }
  void operator()(Stream& stream) const { each(stream.place, stream.index); }
  void operator()(Assumption& assumption) const { each(assumption.place); }
  void operator()(Argument& argument) const { each(argument.region, argument.value); }
  void operator()(Allocate& event) const { each(event.place, event.bytes); }
  void operator()(Free& event) const { each(event.place); }
  void operator()(Point& event) const { each(event.place, event.source); }
  void operator()(Pin& event) const { each(event.place); }
  void operator()(Escape& event) const { each(event.place); }
  void operator()(Access& event) const { each(event.region); }
  void operator()(Launch& event) const { each(event.stream, event.accesses); }
  void operator()(Copy& event) const { each(event.target, event.source, event.stream); }
  void operator()(Create& event) const { each(event.place); }
  void operator()(Record& event) const { each(event.event, event.stream); }
  void operator()(Wait& event) const { each(event.stream, event.event, event.waiter); }
  void operator()(Map& event) const { each(event.region, event.stream); }
  void operator()(Call& event) const {
    each(event.arguments, event.result);
    if (event.launch)
      each(*event.launch);
  }
  template <typename Item>
  void operator()(std::vector<Item>& items) const {
    for (Item& item : items)
      each(item);
  }

  void each(auto&... parts) const { ((*this)(parts), ...); }
  template <typename Part>
  Part of(Part part) const {
    each(part);
    return part;
  }
};

const Argument* argumentFor(const Call* call, uint32_t position) {
  return call && position < call->arguments.size() ? &call->arguments[position] : nullptr;
}

class Expander {
public:
  Expander(const Procedure& procedure, Callees callees)
      : callees_(callees),
        budget_((procedure.isMain ? budgetOfProgram : budgetOfProcedure) + (budgetPerNode * procedure.steps.size())) {
    program_.isMain = procedure.isMain;
    addBody(procedure, nullptr, nullptr);
    program_.graph.connect(last_, flow::Graph::exit);
    pairByName(program_);
  }

  Program take() { return std::move(program_); }

private:
  void startNode() {
    last_ = program_.graph.add();
    const auto next = static_cast<OperationId>(program_.operations.size());
    program_.nodes.push_back({next, next});
  }

  void continueInNewNode() {
    const flow::Node previous = last_;
    startNode();
    program_.graph.connect(previous, last_);
  }

  void add(Program::Operation::What what, const Event* event) {
    if (const auto* point = std::get_if<Point>(&what); point && point->place != noPlace) {
      if (pointers_.insert(point->place).second)
        program_.pointers.push_back(point->place);
      if (point->source.place != noPlace)
        program_.places[point->source.place].isPointedTo = true;
    } else if (const auto* escape = std::get_if<Escape>(&what); escape && escape->place != noPlace) {
      program_.places[escape->place].hasEscaped = program_.places[escape->place].isExposed();
    }
    program_.operations.push_back({std::move(what), event, frame_, last_});
    ++program_.nodes[last_].end;
  }

  PlaceId addPlace(const Place& place, PlaceId parent, Lifetime lifetime, bool isNew, const Renaming& names) {
    const auto id = static_cast<PlaceId>(program_.places.size());
    if (parent != noPlace)
      program_.places[parent].members.push_back(id);
    program_.places.push_back({.declared = &place,
                               .parent = parent,
                               .lifetime = lifetime,
                               .frame = parent != noPlace              ? program_.places[parent].frame
                                        : lifetime == Lifetime::Global ? 0
                                                                       : frame_,
                               .bytes = names.of(place.bytes),
                               .startsEmpty = isNew && place.startsEmpty,
                               .startsUnmapped = isNew && place.startsUnmapped});
    return id;
  }

  PlaceId memberOf(PlaceId parent, const Place& member, const Renaming& names) {
    const auto [known, isNew] = members_.try_emplace({parent, member.name});
    if (isNew) {
      const Program::Variable& whole = program_.places[parent];
      const bool isBorrowed = whole.declared->lifetime == Lifetime::Parameter && whole.lifetime == Lifetime::Local;
      known->second = addPlace(member, parent, isBorrowed ? Lifetime::Parameter : whole.lifetime,
                               whole.startsEmpty && whole.declared->kind == Place::Kind::Fixed, names);
    }
    return known->second;
  }

  /// `call` is null for the procedure itself.
  PlaceId placeFor(const Place& place, const Call* call, const Renaming& names) {
    if (place.parent != noPlace)
      return memberOf(names.places[place.parent], place, names);
    if (place.lifetime == Lifetime::Global) {
      const auto [known, isNew] = globals_.try_emplace(place.key);
      if (isNew)
        known->second = addPlace(place, noPlace, Lifetime::Global, program_.isMain, names);
      return known->second;
    }
    if (place.lifetime == Lifetime::Local)
      return addPlace(place, noPlace, Lifetime::Local, /*isNew=*/true, names);
    const Argument* argument = argumentFor(call, place.position);
    const bool isGiven = argument && argument->region.place != noPlace;
    if (isGiven && argument->region.reach == Reach::All && (argument->byReference || place.kind == Place::Kind::Fixed))
      return argument->region.place;
    const PlaceId id =
        addPlace(place, noPlace, isGiven ? Lifetime::Local : Lifetime::Parameter, /*isNew=*/false, names);
    program_.places[id].isAbsent = argument && argument->isAbsent;
    program_.places[id].isDefaultStream = argument && argument->isDefaultStream;
    return id;
  }

  Renaming bind(const Procedure& body, const Call* call) {
    Renaming names{.keepsInputs = !call};
    for (const uint32_t position : body.inputs) {
      const Argument* argument = argumentFor(call, position);
      names.inputs.push_back(argument && argument->value.known() ? argument->value : Amount::input(inputs_++));
    }
    for (const Place& place : body.places)
      names.places.push_back(placeFor(place, call, names));
    for (const auto [place, id] : llvm::zip_equal(body.places, names.places))
      if (place.twin != noPlace)
        program_.places[id].twin = names.places[place.twin];
    return names;
  }

  /// The argument that a parameter points to, if it is no other name for its place.
  static const Argument* pointedArgument(const Place& parameter, PlaceId id, const Call* call) {
    const bool isParameter = parameter.lifetime == Lifetime::Parameter && parameter.parent == noPlace;
    const Argument* argument = isParameter ? argumentFor(call, parameter.position) : nullptr;
    return argument && argument->region.place != noPlace && argument->region.place != id ? argument : nullptr;
  }

  void addBody(const Procedure& body, const Call* call, const Event* event) {
    if (!call) {
      program_.graph.reserve(body.steps.size() * 2);
      program_.nodes.reserve(body.steps.size() * 2);
      size_t events = body.places.size();
      for (const Step& step : body.steps)
        events += step.events.size();
      program_.operations.reserve(events);
    }
    const auto firstNew = static_cast<PlaceId>(program_.places.size());
    const Renaming names = bind(body, call);
    const auto pastNew = static_cast<PlaceId>(program_.places.size());
    for (const auto [place, id] : llvm::zip_equal(body.places, names.places))
      if (const Argument* argument = pointedArgument(place, id, call)) {
        add(Point{id, argument->region}, event);
        if (!program_.places[id].members.empty())
          add(Escape{argument->region.place}, event);
      }
    active_.push_back(&body);
    addSteps(body, names);
    active_.pop_back();
    if (call && call->result != noPlace)
      add(Point{call->result, {names.of(body.result), Reach::All}}, event);
    for (const PlaceId id : llvm::seq(firstNew, pastNew)) {
      const Program::Variable& place = program_.places[id];
      // At the end of the procedure itself, only a pointer can lose anything.
      const bool mayLeak =
          place.lifetime == Lifetime::Local && !program_.isMain && place.declared->kind == Place::Kind::Pointer;
      if (place.frame == frame_ && (call || mayLeak))
        add(End{id}, nullptr);
    }
  }

  void addSteps(const Procedure& body, const Renaming& names) {
    const flow::Node before = last_;
    std::vector<std::pair<flow::Node, flow::Node>> ends(body.graph.size());
    const auto addStep = [&](flow::Node node) {
      const Step& step = body.steps[node];
      startNode();
      const flow::Node first = last_;
      for (const Event& event : step.events)
        std::visit([&](const auto& what) { addEvent(names.of(what), event); }, event.what);
      ends[node] = {first, last_};
      program_.nodes[last_].step = &step;
      program_.nodes[last_].whenTrue = names.of(step.whenTrue);
      program_.nodes[last_].whenFalse = names.of(step.whenFalse);
    };
    for (const flow::Node node : llvm::seq(body.graph.size()))
      if (node != flow::Graph::exit)
        addStep(node);
    addStep(flow::Graph::exit);
    program_.graph.connect(before, ends[flow::Graph::entry].first);
    for (const flow::Node node : llvm::seq(body.graph.size()))
      for (const flow::Edge& edge : body.graph.successors(node))
        program_.graph.connect(ends[node].second, ends[edge.to].first,
                               edge.kind == flow::Edge::Kind::Return ? flow::Edge::Kind::Next : edge.kind);
  }

  const Procedure* bodyOf(const Call& call) {
    const Procedure* body = call.callee.empty() || active_.size() > deepestCall ? nullptr : callees_(call);
    if (!body || llvm::is_contained(active_, body))
      return nullptr;
    size_t size = body->steps.size() + body->places.size();
    for (const Step& step : body->steps)
      size += step.events.size();
    // A kernel's accesses make a single operation.
    if (size > budget_ && !call.launch)
      return nullptr;
    budget_ -= std::min(size, budget_);
    return body;
  }

  void addEvent(auto what, const Event& event) { add(std::move(what), &event); }

  void addEvent(Call call, const Event& event) {
    const Procedure* body = bodyOf(call);
    if (!body)
      return add(std::move(call), &event);
    if (call.launch) {
      Launch launch{*call.launch};
      addAccesses(*body, call, event, launch);
      return add(std::move(launch), &event);
    }
    continueInNewNode();
    const uint32_t caller = std::exchange(frame_, program_.frames.size());
    const Program::Frame outer = program_.frames[caller];
    program_.frames.push_back({caller, &event, caller ? outer.outermost : frame_, caller ? outer.start : last_});
    addBody(*body, &call, &event);
    continueInNewNode();
    program_.frames[std::exchange(frame_, caller)].end = last_;
  }

  /// Adds what a device procedure does to the data of the host's places.
  void addAccesses(const Procedure& body, const Call& call, const Event& launchEvent, Launch& launch) {
    const Renaming names = bind(body, &call);
    const bool mayBeSkipped = call.perhaps || llvm::any_of(body.limits, [&](const Amount& limit) {
                                return names.of(limit).constant().value_or(1) <= 0;
                              });
    const auto outside = [&](const Region& inner) {
      Region region = names.of(inner);
      if (inner.place == noPlace)
        return region;
      if (const Argument* argument = pointedArgument(body.places[inner.place], region.place, &call)) {
        const Region& given = argument->region;
        const bool isPlaced = given.reach != Reach::Some && region.reach == Reach::Range;
        region.offset = given.reach == Reach::Range ? given.offset + region.offset : region.offset;
        region.reach = isPlaced ? Reach::Range : Reach::Some;
        region.place = given.place;
      }
      return region;
    };
    active_.push_back(&body);
    for (const Step& step : body.steps)
      for (const Event& event : step.events) {
        if (const auto* access = std::get_if<Access>(&event.what)) {
          addAccess({access->kind, outside(access->region), access->perhaps || mayBeSkipped}, launch);
        } else if (const auto* escape = std::get_if<Escape>(&event.what)) {
          add(Escape{outside({escape->place}).place}, &launchEvent);
        } else if (const auto* inner = std::get_if<Call>(&event.what)) {
          Call nested = names.of(*inner);
          nested.perhaps |= mayBeSkipped;
          for (auto [argument, original] : llvm::zip_equal(nested.arguments, inner->arguments))
            argument.region = outside(original.region);
          if (const Procedure* callee = bodyOf(nested))
            addAccesses(*callee, nested, launchEvent, launch);
          else
            add(std::move(nested), &launchEvent);
        }
      }
    active_.pop_back();
  }

  /// Keeps one access of each kind to a place. What follows a write may read only that.
  static void addAccess(Access access, Launch& launch) {
    for (const Access& earlier : launch.accesses) {
      if (earlier.region.place != access.region.place)
        continue;
      access.perhaps |= access.kind == Access::Kind::Read && earlier.kind > Access::Kind::Read;
      if (earlier.kind == access.kind && (access.perhaps || !earlier.perhaps) &&
          access.region.reach <= earlier.region.reach)
        return;
    }
    launch.accesses.push_back(std::move(access));
  }

  Callees callees_;
  size_t budget_;
  Program program_;
  flow::Node last_ = flow::Graph::entry;
  uint32_t frame_ = 0;
  uint32_t inputs_ = 0;
  std::vector<const Procedure*> active_;
  llvm::StringMap<PlaceId> globals_;
  llvm::DenseMap<std::pair<PlaceId, llvm::StringRef>, PlaceId> members_;
  llvm::DenseSet<PlaceId> pointers_;
};

} // namespace

std::string Program::nameOf(PlaceId place) const {
  const Variable& variable = places[place];
  return (variable.parent == noPlace ? "" : nameOf(variable.parent)) + variable.declared->name;
}

const Event* Program::ownEventOf(OperationId operation) const {
  if (operation == noOperation)
    return nullptr;
  const Operation& found = operations[operation];
  return found.frame == 0 ? found.event : frames[frames[found.frame].outermost].call;
}

Program expand(const Procedure& procedure, Callees callees) { return Expander(procedure, callees).take(); }

} // namespace gpuls::host
