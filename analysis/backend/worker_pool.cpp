#include "analysis/backend/worker_pool.h"

#include <llvm/Support/Threading.h>

namespace gpuls::backend {

using Status = WorkerReply::Status;

/// A cluster's login node has many cores, and many users.
constexpr unsigned mostWorkers = 8;

WorkerPool::WorkerPool(Options options)
    : options_(std::move(options)),
      slots_(options_.workers != 0 ? options_.workers
                                   : std::min(mostWorkers, llvm::hardware_concurrency().compute_thread_count())) {}

WorkerReply WorkerPool::call(const Request& request, const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  Slot* slot = nullptr;
  if (!slotFreed_.wait(lock, cancellation.token(), [&] { return slot = freeSlot(request.affinity); }))
    return {Status::Cancelled, "cancelled"};
  assert(!slot->busy);
  slot->busy = slot->started = true;
  if (request.affinity != 0)
    ties_[request.affinity] = slot;
  lock.unlock();

  WorkerReply reply = run(*slot, request, cancellation);

  lock.lock();
  slot->busy = false;
  slotFreed_.notify_all();
  return reply;
}

void WorkerPool::release(const Request& request) {
  std::unique_lock lock(mutex_);
  if (!ties_.contains(request.affinity))
    return;
  lock.unlock();
  call(request);
  lock.lock();
  ties_.erase(request.affinity);
}

WorkerPool::Slot* WorkerPool::freeSlot(uint64_t affinity) {
  if (const auto tie = ties_.find(affinity); tie != ties_.end())
    return tie->second->busy ? nullptr : tie->second;
  Slot* found = nullptr;
  for (Slot& slot : slots_)
    if (!slot.busy && (!found || (slot.started && !found->started)))
      found = &slot;
  return found;
}

WorkerReply WorkerPool::run(Slot& slot, const Request& request, const Cancellation& cancellation) {
  if (slot.process)
    slot.process->settle(cancellation);
  if (!slot.process || !slot.process->alive()) {
    slot.process.reset();
    if (options_.program.empty())
      return {Status::Unavailable, "gpuls-worker is not in " + programFolder() + "; install it beside gpuls"};
    auto started = WorkerProcess::start(options_.program, options_.memoryMegabytes);
    if (!started)
      return {Status::Unavailable, llvm::toString(started.takeError())};
    slot.process = std::move(*started);
  }
  WorkerReply reply = slot.process->call(request.method, request.payload, request.timeLimit, cancellation);
  if (!slot.process->alive())
    slot.process.reset();
  return reply;
}

} // namespace gpuls::backend
