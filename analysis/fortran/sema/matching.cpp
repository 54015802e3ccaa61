#include "analysis/fortran/sema/matching.h"

#include "analysis/fortran/sema/exactness.h"
#include "analysis/fortran/sema/scope.h"
#include "analysis/fortran/sema/vendor_calls.h"

#include <llvm/ADT/SmallBitVector.h>

namespace gpuls::fortran {
namespace {

size_t positionOf(SymbolList dummies, Name name) {
  return llvm::find_if(dummies, [&](const Symbol* dummy) { return dummy && dummy->name == name; }) - dummies.begin();
}

Fit derivedFit(const Type& actual, const Type& dummy) {
  for (const Symbol* level = actual.derived; level; level = level->parentType) {
    if (sameDerivedType(*level, *dummy.derived))
      return Fit::Yes;
    if (level->doubtful ||
        (level->isBuiltin() && dummy.derived->isBuiltin() && (isApproximate(*level) || isApproximate(*dummy.derived))))
      return Fit::Unknown;
    if (!dummy.polymorphic)
      break;
  }
  return Fit::No;
}

bool isElemental(const Symbol& procedure) { return procedure.interface->has(Attribute::Elemental); }

/// In choosing a specific, ranks must be equal.
Fit exactRankFit(const Value& actual, const Symbol& dummy, const Symbol& procedure) {
  if (dummy.ignored.rank || dummy.shape == Shape::AssumedRank || isElemental(procedure) || !dummy.isData() ||
      (dummy.type.is(TypeCategory::Any) && !dummy.type.polymorphic && dummy.shape == Shape::AssumedSize))
    return Fit::Yes;
  if (actual.rank == unknownRank || dummy.rank == unknownRank)
    return Fit::Unknown;
  return actual.rank == dummy.rank ? Fit::Yes : Fit::No;
}

/// Specifics may differ only in that one takes an allocatable and the other a pointer.
bool lacksAttributeFor(const Value& actual, const Symbol& dummy) {
  const Symbol* whole = actual.call && actual.call->procedure ? actual.call->procedure->interface->result
                        : actual.call && actual.call->intrinsic && actual.operands.size() == 1 && actual.name == "null"
                            ? actual.operands.front()->symbol
                            : actual.symbol;
  const auto lacks = [&](Attribute attribute) { return dummy.has(attribute) && !(whole && whole->has(attribute)); };
  return lacks(Attribute::Allocatable) || (lacks(Attribute::Pointer) && !dummy.has(Attribute::IntentIn));
}

struct Candidate {
  const Symbol* procedure;
  Fit fit;
  bool memoryFits = true;
  /// Lower is better: the attributes that actuals lack, the side it runs on, being elemental, then each argument's
  /// distance.
  llvm::SmallVector<int, 8> cost;
};

Fit fitInGeneric(const Value& actual, const Symbol& dummy, const Symbol& specific, RankMatching ranks) {
  const bool takesAnyRank = ranks == RankMatching::AnyForAssumedSize && isFlattened(actual, dummy);
  return std::min(typeFit(actual, dummy), takesAnyRank ? Fit::Yes : exactRankFit(actual, dummy, specific));
}

/// The first argument rules out most specifics of a large generic, which spares binding the others.
bool firstMisfits(const Symbol& specific, llvm::ArrayRef<Argument> given, RankMatching ranks) {
  const SymbolList dummies = specific.interface->dummies;
  return !given.empty() && !given.front().keyword && !given.front().passed && !dummies.empty() && dummies.front() &&
         fitInGeneric(*given.front().actual, *dummies.front(), specific, ranks) == Fit::No;
}

Candidate assess(const Symbol& specific, llvm::ArrayRef<Argument> given, const Value* passed, bool isFunction,
                 Space caller, RankMatching ranks) {
  if (!specific.interface || specific.interface->doubtful)
    return {&specific, Fit::Unknown};
  if ((specific.interface->result != nullptr) != isFunction || (!passed && firstMisfits(specific, given, ranks)))
    return {&specific, Fit::No};
  auto arguments = withPassedObject(specific, given, passed);
  if (bindArguments(specific, arguments))
    return {&specific, Fit::No};
  const Space space = specific.interface->space;
  const bool wrongSide = runsOnDevice(caller) ? space == Space::Host : space == Space::Device;
  Candidate candidate{&specific, Fit::Yes, true, {0, wrongSide ? 1 : 0, isElemental(specific) ? 1 : 0}};
  for (const Argument& argument : arguments) {
    if (!argument.dummy)
      continue;
    if (!argument.passed)
      candidate.fit = std::min(candidate.fit, fitInGeneric(*argument.actual, *argument.dummy, specific, ranks));
    if (candidate.fit == Fit::No)
      break;
    const auto distance = argument.passed ? 0 : memoryDistance(*argument.actual, *argument.dummy, specific, caller);
    candidate.memoryFits &= distance && !isDeviceDataForHostBuffer(*argument.actual, *argument.dummy);
    candidate.cost.front() += lacksAttributeFor(*argument.actual, *argument.dummy) ? 1 : 0;
    candidate.cost.push_back(distance.value_or(0));
  }
  return candidate;
}

} // namespace

llvm::SmallVector<Argument, 8> withPassedObject(const Symbol& procedure, llvm::ArrayRef<Argument> arguments,
                                                const Value* passed) {
  llvm::SmallVector<Argument, 8> all;
  if (passed && !procedure.has(Attribute::NoPass))
    all.push_back({.actual = passed, .passed = true});
  llvm::append_range(all, arguments);
  return all;
}

std::optional<BindingFault> bindArguments(const Symbol& procedure, llvm::MutableArrayRef<Argument> arguments) {
  using Kind = BindingFault::Kind;
  const SymbolList dummies = procedure.interface->dummies;
  llvm::SmallBitVector given(dummies.size());
  size_t next = 0;
  bool afterKeyword = false;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    size_t position = 0;
    if (argument.passed) {
      position = procedure.passed ? positionOf(dummies, procedure.passed) : 0;
    } else if (argument.keyword) {
      position = positionOf(dummies, argument.keyword.name);
      afterKeyword = true;
    } else if (afterKeyword) {
      return BindingFault{Kind::PositionalAfterKeyword, index};
    } else {
      next += next < dummies.size() && given[next] ? 1 : 0;
      position = next++;
    }
    if (position >= dummies.size())
      return BindingFault{argument.keyword ? Kind::UnknownKeyword : Kind::TooMany, index};
    if (given[position])
      return BindingFault{Kind::GivenTwice, index, dummies[position]};
    given.set(position);
    argument.dummy = dummies[position];
  }
  for (const auto [position, dummy] : llvm::enumerate(dummies))
    if (!given[position] && dummy && !dummy->has(Attribute::Optional) && !dummy->doubtful)
      return BindingFault{Kind::Missing, arguments.size(), dummy};
  return std::nullopt;
}

