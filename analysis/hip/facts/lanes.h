#pragma once

#include "analysis/hip/facts/program.h"

// What is known of the lanes of a 64-lane wavefront.
namespace gpuls::hip {

constexpr int64_t waveLanes = 64;
constexpr int64_t halfWave = 32;
constexpr int64_t lower32Lanes = 0xffffffff;

/// `threadIdx.x`, or a sum with it, under `%` or `&`.
bool isThreadIndexModulo(const Expr* expression, int64_t modulus, Program& program);
bool isLaneIndex(const Expr* expression, Program& program);

/// For the thread whose `threadIdx.x` is `thread`.
std::optional<int64_t> valueInThread(const Expr* expression, int64_t thread, Program& program);

/// A bit for each lane that may come to the node, and for which `condition`, if there is one, may hold there.
uint64_t lanesAt(const Stmt& node, const Body& body, Program& program, const Expr* condition = nullptr);

/// None of the upper 32 lanes comes to the node, as under `if (threadIdx.x < 32)`.
inline bool keepsToLowerHalf(const Stmt& node, const Body& body, Program& program) {
  return lanesAt(node, body, program) <= lower32Lanes;
}

} // namespace gpuls::hip
