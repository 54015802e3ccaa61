#include "analysis/fortran/host/procedure_builder.h"

#include "analysis/fortran/flow/body_graph.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/host/hidden_uses.h"
#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using host::Amount;
using host::noPlace;
using host::PlaceId;
using Lifetime = host::Place::Lifetime;
using Reach = host::Region::Reach;

bool keepsItsValue(const Symbol& variable, const FileSettings& settings) {
  const bool isSavedByOption =
      settings.savesLocals && variable.owner->isProcedure() && !runsOnDevice(variable.owner->space);
  const bool isSaved = isSavedByOption || variable.initialised || variable.owner->savesAll ||
                       variable.attributes.hasAny({Attribute::Save, Attribute::Static});
  return isSaved && !variable.isDummy && !variable.isResult;
}

/// It starts with no value, and no caller follows it, so it is like a local.
bool isResultScalar(const Symbol& dummy, Role role) {
  return role == Role::Scalar && dummy.has(Attribute::IntentOut) && !dummy.has(Attribute::Optional);
}

std::string keyOf(const Symbol& variable) {
  // A program has one module of each name, whichever of several such files each of its users was taken to mean.
  const uint32_t file = variable.owner->isModule() ? 0 : static_cast<uint32_t>(variable.unit().file);
  std::string key = std::to_string(file) + " " + variable.name.str().str();
  for (const Scope* scope = variable.owner; scope; scope = scope->host)
    key += " " + (scope->symbol ? scope->symbol->name.str().str() : std::to_string(scope->begin));
  return key;
}

} // namespace

ProcedureBuilder::ProcedureBuilder(const FileAnalysis& analysis, const Body& body, Following following,
                                   bool setsDefaultStream, host::Procedure& procedure)
    : analysis_(analysis), body_(body), following_(following), setsDefaultStream_(setsDefaultStream),
      procedure_(procedure), statement_(body.scope->begin) {
  hasOptionals_ = llvm::any_of(body.scope->symbol->dummies,
                               [](const Symbol* dummy) { return dummy && dummy->has(Attribute::Optional); });
  hasConditionals_ = hasOptionals_ && writtenTextOf(*analysis.syntax, *body.scope).contains("#if");
  for (const Action* action : body.all) {
    hasJumps_ |= action->kind == StatementKind::GoTo || action->kind == StatementKind::ComputedGoTo ||
                 action->kind == StatementKind::ArithmeticIf;
    if (action->kind == StatementKind::Block && !action->children.empty())
      blocks_.push_back(action->children.front()->scope);
  }
  // Internal procedures come right after their host.
  for (const Body& inner : llvm::ArrayRef(analysis.bodies).drop_front(&body - analysis.bodies.data() + 1)) {
    if (!inner.scope->isWithin(*body.scope))
      break;
    for (const Action* action : inner.all)
      forEachValue(*action, [&](const Value& value) {
        walk(value, [&](const Value& part) {
          if (part.symbol && part.symbol->owner == body.scope)
            shared_.insert(part.symbol);
          return true;
        });
      });
  }
}

void ProcedureBuilder::settle(PlaceId place, const Action& writer) {
  if (following_ == Following::All || hasJumps_ || procedure_.places[place].isOptional ||
      procedure_.places[place].kind == host::Place::Kind::Pointer)
    return;
  const Action* inner = &writer;
  while (inner->parent && isDoLoop(inner->parent->kind))
    inner = inner->parent;
  settledUntil_[place] = inner->parent ? inner->parent->index : noStatement;
  if (!inner->parent)
    return;
  const llvm::ArrayRef<const Action*> siblings = inner->parent->children;
  const auto* end =
      llvm::partition_point(siblings, [&](const Action* sibling) { return sibling->index <= inner->index; });
  end = std::find_if(end, siblings.end(), [](const Action* sibling) {
    return startsBranch(*sibling) || sibling->kind == StatementKind::End;
  });
  if (end != siblings.end())
    settledUntil_[place] = (*end)->index;
}

void ProcedureBuilder::add(host::Event::What what, Location location) {
  const auto unsettle = [&](PlaceId place) {
    if (place != noPlace)
      settledUntil_[place] = 0;
  };
  const auto* call = std::get_if<host::Call>(&what);
  if (const auto* allocation = std::get_if<host::Allocate>(&what))
    unsettle(allocation->place);
  else if (const auto* release = std::get_if<host::Free>(&what))
    unsettle(release->place);
  else if (const auto* point = std::get_if<host::Point>(&what))
    unsettle(point->place);
  else if (following_ == Following::Locals && std::holds_alternative<host::Wait>(what))
    return;
  for (const host::Argument& argument : call ? llvm::ArrayRef(call->arguments) : llvm::ArrayRef<host::Argument>())
    unsettle(argument.byReference ? argument.region.place : noPlace);
  eventsBesideAccesses_ += std::holds_alternative<host::Access>(what) ? 0 : 1;
  lastBusyStep_ = std::max(lastBusyStep_, node_);
  procedure_.steps[node_].events.push_back({std::move(what), location, statement_});
}