/// By name, since SEQUENCE and BIND(C) types may be declared twice, and so may a module.
bool sameDerivedType(const Symbol& left, const Symbol& right) { return left.name == right.name; }

Fit typeFit(const Value& actual, const Symbol& dummy) {
  // A library that takes complex numbers as pairs of reals still needs its own precision.
  if (dummy.ignored.type && !dummy.ignored.kind && dummy.isBuiltin() && dummy.type.isNumeric() &&
      actual.type.isNumeric() && actual.type.kind)
    return actual.type.kind == dummy.type.kind ? Fit::Yes : Fit::No;
  if (dummy.ignored.type || dummy.type.is(TypeCategory::Any))
    return Fit::Yes;
  if (!dummy.isData())
    return actual.kind == ValueKind::Literal || actual.kind == ValueKind::Operation ? Fit::No : Fit::Unknown;
  if (!actual.type.known() || !dummy.type.known() || (actual.type.is(TypeCategory::Any) && !actual.isVariable()))
    return Fit::Unknown;
  if (actual.type.category != dummy.type.category)
    return Fit::No;
  if (dummy.type.derived)
    return derivedFit(actual.type, dummy.type);
  if (dummy.ignored.kind || (actual.type.kind == dummy.type.kind && dummy.type.kind))
    return Fit::Yes;
  return actual.type.kind && dummy.type.kind ? Fit::No : Fit::Unknown;
}

Fit rankFit(const Value& actual, const Symbol& dummy, const Symbol& procedure) {
  const Fit exact = exactRankFit(actual, dummy, procedure);
  if (exact != Fit::No || (dummy.shape != Shape::Explicit && dummy.shape != Shape::AssumedSize))
    return exact;
  const bool isElement =
      actual.isDesignator() && contains(actual, [](const Value& part) { return part.kind == ValueKind::Part; });
  return actual.rank > 0 || isElement || !actual.type.known() || actual.type.is(TypeCategory::Character) ? Fit::Yes
                                                                                                         : Fit::No;
}

bool isFlattened(const Value& actual, const Symbol& dummy) {
  return actual.rank > 1 && dummy.rank == 1 && dummy.shape == Shape::AssumedSize && !dummy.ignored.rank &&
         !dummy.type.is(TypeCategory::Any);
}

bool isDeviceDataForHostBuffer(const Value& actual, const Symbol& dummy) {
  return isDeviceOnly(actual.memory) && dummy.shape == Shape::AssumedRank && dummy.type.is(TypeCategory::Any) &&
         dummy.memory == Memory::Host && !dummy.ignored.memory && dummy.owner->kind == ScopeKind::Procedure &&
         dummy.owner->space == Space::Host && !dummy.isBuiltin() && !dummy.owner->symbol->offloaded;
}

Memory dummyMemory(const Symbol& dummy, const Symbol& procedure) {
  const Space space = procedure.interface->space;
  const bool untypedBuffer = dummy.type.is(TypeCategory::Any) && !dummy.type.polymorphic && !dummy.memorySite.valid() &&
                             (dummy.shape == Shape::AssumedSize || dummy.shape == Shape::AssumedRank);
  if (dummy.has(Attribute::Value) || dummy.ignored.memory || untypedBuffer || !dummy.isData() || dummy.offloaded ||
      space == Space::HostDevice || space == Space::Unknown || procedure.interface->offloaded)
    return Memory::Unknown;
  if (runsOnDevice(space) && dummy.memory == Memory::Managed && !dummy.isAllocatableOrPointer())
    return Memory::Device;
  return dummy.memory == Memory::Texture ? Memory::Device : dummy.memory;
}

