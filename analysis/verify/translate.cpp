#include "analysis/verify/translate.h"

#include "analysis/verify/block_order.h"
#include "analysis/verify/loop_facts.h"
#include "analysis/verify/op_writer.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace gpuls::verify {
namespace {

/// The vendors' barriers have a fence on either side.
bool belongsToBarrier(const llvm::Instruction& fence) {
  return llvm::any_of(std::array{fence.getPrevNode(), fence.getNextNode()}, [](const llvm::Instruction* neighbour) {
    const auto* call = llvm::dyn_cast_if_present<llvm::CallInst>(neighbour);
    const std::optional<Operation> operation = call ? operationOf(*call) : std::nullopt;
    return operation >= Operation::Barrier && operation <= Operation::WarpSync &&
           llvm::isa_and_present<llvm::FenceInst>(call->getPrevNode()) &&
           llvm::isa_and_present<llvm::FenceInst>(call->getNextNode());
  });
}

bool ordersMemory(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::FenceInst>(instruction))
    return !belongsToBarrier(instruction);
  const auto strong = [](const auto* access) { return access && llvm::isStrongerThanMonotonic(access->getOrdering()); };
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  return strong(llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) ||
         strong(llvm::dyn_cast<llvm::LoadInst>(&instruction)) ||
         strong(llvm::dyn_cast<llvm::StoreInst>(&instruction)) ||
         (exchange && llvm::isStrongerThanMonotonic(exchange->getMergedOrdering()));
}

bool testsReals(const llvm::Value& condition, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  if (llvm::isa<llvm::FCmpInst>(condition))
    return true;
  return depth < deepest && llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst>(condition) &&
         llvm::all_of(
             llvm::cast<llvm::User>(condition).operands(),
             [&](const llvm::Use& operand) {
               return llvm::isa<llvm::Constant>(operand) || testsReals(*operand, depth + 1);
             });
}

class Translator {
public:
  Translator(llvm::Function& kernel, runs::Question::Language language)
      : kernel_(kernel), dominators_(kernel), loops_(dominators_), order_(orderBlocks(kernel, loops_)),
        slots_(program_, kernel.getDataLayout()) {
    facts_.isFortran = language == runs::Question::Language::Fortran;
    facts_.hasFences = llvm::any_of(llvm::instructions(kernel), ordersMemory);
  }

  Program run() {
    program_.blocks.resize(order_.blocks.size());
    for (const llvm::Argument& parameter : kernel_.args()) {
      llvm::Type* type = parameter.getType();
      const Slots slots = freshSlots(parameter);
      program_.parameters.push_back({{slots.begin(), slots.end()}, ValueSlots::widthOf(*type), type->isPointerTy()});
    }
    for (const llvm::Loop* loop : loops_.getLoopsInPreorder())
      addLoop(*loop);
    for (BlockId id = 0; id < order_.blocks.size(); ++id)
      addPhis(id);
    OpWriter writer(program_, slots_, facts_);
    for (BlockId id = 0; id < order_.blocks.size(); ++id) {
      for (const llvm::Instruction& instruction : *order_.blocks[id])
        if (!instruction.isTerminator() && !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction))
          writer.write(instruction, id);
      addEdges(id);
    }
    findJoins(order_, loops_, program_.blocks);
    shareSlots(program_);
    return std::move(program_);
  }

private:
  Slots freshSlots(const llvm::Value& value) {
    Slots slots(slots_.leaves(value.getType()).size());
    for (Slot& slot : slots)
      slot = slots_.fresh();
    slots_.define(value, slots);
    return slots;
  }

  void addLoop(const llvm::Loop& loop) {
    if (!loop.isLoopSimplifyForm())
      throw Unsupported("it jumps into a loop");
    const LoopFacts facts = factsOf(loop, loops_, dominators_);
    const BlockId header = order_.ids.at(loop.getHeader());
    program_.blocks[header].loop = program_.loops.size();
    program_.loops.push_back(
        {header, header + loop.getNumBlocks(), static_cast<unsigned>(facts.tests.size()), facts.synchronises});
    for (const auto [index, test] : llvm::enumerate(facts.tests))
      facts_.tests[test] = index;
    facts_.polls.insert_range(facts.polls);
    inductions_.insert_range(facts.inductions);
  }

  void addPhis(BlockId id) {
    for (const llvm::PHINode& phi : order_.blocks[id]->phis())
      for (const Slot slot : freshSlots(phi))
        program_.blocks[id].phis.push_back(
            {slot, slots_.fresh(), ValueSlots::widthOf(*phi.getType()), inductions_.contains(&phi)});
  }

  void addEdges(BlockId id) {
    const llvm::BasicBlock& source = *order_.blocks[id];
    if (!llvm::isa<llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst>(source.getTerminator()))
      throw Unsupported("it has a kind of jump that cannot be followed");
    BasicBlock& block = program_.blocks[id];
    for (const llvm::BasicBlock* next : llvm::successors(&source)) {
      Edge& edge = block.edges.emplace_back(Edge{order_.ids.at(next)});
      for (const llvm::PHINode& phi : next->phis())
        for (const Slot from : slots_.of(*phi.getIncomingValueForBlock(&source)))
          edge.moves.push_back({program_.blocks[edge.target].phis[edge.moves.size()].incoming, from});
    }
    if (block.edges.size() != 2)
      return;
    const llvm::Value& condition = *llvm::cast<llvm::BranchInst>(source.getTerminator())->getCondition();
    block.condition = slots_.scalar(condition);
    block.testsReals = testsReals(condition);
  }

  llvm::Function& kernel_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  BlockOrder order_;
  Program program_;
  ValueSlots slots_;
  KernelFacts facts_;
  llvm::DenseSet<const llvm::PHINode*> inductions_;
};

} // namespace

Program translate(llvm::Function& kernel, runs::Question::Language language) {
  return Translator(kernel, language).run();
}

} // namespace gpuls::verify
