#include "analysis/host/interpreter.h"

#include <llvm/ADT/Sequence.h>

namespace gpuls::host {

using Reach = Region::Reach;

void Interpreter::begin() {
  for (const PlaceId place : llvm::seq<PlaceId>(program_.places.size()))
    reset(place);
}

void Interpreter::run(flow::Node node) {
  if (state_.isImpossible)
    return;
  for (operation_ = program_.nodes[node].begin; operation_ < program_.nodes[node].end; ++operation_)
    std::visit([this](const auto& what) { apply(what); }, program_.operations[operation_].what);
}

void Interpreter::assume(const Assumption& assumption) {
  using Kind = Existence::Kind;
  if (assumption.place == noPlace)
    return;
  const auto learn = [&](Existence& known) {
    const Kind shown = assumption.holds ? Kind::Yes : Kind::No;
    state_.isImpossible |= known.kind == (assumption.holds ? Kind::No : Kind::Yes);
    known = {shown, known.madeBy, known.endedBy, known.isTested || known.kind == Kind::Unknown};
  };
  if (assumption.kind == Assumption::Kind::IsPresent)
    return learn(state_.editReference(assumption.place).presence);
  const PlaceId owner = state_.targetOf(assumption.place);
  if (!isFollowed(owner))
    return;
  Data& data = state_.edit(bufferOf(owner));
  // A pointer keeps its address when it is freed, and an allocation may have failed.
  const OperationId cause = assumption.holds ? data.allocation.endedBy : data.allocation.madeBy;
  const Program::Operation::What* what = cause == noOperation ? nullptr : &program_.operations[cause].what;
  const auto* allocation = std::get_if<Allocate>(what);
  if (allocation ? allocation->mayFail
                 : std::get_if<Free>(what) && program_.places[assumption.place].declared->kind == Place::Kind::Pointer)
    data.allocation = {};
  learn(data.allocation);
}

bool Interpreter::isFollowed(PlaceId owner) const {
  if (owner == noPlace || state_[bufferOf(owner)].hasEscaped)
    return false;
  const Program::Variable& variable = program_.places[owner];
  return !variable.hasEscaped && (variable.parent == noPlace || isFollowed(variable.parent));
}

Extent Interpreter::extentOf(const Region& region) const {
  const PlaceId owner = region.place == noPlace ? noPlace : state_.targetOf(region.place);
  if (!isFollowed(owner))
    return {};
  const Reference& reference = state_.referenceOf(region.place);
  Extent extent{bufferOf(owner), region.reach, &region, reference.shift};
  if (reference.reach == Reach::Some || (reference.reach == Reach::Range && region.reach == Reach::All))
    extent.reach = Reach::Some;
  else if (extent.begin().constant() == 0 && region.bytes.equals(bytesOf(extent.buffer)))
    extent.reach = Reach::All;
  return extent;
}

Memory Interpreter::memoryOf(BufferId buffer) const {
  if (isMirror(buffer))
    return Memory::Device;
  const Memory known = state_[buffer].memory;
  return known != Memory::Unknown ? known : program_.places[placeOf(buffer)].declared->memory;
}

const Amount& Interpreter::bytesOf(BufferId buffer) const {
  const Amount* known = state_[bufferOf(placeOf(buffer))].bytes;
  return known ? *known : program_.places[placeOf(buffer)].bytes;
}

void Interpreter::touch(Touch::Kind kind, BufferId buffer) {
  if (observations_ && !llvm::is_contained(observations_->touches[operation_], Touch{kind, buffer}))
    observations_->touches[operation_].push_back({kind, buffer});
}

void Interpreter::suspect(Suspicion suspicion) {
  if (!observations_)
    return;
  suspicion.operation = operation_;
  suspicion.copy = observations_->copiesSeen[program_.operations[operation_].node];
  observations_->suspicions.push_back(std::move(suspicion));
}

} // namespace gpuls::host
