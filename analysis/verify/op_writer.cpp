#include "analysis/verify/op_writer.h"

#include "analysis/verify/instruction_facts.h"
#include "analysis/verify/maths.h"
#include "analysis/verify/unset_locals.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>

namespace gpuls::verify {
namespace {

using Code = Op::Code;
using Kind = runs::Step::Kind;
using llvm::Instruction;

/// Known values are worked out for integers of up to 64 bits, and for single and double precision.
bool isOrdinary(const llvm::Type& type) {
  const llvm::Type& scalar = *type.getScalarType();
  return scalar.isPointerTy() || scalar.isFloatTy() || scalar.isDoubleTy() ||
         (scalar.isIntegerTy() && scalar.getIntegerBitWidth() <= 64);
}

const llvm::Type* precisionOf(const Instruction& instruction) {
  const llvm::Type* scalar = instruction.getType()->getScalarType();
  const bool isWork = llvm::isa<llvm::BinaryOperator, llvm::CallInst, llvm::FPExtInst, llvm::FPTruncInst>(instruction);
  return isWork && scalar->isFloatingPointTy() ? scalar : nullptr;
}

} // namespace

void OpWriter::write(const Instruction& instruction, BlockId block) {
  source_ = &instruction;
  block_ = block;
  slots_.define(instruction, translate(instruction));
}

Slots OpWriter::translate(const Instruction& instruction) {
  const llvm::Type& type = *instruction.getType();
  switch (instruction.getOpcode()) {
  case Instruction::Call: return call(llvm::cast<llvm::CallInst>(instruction));
  case Instruction::Load: return load(llvm::cast<llvm::LoadInst>(instruction));
  case Instruction::Store: store(llvm::cast<llvm::StoreInst>(instruction)); return {};
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: return atomic(instruction, *instruction.getOperand(0), *instruction.getOperand(1));
  case Instruction::Fence: return {};
  case Instruction::GetElementPtr:
    return type.isVectorTy() ? maths(instruction, "") : address(llvm::cast<llvm::GEPOperator>(instruction));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector: return rearrange(instruction);
  case Instruction::Select: return compute(instruction);
  case Instruction::BitCast:
    if (type.getScalarSizeInBits() != instruction.getOperand(0)->getType()->getScalarSizeInBits())
      return maths(instruction, "");
    [[fallthrough]];
  case Instruction::Freeze:
  case Instruction::PtrToInt:
  case Instruction::AddrSpaceCast: return slots_.of(*instruction.getOperand(0));
  case Instruction::IntToPtr: return withPointers(slots_.of(*instruction.getOperand(0)), instruction.getType());
  default: break;
  }
  if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst>(instruction) ||
      !isOrdinary(type) || !isOrdinary(*instruction.getOperand(0)->getType()))
    return maths(instruction, "");
  return llvm::isa<llvm::SExtInst>(instruction) ? slots_.of(*instruction.getOperand(0)) : compute(instruction);
}

Slots OpWriter::compute(const Instruction& instruction) {
  llvm::SmallVector<Slots, 3> operands;
  for (const llvm::Value* operand : instruction.operands())
    operands.push_back(slots_.of(*operand));
  Slots results;
  for (const Leaf& leaf : slots_.leaves(instruction.getType())) {
    Op& op = add(Code::Compute, {});
    for (const Slots& operand : operands)
      op.operands.push_back(operand[operand.size() == 1 ? 0 : results.size()]);
    op.opcode = instruction.getOpcode();
    op.operandWidth = ValueSlots::widthOf(*instruction.getOperand(0)->getType());
    op.precision = precisionOf(instruction);
    if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
      op.detail = comparison->getPredicate();
      op.index = facts_.tests.lookup_or(comparison, none);
    }
    op.checksOverflow = llvm::isa<llvm::OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap();
    results.push_back(resultOf(op, *leaf.type));
  }
  return results;
}

Slots OpWriter::address(const llvm::GEPOperator& step) {
  const unsigned width = source_->getDataLayout().getIndexTypeSizeInBits(step.getType());
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scales;
  llvm::APInt offset(width, 0);
  if (!step.collectOffset(source_->getDataLayout(), width, scales, offset))
    return maths(*source_, "");
  Slot pointer = slots_.scalar(*step.getPointerOperand());
  const auto advance = [&](Slot index, int64_t scale) {
    Op& op = add(Code::Compute, {pointer, index, slots_.constant(Value::known(scale))});
    op.opcode = Instruction::GetElementPtr;
    pointer = resultOf(op, *step.getType());
  };
  if (!offset.isZero())
    advance(slots_.constant(Value::known(offset.getSExtValue())), 1);
  for (const auto& [index, scale] : scales)
    advance(slots_.scalar(*index), scale.getSExtValue());
  return {pointer};
}

