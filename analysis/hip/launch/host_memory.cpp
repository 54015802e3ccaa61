#include "analysis/hip/launch/host_memory.h"

#include <llvm/ADT/SetVector.h>

#include <numeric>

namespace gpuls::hip {
namespace {

/// Beyond this, an object is taken for a table of data.
constexpr size_t mostCells = 256;

bool holdsAlike(QualType first, QualType second, const ASTContext& ast) {
  return first->isPointerType() == second->isPointerType() && first->isFloatingType() == second->isFloatingType() &&
         sizeOf(first, ast) == sizeOf(second, ast);
}

} // namespace

HostValue HostMemory::create(HostObject object) {
  objects_.push_back(std::move(object));
  return {.kind = HostValue::Kind::Pointer,
          .term = terms_.constant(0),
          .object = static_cast<ObjectId>(objects_.size() - 1)};
}

HostValue HostMemory::fresh(QualType type, Source source, llvm::ArrayRef<Term> operands) {
  if (type.isNull() || type->isDependentType() || type->isPlaceholderType())
    return {};
  if (type->isIntegralOrEnumerationType()) {
    const Term input = terms_.input(source, operands);
    return HostValue::integer(type->isBooleanType() ? terms_.truth(input) : input);
  }
  if (type->isPointerType() || type->isRecordType() || type->isArrayType())
    return create({.isExposed = type->isPointerType(), .source = source});
  return {};
}

HostValue HostMemory::offset(HostValue pointer, std::optional<int64_t> bytes) {
  if (!pointer.isPointer() || !bytes)
    return {};
  pointer.term = terms_.apply(Operator::Add, pointer.term, terms_.constant(*bytes));
  return pointer;
}

std::shared_ptr<const HostState::Contents> HostMemory::contentsOf(const HostState& holder, ObjectId object) const {
  const auto found = holder.objects.find(object);
  return found != holder.objects.end() ? found->second
                                       : std::make_shared<const Contents>(Contents{.source = objects_[object].source});
}

HostValue HostMemory::read(const Contents& contents, ObjectId object, Term offset, QualType type) {
  const auto valueOf = [&](const HostState::Cell& cell) {
    return holdsAlike(cell.type, type, ast_) ? cell.value : fresh(type, Source::Unfollowed);
  };
  if (const auto written = contents.cells.find(offset); written != contents.cells.end())
    return valueOf(written->second);
  if (!terms_.constantOf(offset) || !objects_[object].candidates.empty())
    return fresh(type, Source::Unfollowed);
  const auto [cell, isNew] = unwritten_.try_emplace({object, contents.age, offset});
  if (isNew)
    cell->second = {type, fresh(type, contents.source)};
  return valueOf(cell->second);
}

HostValue HostMemory::load(HostValue address, QualType type) {
  if (!address.isPointer() || type.isVolatileQualified())
    return fresh(type, Source::Unfollowed);
  return read(*contentsOf(state, address.object), address.object, address.term, type);
}

void HostMemory::store(HostValue address, QualType type, HostValue value) {
  if (!address.isPointer())
    return;
  if (!objects_[address.object].candidates.empty()) {
    forget(address, Source::Unfollowed);
    return;
  }
  Contents contents = *contentsOf(state, address.object);
  const std::optional<int64_t> begin = terms_.constantOf(address.term);
  const auto size = [&](QualType of) { return static_cast<int64_t>(sizeOf(of, ast_).value_or(1)); };
  const size_t overlapped = std::erase_if(contents.cells, [&](const auto& entry) {
    const std::optional<int64_t> other = terms_.constantOf(entry.first);
    if (entry.first == address.term)
      return false;
    return !begin || !other || (*other - *begin < size(type) && *begin - *other < size(entry.second.type));
  });
  if (overlapped > 0 || !begin)
    std::tie(contents.age, contents.source) = std::pair(++ages_, Source::Unfollowed);
  if (contents.cells.size() >= mostCells)
    contents = {++ages_};
  if (value.kind == HostValue::Kind::Unknown)
    value = fresh(type, Source::Unfollowed);
  contents.cells[address.term] = {type, value};
  state.objects[address.object] = std::make_shared<const Contents>(std::move(contents));
  if (objects_[address.object].isExposed)
    expose(value);
}

void HostMemory::copy(HostValue to, HostValue from, QualType type) {
  const ScalarParts all = scalarPartsOf(type, ast_);
  llvm::SmallVector<HostValue> values;
  for (const ScalarParts::Part& part : all.parts)
    values.push_back(load(offset(from, part.offset), part.type));
  if (!all.isWhole)
    forget(to, Source::Unfollowed);
  for (const auto [part, value] : llvm::zip_equal(all.parts, values))
    store(offset(to, part.offset), part.type, value);
}

void HostMemory::forgetObject(ObjectId object, Source source) {
  state.objects[object] = std::make_shared<const Contents>(Contents{++ages_, source});
}

void HostMemory::forget(HostValue address, Source source) {
  if (!address.isPointer())
    return;
  forgetObject(address.object, source);
  for (const ObjectId candidate : objects_[address.object].candidates)
    forgetObject(candidate, source);
}

void HostMemory::forget(HostValue address, QualType type, Source source) {
  const ScalarParts all = scalarPartsOf(type, ast_);
  if (!all.isWhole)
    forget(address, source);
  else
    for (const ScalarParts::Part& part : all.parts)
      store(offset(address, part.offset), part.type, fresh(part.type, source));
}

void HostMemory::expose(HostValue address) {
  if (!address.isPointer() || std::exchange(objects_[address.object].isExposed, true))
    return;
  for (const ObjectId candidate : objects_[address.object].candidates)
    objects_[candidate].isExposed = true;
  const std::shared_ptr<const Contents> contents = contentsOf(state, address.object);
  for (const HostState::Cell& cell : llvm::make_second_range(contents->cells))
    expose(cell.value);
}

void HostMemory::forgetExposed() {
  // What has been read but never written has no contents in the state.
  for (const auto& [object, age, offset] : llvm::make_first_range(unwritten_))
    if (objects_[object].isExposed && !state.objects.contains(object))
      forgetObject(object, objects_[object].source);
  for (const auto& [object, contents] : state.objects)
    if (objects_[object].isExposed)
      forgetObject(object, contents->cells.empty() ? contents->source : Source::Unfollowed);
}

void HostMemory::forgetAll() {
  forgetExposed();
  for (const ObjectId object : llvm::make_first_range(state.objects))
    forgetObject(object, Source::Unfollowed);
}

HostValue HostMemory::oneOf(HostValue first, HostValue second, QualType type) {
  if (first.isPointer() && second.isPointer() && first.object == second.object) {
    first.term = terms_.input(Source::Unfollowed);
    return first;
  }
  if (!first.isPointer() && !second.isPointer())
    return fresh(type, Source::Unfollowed);
  llvm::SmallSetVector<ObjectId, 4> candidates;
  for (const HostValue& pointer : {first, second})
    if (pointer.isPointer()) {
      candidates.insert(pointer.object);
      candidates.insert_range(objects_[pointer.object].candidates);
    }
  return create({.candidates = {candidates.begin(), candidates.end()}});
}

HostValue HostMemory::joined(HostValue own, HostValue other, QualType type, Term takesOwn) {
  if (own == other)
    return own;
  if (!own.isInteger() || !other.isInteger())
    return oneOf(own, other, type);
  // As after `if (argc > 1) n = atoi(argv[1]);`, it may be anything either way.
  const auto isFree = [&](Term term) {
    return terms_[term].operation == Operator::Input && !terms_.isUnfollowed(term) &&
           !llvm::is_contained(terms_.inputsOf(takesOwn), term);
  };
  if ((isFree(own.term) && terms_.constantOf(other.term)) || (isFree(other.term) && terms_.constantOf(own.term)))
    return fresh(type, Source::Outside);
  return HostValue::integer(terms_.choice(takesOwn, own.term, other.term));
}

HostState::Contents HostMemory::joined(ObjectId object, const Contents& own, const Contents& other, Term takesOwn) {
  Contents result{own.age, own.source};
  if (own.age != other.age)
    result = {++ages_, own.source == other.source ? own.source : Source::Unfollowed};
  for (const Contents* side : {&own, &other})
    for (const auto& [offset, cell] : side->cells)
      if (!result.cells.contains(offset))
        result.cells[offset] = {cell.type, joined(read(own, object, offset, cell.type),
                                                  read(other, object, offset, cell.type), cell.type, takesOwn)};
  return result;
}

void HostMemory::join(HostState other) {
  if (!other.isReached)
    return;
  if (!state.isReached) {
    state = std::move(other);
    return;
  }
  const auto [ownFork, otherFork] = std::ranges::mismatch(state.conditions, other.conditions);
  const auto allOf = [&](auto begin, auto end) {
    return std::accumulate(begin, end, terms_.constant(1), [&](Term all, Term one) { return terms_.both(all, one); });
  };
  const Term ownPath = allOf(ownFork, state.conditions.end());
  const Term otherPath = allOf(otherFork, other.conditions.end());
  Term takesOwn = terms_.constantOf(ownPath) ? terms_.negation(otherPath) : *ownFork;
  if (otherFork == other.conditions.end() || takesOwn != terms_.negation(*otherFork))
    takesOwn = terms_.constantOf(ownPath) ? takesOwn : ownPath;
  if (terms_.constantOf(takesOwn))
    takesOwn = terms_.truth(terms_.input(Source::Unfollowed));
  state.conditions.erase(ownFork, state.conditions.end());
  if (const Term reached = terms_.either(ownPath, otherPath); !terms_.constantOf(reached))
    state.conditions.push_back(reached);

  for (const ObjectId object : llvm::make_first_range(other.objects))
    if (!state.objects.contains(object))
      state.objects[object] = contentsOf(state, object);
  for (auto& [object, own] : state.objects)
    if (const auto others = contentsOf(other, object); others != own)
      own = std::make_shared<const Contents>(joined(object, *own, *others, takesOwn));
}

bool HostMemory::widen(const HostState& after, Changes& changes) {
  bool hasGrown = false;
  for (const auto& [object, later] : after.objects) {
    if (object >= changes.objectCount)
      break;
    const std::shared_ptr<const Contents> earlier = contentsOf(state, object);
    if (later == earlier || changes.objects.contains(object))
      continue;
    if (later->age != earlier->age) {
      changes.objects.insert(object);
      forgetObject(object, later->source);
      hasGrown = true;
      continue;
    }
    for (const auto& [offset, cell] : later->cells) {
      const HostValue before = read(*earlier, object, offset, cell.type);
      if (before == cell.value || !changes.cells.insert({object, offset}).second)
        continue;
      store({.kind = HostValue::Kind::Pointer, .term = offset, .object = object}, cell.type,
            oneOf(before, cell.value, cell.type));
      hasGrown = true;
    }
  }
  return hasGrown;
}

} // namespace gpuls::hip
