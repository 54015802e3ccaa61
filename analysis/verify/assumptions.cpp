#include "analysis/verify/assumptions.h"

namespace gpuls::verify {

std::optional<size_t> Assumptions::wayAt(BlockId id, size_t openLoops) {
  if (!allowed_.contains(id)) {
    allowed_ = {};
    return std::nullopt;
  }
  const BasicBlock& block = machine_.program.blocks[id];
  const Register& conditions = machine_.registers[block.condition];
  const Value& condition = conditions[0];
  if (!conditions.isUniform() || condition.isKnown() || condition.has(Value::Tainted) ||
      machine_.cohort().sure != machine_.cohort().present)
    return std::nullopt;
  const std::optional<size_t> way = openLoops > 0 ? std::nullopt : wayPastEarlyExit(block, condition);
  return way ? way : wayToBarrier(id, condition, openLoops > (block.loop == none ? 0 : 1));
}

/// A kernel that starts with `if (*done) return` is not launched in order to do nothing, and of the blocks that count
/// themselves with an atomic, one does go on.
std::optional<size_t> Assumptions::wayPastEarlyExit(const BasicBlock& block, const Value& condition) {
  const auto leaves = [&](size_t way) { return machine_.program.blocks[block.edges[way].target].onlyLeaves; };
  BlockState& state = *machine_.block;
  if (leaves(0) == leaves(1) || (!state.hasWaited && (state.hasWritten || condition.has(Value::Vague))))
    return std::nullopt;
  const size_t way = leaves(0) ? 1 : 0;
  // The stand-ins are in all that follows, so they must allow it.
  if (condition.has(Value::Unknown) ? condition.has(Value::Guess | Value::StandIn)
                                    : (condition.bits != 0) != (way == 0))
    return std::nullopt;
  state.isDoubted |= state.hasWaited || condition.has(Value::Varying);
  return way;
}

/// A barrier under a condition says that whole blocks go there together.
std::optional<size_t> Assumptions::wayToBarrier(BlockId id, const Value& condition, bool isRepeated) {
  const Program& program = machine_.program;
  const BasicBlock& block = program.blocks[id];
  const auto* edge = llvm::find_if(block.edges, [&](const Edge& each) {
    return each.target > id && program.blocks[each.target].firstBarrier < block.join;
  });
  if (edge == block.edges.end() || condition.has(Value::Guess) ||
      machine_.cohort().certain != machine_.cohort().present)
    return std::nullopt;
  const bool tellsBlocksApart =
      llvm::any_of(llvm::seq(3U), [&](unsigned axis) { return program.reads(Operation::BlockIndex, axis); });
  const bool variesByBlock = condition.has(Value::Varying) && tellsBlocksApart;
  BlockState& state = *machine_.block;
  // A flag such as `hasLeft(block)` is off just where the branch would go wrong. Any block may be the last to count.
  if (!block.testsReals && (isRepeated || (variesByBlock && !state.hasWaited)))
    return std::nullopt;
  state.isDoubted |= state.hasWaited || variesByBlock;
  allowed_ = {id + 1, block.join};
  return edge - block.edges.begin();
}

} // namespace gpuls::verify