Slots OpWriter::rearrange(const Instruction& instruction) {
  Slots whole = slots_.of(*instruction.getOperand(0));
  if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    llvm::append_range(whole, slots_.of(*shuffle->getOperand(1)));
    return llvm::map_to_vector<2>(shuffle->getShuffleMask(), [&](int element) {
      return element < 0 ? slots_.constant(Value::vague(0)) : whole[element];
    });
  }
  const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction);
  const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction);
  size_t first = 0;
  if (extract || insert) {
    llvm::Type* type = instruction.getOperand(0)->getType();
    for (const unsigned index : extract ? extract->getIndices() : insert->getIndices()) {
      for (unsigned before = 0; before < index; ++before)
        first += slots_.leaves(llvm::ExtractValueInst::getIndexedType(type, before)).size();
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
  } else {
    const auto* index = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    if (!index || index->getValue().uge(whole.size()))
      return maths(instruction, "");
    first = index->getZExtValue();
  }
  if (extract || llvm::isa<llvm::ExtractElementInst>(instruction))
    return Slots(llvm::ArrayRef(whole).slice(first, slots_.leaves(instruction.getType()).size()));
  llvm::copy(slots_.of(*instruction.getOperand(1)), whole.begin() + first);
  return whole;
}

Slots OpWriter::call(const llvm::CallInst& call) {
  if (const std::optional<llvm::StringRef> name = unsetLocalOf(call)) {
    program_.promotedNames.push_back(name->str());
    return {slots_.constant(Value::unset(program_.promotedNames.size() - 1))};
  }
  if (isReadMark(call))
    return llvm::map_to_vector<2>(slots_.of(*call.getArgOperand(0)),
                                  [&](Slot slot) { return resultOf(add(Code::ReadMark, slot), *call.getType()); });
  if (const llvm::Value* subscript = passedThrough(call))
    return slots_.of(*subscript);
  if (const std::optional<Operation> known = operationOf(call))
    return operation(call, *known);
  if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    const Slot bytes = slots_.scalar(*transfer->getLength());
    if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(transfer)) {
      const Slot byte = slots_.scalar(*fill->getValue());
      addAccess(Code::Fill, *transfer->getRawDest(), bytes, {Kind::Write}).operands.push_back(byte);
    } else {
      // Promotion leaves the padding of a local structure to copies of its own.
      const bool isWhole = llvm::none_of(call.args(), [](const llvm::Value* side) {
        return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(side));
      });
      addAccess(Code::CopyIn, *transfer->getArgOperand(1), bytes, {.kind = Kind::Read, .needsValue = isWhole});
      addAccess(Code::CopyOut, *transfer->getRawDest(), bytes, {Kind::Write});
    }
    return {};
  }
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::expect:
  case llvm::Intrinsic::threadlocal_address:
  case llvm::Intrinsic::launder_invariant_group: return slots_.of(*call.getArgOperand(0));
  default: break;
  }
  // What the hardware gives may differ from thread to thread, though its arguments do not.
  const llvm::Function* callee = call.getCalledFunction();
  if (call.doesNotAccessMemory() && callee && !callee->isTargetIntrinsic() && !call.arg_empty())
    return maths(call, mathsNameOf(call));
  const bool isHarmless = call.onlyReadsMemory() || call.onlyAccessesInaccessibleMemory() ||
                          llvm::is_contained({llvm::Intrinsic::stacksave, llvm::Intrinsic::stackrestore,
                                              llvm::Intrinsic::invariant_start, llvm::Intrinsic::prefetch},
                                             call.getIntrinsicID());
  return isHarmless ? operation(call, Operation::Harmless) : resultsOf(add(Code::UnknownCall, {}), call.getType());
}

Slots OpWriter::operation(const llvm::CallInst& call, Operation operation) {
  const auto addOperation = [&](llvm::ArrayRef<Slot> operands) -> Op& {
    Op& op = add(Code::Operation, operands);
    op.operation = operation;
    return op;
  };
  if (operation <= Operation::GridSize) {
    const auto* axis = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
    if (!axis || axis->getZExtValue() > 2)
      throw Unsupported("it reads a thread's index along an axis that is not fixed");
    Op& op = addOperation({});
    op.detail = axis->getZExtValue();
    program_.axesRead[static_cast<size_t>(operation)] |= 1U << op.detail;
    return resultsOf(op, call.getType());
  }
  if (operation == Operation::Shuffle)
    return llvm::map_to_vector<2>(slots_.of(*call.getArgOperand(1)), [&](Slot part) {
      return resultOf(
          addOperation({slots_.scalar(*call.getArgOperand(0)), part, slots_.scalar(*call.getArgOperand(2))}),
          *call.getType());
    });
  const Slots results = resultsOf(addOperation(allOperands(call)), call.getType());
  return withPointers(results, call.getType());
}

Slots OpWriter::maths(const Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const Slots operands = allOperands(instruction);
  Slots results;
  for (const Leaf& leaf : slots_.leaves(instruction.getType())) {
    Op& op = add(Code::Maths, operands);
    op.salt = mix(llvm::xxh3_64bits(call ? call->getCalledOperand()->getName() : instruction.getOpcodeName()),
                  results.size());
    op.precision = precisionOf(instruction);
    if (call && leaf.type == call->getType() && isOrdinary(*leaf.type))
      op.function = findMaths(name, *call);
    results.push_back(resultOf(op, *leaf.type));
  }
  return results;
}

