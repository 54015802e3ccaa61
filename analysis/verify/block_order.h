#pragma once

#include "analysis/verify/program.h"

namespace llvm {
class Loop;
class LoopInfo;
} // namespace llvm

namespace gpuls::verify {

/// The order in which a block's threads take the basic blocks, so that those which part meet again.
struct BlockOrder {
  std::vector<const llvm::BasicBlock*> blocks;
  llvm::DenseMap<const llvm::BasicBlock*, BlockId> ids;
};

BlockOrder orderBlocks(const llvm::Function& kernel, const llvm::LoopInfo& loops);

/// Sets `join`, `firstBarrier`, `traps` and `onlyLeaves` of each block.
void findJoins(const BlockOrder& order, const llvm::LoopInfo& loops, llvm::MutableArrayRef<BasicBlock> blocks);

} // namespace gpuls::verify