bool ProcedureBuilder::isFollowed(const Symbol& variable, Role role) const {
  if (role == Role::None)
    return false;
  const Scope& owner = variable.owner->enclosingUnit();
  const bool isOwn = &owner == body_.scope && (!isShared(variable) || (variable.isDummy && role != Role::Scalar));
  if (runsOnDevice(body_.scope->space))
    return isOwn ? variable.isDummy && !variable.has(Attribute::Value)
                 : owner.isModule() && (isOnGpu(variable) || role == Role::Container);
  if (isOwn && variable.has(Attribute::Optional))
    return true;
  if (isOwn && (!variable.isDummy || isResultScalar(variable, role)) && !keepsItsValue(variable, analysis_.settings))
    return true;
  if (following_ == Following::Locals)
    return isOwn && variable.isAllocatableOrPointer();
  // What an internal procedure shares with its host is a global, if there is only ever one of it.
  return role != Role::Scalar && (role == Role::Handle || !variable.has(Attribute::Value)) &&
         (isOwn || owner.isModule() || owner.kind == ScopeKind::Program);
}

PlaceId ProcedureBuilder::addPlace(const Symbol& symbol, Role role, PlaceId parent) {
  host::Place place{.name = (parent == noPlace ? "" : "%") + symbol.spelling.str(),
                    .parent = parent,
                    .memory = hostMemoryOf(symbol, analysis_.settings.memory),
                    .elementBytes = static_cast<uint32_t>(elementBytes(symbol).value_or(0)),
                    .isOptional = symbol.has(Attribute::Optional) && symbol.owner == body_.scope && !hasConditionals_,
                    .isScalar = symbol.rank == 0,
                    .declaration = symbol.location};
  if (role == Role::Handle || symbol.has(Attribute::Pointer))
    place.kind = host::Place::Kind::Pointer;
  else if (symbol.has(Attribute::Allocatable))
    place.kind = host::Place::Kind::Owner;
  else if (following_ == Following::All && role == Role::Data && place.elementBytes > 0 &&
           !runsOnDevice(body_.scope->space))
    place.bytes = amounts().elementsOf(symbol) * Amount::of(place.elementBytes);
  const Scope& owner = symbol.owner->enclosingUnit();
  if (parent != noPlace)
    place.lifetime = procedure_.places[parent].lifetime;
  else if (&owner != body_.scope || (isShared(symbol) && !symbol.isDummy) || keepsItsValue(symbol, analysis_.settings))
    place.lifetime = Lifetime::Global;
  else if (symbol.isDummy && !isResultScalar(symbol, role))
    place.lifetime = Lifetime::Parameter;
  if (parent == noPlace && place.lifetime == Lifetime::Global)
    place.key = keyOf(symbol);
  else if (parent == noPlace && symbol.isDummy)
    place.position = positionOf(symbol);
  // Programs count on zeros in the host's static data, whatever the standard says.
  const bool isLocal = place.lifetime == Lifetime::Local ||
                       (owner.kind == ScopeKind::Program && !keepsItsValue(symbol, analysis_.settings));
  const bool startsUnwritten = !symbol.initialised && (isLocal || isDeviceOnly(symbol.memory)) &&
                               (symbol.isAllocatableOrPointer() || byteSize(symbol) != 0);
  place.startsEmpty = role == Role::Handle ? false
                      : symbol.has(Attribute::Allocatable) || role == Role::Container
                          ? true
                          : parent == noPlace && role != Role::Opaque && startsUnwritten;
  place.startsUnmapped =
      isLocal && parent == noPlace && !symbol.isDummy && !symbol.offloaded && !symbol.has(Attribute::Pointer);
  procedure_.places.push_back(std::move(place));
  roles_.push_back(role);
  settledUntil_.push_back(0);
  return procedure_.places.size() - 1;
}

PlaceId ProcedureBuilder::placeOf(const Symbol& variable) {
  if (const auto known = places_.find({noPlace, &variable}); known != places_.end())
    return known->second;
  const Role role = roleOf(variable);
  const PlaceId id = isFollowed(variable, role) ? addPlace(variable, role, noPlace) : noPlace;
  return places_[{noPlace, &variable}] = id;
}

PlaceId ProcedureBuilder::memberOf(PlaceId parent, const Symbol& component) {
  if (const auto known = places_.find({parent, &component}); known != places_.end())
    return known->second;
  const Role role = roleOf(component);
  const bool isFollowed =
      role != Role::None && role != Role::Scalar &&
      (following_ == Following::All || component.has(Attribute::Allocatable)) &&
      (component.isAllocatableOrPointer() || procedure_.places[parent].memory != host::Memory::Device);
  const PlaceId id = isFollowed ? addPlace(component, role, parent) : noPlace;
  return places_[{parent, &component}] = id;
}

