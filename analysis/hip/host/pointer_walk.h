#pragma once

#include "analysis/hip/host/kernel_uses.h"

namespace gpuls::hip {

/// Where a kernel reads and writes the data of one of its inputs.
struct Touches {
  /// A place in the kernel's run, with the calls that lead there.
  struct Site {
    const Body* body = nullptr;
    KnownIntegers integers;
    /// Of each call among its function's nodes.
    std::vector<size_t> positions;
    Hold hold = Hold::Threads;
    /// The outermost one around it.
    const Stmt* loop = nullptr;
  };
  struct Touch {
    bool writes = false;
    Site site;
    /// What reads or writes.
    const Expr* operation = nullptr;
  };

  std::vector<Touch> all;
  /// The pointer goes where it is not followed.
  bool mayKeep = false;
  /// The pointer, or a copy of it, is changed.
  bool isMoved = false;
  /// A parameter or member that holds it is given another pointer.
  bool isRepointed = false;
};

Touches findTouches(const KernelInput& input, Program& program);

} // namespace gpuls::hip
