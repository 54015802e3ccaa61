#include "analysis/verify/block_order.h"

#include "analysis/verify/instruction_facts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>

namespace gpuls::verify {
namespace {

/// By loop: its own blocks, and the headers of the loops directly inside it.
using Members = llvm::DenseMap<const llvm::Loop*, std::vector<const llvm::BasicBlock*>>;

/// A reverse post order in which a branch's first way comes first, as it does in the source.
std::vector<const llvm::BasicBlock*> forwardOrder(const llvm::Function& kernel) {
  std::vector<const llvm::BasicBlock*> finished;
  llvm::DenseSet<const llvm::BasicBlock*> seen{&kernel.getEntryBlock()};
  std::vector<const llvm::BasicBlock*> path{&kernel.getEntryBlock()};
  while (!path.empty()) {
    const llvm::BasicBlock* deeper = nullptr;
    for (const llvm::BasicBlock* next : llvm::successors(path.back()))
      if (!seen.contains(next))
        deeper = next;
    if (deeper) {
      seen.insert(deeper);
      path.push_back(deeper);
    } else {
      finished.push_back(path.back());
      path.pop_back();
    }
  }
  return {finished.rbegin(), finished.rend()};
}

void append(const llvm::Loop* loop, const Members& members, const llvm::LoopInfo& loops, BlockOrder& order) {
  for (const llvm::BasicBlock* block : members.at(loop))
    if (const llvm::Loop* own = loops.getLoopFor(block); own != loop) {
      append(own, members, loops, order);
    } else {
      order.ids[block] = order.blocks.size();
      order.blocks.push_back(block);
    }
}

/// A back edge stands for edges to all the exits of its loop, so all of these lie ahead.
llvm::SmallVector<BlockId> waysOn(BlockId id, const BlockOrder& order, const llvm::LoopInfo& loops) {
  llvm::SmallVector<BlockId> ways;
  for (const llvm::BasicBlock* next : llvm::successors(order.blocks[id])) {
    if (order.ids.at(next) > id) {
      ways.push_back(order.ids.at(next));
      continue;
    }
    llvm::SmallVector<llvm::BasicBlock*> exits;
    if (loops.isLoopHeader(next))
      loops.getLoopFor(next)->getExitBlocks(exits);
    else
      throw Unsupported("it jumps into a loop");
    for (const llvm::BasicBlock* exit : exits)
      ways.push_back(order.ids.at(exit));
  }
  return ways;
}

bool hasEffect(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return instruction.mayWriteToMemory() && !isPure(instruction) && !(call && operationOf(*call) == Operation::Harmless);
}

bool isBarrier(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call && llvm::is_contained({Operation::Barrier, Operation::BarrierCount}, operationOf(*call));
}

} // namespace

BlockOrder orderBlocks(const llvm::Function& kernel, const llvm::LoopInfo& loops) {
  Members members;
  for (const llvm::BasicBlock* block : forwardOrder(kernel)) {
    const llvm::Loop* loop = loops.getLoopFor(block);
    members[loop].push_back(block);
    if (loops.isLoopHeader(block))
      members[loop->getParentLoop()].push_back(block);
  }
  BlockOrder order;
  append(nullptr, members, loops, order);
  return order;
}

void findJoins(const BlockOrder& order, const llvm::LoopInfo& loops, llvm::MutableArrayRef<BasicBlock> blocks) {
  const auto meet = [&](BlockId first, BlockId second) {
    while (first != second)
      if (first < second)
        first = blocks[first].join;
      else
        second = blocks[second].join;
    return first;
  };
  for (BlockId id = blocks.size(); id-- > 0;) {
    const llvm::BasicBlock& source = *order.blocks[id];
    BasicBlock& block = blocks[id];
    const auto allWays = [&](bool BasicBlock::* property) {
      return llvm::all_of(block.edges, [&](const Edge& edge) { return blocks[edge.target].*property; });
    };
    block.traps = !llvm::isa<llvm::ReturnInst>(source.getTerminator()) && allWays(&BasicBlock::traps);
    block.onlyLeaves = llvm::none_of(source, hasEffect) && allWays(&BasicBlock::onlyLeaves);
    block.firstBarrier = llvm::any_of(source, isBarrier) ? id : none;
    std::optional<BlockId> join;
    for (const BlockId way : waysOn(id, order, loops)) {
      block.firstBarrier = std::min(block.firstBarrier, blocks[way].firstBarrier);
      if (block.traps || !blocks[way].traps)
        join = join ? meet(*join, way) : way;
    }
    block.join = join.value_or(none);
  }
}

} // namespace gpuls::verify