void ProcedureBuilder::noteWrite(const Symbol& variable, const Action& action) {
  if (variable.kind != SymbolKind::Variable || places_.contains({noPlace, &variable}))
    return;
  const Role role = roleOf(variable);
  const bool isPlain = role == Role::Scalar || (following_ == Following::Locals && role != Role::Container);
  // Only a write under a test, outside all loops, leaves a path on which it is known to be missing.
  if (isPlain && !variable.isAllocatableOrPointer() && !variable.has(Attribute::Optional) &&
      (!action.parent || loopAround(action) || isDoLoop(action.kind)))
    places_[{noPlace, &variable}] = noPlace;
}

void ProcedureBuilder::narrow(host::Region& region, const Value& part) {
  const Value& array = *part.operands.front();
  const ValueList subscripts = part.operands.drop_front();
  if (llvm::all_of(subscripts, [](const Value* subscript) { return isFullRange(*subscript); }))
    return;
  const bool isOfWhole = region.reach == Reach::All && array.symbol && array.symbol->kind == SymbolKind::Variable &&
                         array.rank == std::ssize(subscripts);
  region.reach = Reach::Some;
  const uint32_t bytes = procedure_.places[region.place].elementBytes;
  if (!isOfWhole || following_ != Following::All || bytes == 0 || runsOnDevice(body_.scope->space))
    return;
  const auto isUnknown = [&](const Value* subscript) {
    return subscript->kind != ValueKind::Range && !amountOf(*subscript).known();
  };
  if (llvm::any_of(subscripts, isUnknown))
    return;
  Amount stride = Amount::of(bytes);
  Amount offset = Amount::of(0);
  Amount length = stride;
  bool isWholeSoFar = true;
  for (const auto [subscript, dimension] : llvm::zip_equal(subscripts, amounts().shapeOf(*array.symbol))) {
    const bool isRange = subscript->kind == ValueKind::Range;
    if (isRange ? !isWholeSoFar || subscript->operands[2] : subscript->rank != 0)
      return;
    const Value* first = isRange ? subscript->operands[0] : subscript;
    const Value* last = isRange ? subscript->operands[1] : subscript;
    const Amount skipped = first ? amountOf(*first) - dimension.lower : Amount::of(0);
    const Amount count = (last ? amountOf(*last) : dimension.upper) - dimension.lower - skipped + Amount::of(1);
    if (skipped.constant() != 0)
      offset = offset + (skipped * stride);
    if (isRange)
      length = count * stride;
    isWholeSoFar &=
        isRange && (isFullRange(*subscript) || (skipped.constant() == 0 && count.equals(dimension.extent())));
    if (!offset.known())
      return;
    stride = stride * dimension.extent();
  }
  if (length.constant().value_or(1) > 0)
    region = {region.place, isWholeSoFar ? Reach::All : Reach::Range, offset, length};
}

host::Region ProcedureBuilder::regionOf(const Value& value) {
  host::Region region;
  if (value.kind == ValueKind::Object && value.symbol->kind == SymbolKind::Associate)
    region = regionOf(*value.symbol->value);
  else if (value.kind == ValueKind::Object)
    region = {placeOf(*value.symbol), Reach::All};
  else if (value.isDesignator())
    region = regionOf(*value.operands.front());
  if (region.place == noPlace)
    return {};
  const Role role = roles_[region.place];
  if (value.kind == ValueKind::Part)
    narrow(region, value);
  else if (value.kind == ValueKind::Component && role == Role::Container && value.symbol &&
           value.symbol->kind == SymbolKind::Variable)
    region = {memberOf(region.place, *value.symbol), Reach::All};
  else if (value.kind == ValueKind::Component && role != Role::Container)
    region = {role == Role::Opaque ? noPlace : region.place};
  if (region.place != noPlace)
    region.location = locate(value);
  return region;
}

Amount ProcedureBuilder::amountOf(const Value& value) {
  if (const std::optional<int64_t> constant = value.integer())
    return Amount::of(*constant);
  return following_ == Following::All ? amounts().of(value) : Amount();
}

host::Stream ProcedureBuilder::streamOf(const Value* stream) {
  using Kind = host::Stream::Kind;
  if (!stream || stream->integer() == 0)
    return {setsDefaultStream_ ? Kind::Unknown : Kind::Default};
  const PlaceId place = regionOf(*stream).place;
  if (roleAt(place) != Role::Handle)
    return {Kind::Unknown};
  if (stream->kind != ValueKind::Part)
    return {Kind::Handle, place,
            stream->symbol && stream->symbol->kind == SymbolKind::Associate ? Amount() : Amount::of(0)};
  return {Kind::Handle, place, stream->operands.size() == 2 ? amountOf(*stream->operands[1]) : Amount()};
}

void ProcedureBuilder::finish() {
  if (amounts_)
    procedure_.inputs = amounts_->inputs();
}

} // namespace gpuls::fortran
