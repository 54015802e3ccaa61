#pragma once

#include "analysis/host/observations.h"

#include <llvm/ADT/DenseSet.h>

namespace gpuls::host {

/// Tells whether the values that a buffer has at some point are of any use afterwards. In doubt they are.
class LaterUses {
public:
  LaterUses(const Program& program, const Observations& observations);

  /// Whether anything may read them after the operation.
  bool mayBeRead(BufferId buffer, OperationId after);
  /// Whether any statement but that of `writer` may read them before yet another writes to the buffer.
  bool mayBeReadAsItIs(BufferId buffer, OperationId after, const Event& writer);
  /// Whether they, or what a launch makes of them in another buffer, may get to the host. A result, which the host has
  /// fetched before, is taken to be replaced by the next launch that only writes it.
  bool mayReachHost(BufferId buffer, OperationId after, bool isResult);
  /// Whether a launch writes another buffer, whose values may get to the host.
  bool hasOtherResult(OperationId launch, BufferId buffer) const;
  /// Whether the operations from `begin` up to `end` copy no array and leave `target` as it is, and a later one copies
  /// `source` to it.
  bool isCopiedOnlyAfter(OperationId begin, OperationId end, BufferId source, BufferId target);

private:
  enum class Verdict : uint8_t { GoesOn, Used, Gone };

  bool search(BufferId buffer, OperationId after, llvm::function_ref<Verdict(OperationId, Touch::Kind)> judge);

  const Program& program_;
  const Observations& observations_;
  /// The buffers whose values may get to the host at some time.
  llvm::DenseSet<BufferId> useful_;
  /// How many more nodes and operations may be looked at, so that the time stays linear.
  size_t budget_;
};

} // namespace gpuls::host