std::optional<int> memoryDistance(const Value& actual, const Symbol& dummy, const Symbol& procedure, Space caller) {
  const Memory wanted = dummyMemory(dummy, procedure);
  Memory given = actual.memory;
  if (runsOnDevice(caller) && given == Memory::Host && (actual.rank == 0 || !actual.isVariable()))
    given = Memory::Device;
  if (wanted == Memory::Unknown || given == Memory::Unknown || caller == Space::HostDevice ||
      caller == Space::Unknown || given == wanted || libraryTakesAnyMemory(actual, procedure, caller))
    return 0;
  const auto onlyIf = [](bool matches, int distance) { return matches ? std::optional(distance) : std::nullopt; };
  switch (given) {
  case Memory::Mapped: return wanted == Memory::Device ? 0 : onlyIf(isHostOnly(wanted) || actual.memoryByMode, 1);
  case Memory::Host:
  case Memory::Pinned: return onlyIf(isHostOnly(wanted), 0);
  case Memory::Managed:
  case Memory::Unified:
    if (wanted == Memory::Managed || wanted == Memory::Unified)
      return 1;
    return wanted == Memory::Device
               ? 2
               : onlyIf(wanted == Memory::Host || (actual.memoryByMode && wanted == Memory::Pinned), 3);
  default: return onlyIf(wanted == Memory::Device, 0);
  }
}

std::optional<NearMiss> nearestSpecific(SymbolList specifics, llvm::ArrayRef<Argument> given, const Value* passed,
                                        bool isFunction, Space caller) {
  std::optional<NearMiss> nearest;
  std::array<ptrdiff_t, 5> least{};
  for (const Symbol* specific : specifics) {
    if (!specific->interface || specific->interface->doubtful)
      continue;
    auto arguments = withPassedObject(*specific, given, passed);
    NearMiss miss{specific, (specific->interface->result != nullptr) != isFunction,
                  bindArguments(*specific, arguments)};
    ptrdiff_t misfits = 0;
    ptrdiff_t misplaced = 0;
    ptrdiff_t firstMisfit = 0;
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      if (!argument.dummy || argument.passed)
        continue;
      misplaced += memoryDistance(*argument.actual, *argument.dummy, *specific, caller) ? 0 : 1;
      const bool fits = typeFit(*argument.actual, *argument.dummy) != Fit::No &&
                        (exactRankFit(*argument.actual, *argument.dummy, *specific) != Fit::No ||
                         isFlattened(*argument.actual, *argument.dummy));
      if (!fits && misfits++ == 0) {
        miss.argument = argument;
        firstMisfit = index;
      }
    }
    const ptrdiff_t surplus = std::ssize(arguments) - std::ssize(specific->interface->dummies);
    // A dropped argument shifts the later ones, whose types then say little. Of equals, the first arguments decide.
    const std::array cost{(miss.wrongKind ? 1 : 0) +
                              (miss.fault ? 1 + 2 * std::max<ptrdiff_t>(1, surplus) : 2 * misfits),
                          miss.fault ? std::abs(surplus) : 0, misfits, misplaced, -firstMisfit};
    if (!nearest || cost < least) {
      nearest = miss;
      least = cost;
    }
  }
  return nearest;
}

GenericChoice chooseSpecific(SymbolList specifics, llvm::ArrayRef<Argument> arguments, const Value* passed,
                             bool isFunction, Space caller, RankMatching ranks) {
  llvm::SmallVector<Candidate, 4> fitting;
  for (const Symbol* specific : specifics)
    if (Candidate candidate = assess(*specific, arguments, passed, isFunction, caller, ranks); candidate.fit != Fit::No)
      fitting.push_back(std::move(candidate));
  if (fitting.empty())
    return {Resolution::NoSpecific};
  const auto better = [](const Candidate& left, const Candidate& right) {
    return std::tie(right.memoryFits, right.fit, left.cost) < std::tie(left.memoryFits, left.fit, right.cost);
  };
  const Candidate& best = *llvm::min_element(fitting, better);
  GenericChoice choice{best.memoryFits ? Resolution::Explicit : Resolution::NoSpecificForMemory, best.procedure};
  const bool memoryKnown =
      llvm::all_of(arguments, [](const Argument& argument) { return argument.actual->memory != Memory::Unknown; });
  for (const Candidate& candidate : fitting) {
    const bool rivals = best.fit != Fit::Yes || (!memoryKnown && !better(best, candidate));
    if (&candidate == &best || (candidate.memoryFits && rivals))
      choice.candidates.push_back(candidate.procedure);
  }
  if (choice.candidates.size() > 1 || !best.procedure->interface)
    return {Resolution::Unknown, nullptr, std::move(choice.candidates)};
  return choice;
}

} // namespace gpuls::fortran