Slots OpWriter::load(const llvm::LoadInst& load) {
  const bool polls = facts_.polls.contains(&load);
  const Access access{.kind = Kind::Read,
                      .isVolatile = load.isVolatile(),
                      .needsValue = isMarkedRead(load),
                      .mayBeLeftOut = facts_.isFortran && mayBeLeftOut(load),
                      .isSignal = polls || load.isAtomic(),
                      .acquires = polls || (facts_.hasFences && load.isAtomic()),
                      .waits = polls};
  Op& op = addAccess(Code::Load, *load.getPointerOperand(), load.getType(), access);
  return withPointers(resultsOf(op, load.getType()), load.getType());
}

void OpWriter::store(const llvm::StoreInst& store) {
  const llvm::Value& value = *store.getValueOperand();
  const Slots values = slots_.of(value);
  const Access access{.kind = store.isAtomic() ? Kind::Atomic : Kind::Write, .isVolatile = store.isVolatile()};
  Op& op =
      addAccess(store.isAtomic() ? Code::Atomic : Code::Store, *store.getPointerOperand(), value.getType(), access);
  llvm::append_range(op.operands, values);
}

Slots OpWriter::atomic(const Instruction& instruction, const llvm::Value& pointer, const llvm::Value& operand) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const bool polls = facts_.polls.contains(&instruction);
  // A loop that tries again with the value that it found only makes up an atomic operation; a lock expects a constant.
  const bool waits = polls && (update || llvm::isa<llvm::Constant>(operand));
  const Access access{.kind = Kind::Atomic,
                      .needsValue = update && update->getOperation() != llvm::AtomicRMWInst::Xchg,
                      .isSignal = polls,
                      .acquires = waits || (facts_.hasFences && !instruction.use_empty()),
                      .waits = waits};
  const Slots values = slots_.of(operand);
  Op& op = addAccess(Code::Atomic, pointer, operand.getType(), access);
  llvm::append_range(op.operands, values);
  return instruction.use_empty() ? Slots() : resultsOf(op, instruction.getType());
}

Op& OpWriter::add(Code code, llvm::ArrayRef<Slot> operands) {
  return program_.blocks[block_].ops.emplace_back(Op{.code = code,
                                                     .site = siteOf(*source_),
                                                     .block = block_,
                                                     .operands = {operands.begin(), operands.end()},
                                                     .source = source_});
}

Op& OpWriter::addAccess(Code code, const llvm::Value& pointer, Slot bytes, Access access) {
  const Reference reference = referenceOf(pointer, source_->getDataLayout());
  Op& op = add(code, {slots_.scalar(pointer), bytes});
  if (reference.site != 0)
    op.site = reference.site;
  for (const Subscript& subscript : reference.subscripts) {
    access.dimensions.push_back(subscript.dimension);
    for (const llvm::Value* part : {subscript.value, subscript.lower, subscript.upper})
      op.operands.push_back(slots_.scalar(*part));
  }
  op.index = program_.accesses.size();
  program_.accesses.push_back(std::move(access));
  return op;
}

Op& OpWriter::addAccess(Code code, const llvm::Value& pointer, llvm::Type* type, Access access) {
  const llvm::DataLayout& layout = source_->getDataLayout();
  for (const Leaf& leaf : slots_.leaves(type)) {
    const uint64_t bytes = layout.getTypeStoreSize(leaf.type);
    access.pieces.push_back({static_cast<uint32_t>(leaf.offset), static_cast<uint8_t>(std::min<uint64_t>(bytes, 128)),
                             ValueSlots::widthOf(*leaf.type)});
  }
  return addAccess(code, pointer, slots_.constant(Value::known(layout.getTypeStoreSize(type))), std::move(access));
}

Slot OpWriter::resultOf(Op& op, const llvm::Type& type) {
  op.width = ValueSlots::widthOf(type);
  return op.results.emplace_back(slots_.fresh());
}

Slots OpWriter::resultsOf(Op& op, llvm::Type* type) {
  return llvm::map_to_vector<2>(slots_.leaves(type), [&](const Leaf& leaf) { return resultOf(op, *leaf.type); });
}

Slots OpWriter::withPointers(Slots slots, llvm::Type* type) {
  for (auto [slot, leaf] : llvm::zip_equal(slots, slots_.leaves(type)))
    if (leaf.type->isPointerTy())
      slot = resultOf(add(Code::AsPointer, slot), *leaf.type);
  return slots;
}

Slots OpWriter::allOperands(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  Slots all;
  for (const llvm::Value* operand : call ? call->args() : instruction.operands())
    llvm::append_range(all, slots_.of(*operand));
  return all;
}

} // namespace gpuls::verify
