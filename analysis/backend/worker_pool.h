#pragma once

#include "analysis/backend/tool_places.h"
#include "analysis/backend/worker_process.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <vector>

namespace gpuls::backend {

/// Runs requests in `gpuls-worker` processes, which start on demand and stay. A worker that dies or hangs costs
/// the request that it had, and is replaced. Thread-safe.
class WorkerPool {
public:
  struct Options {
    /// 0 for one per core, up to eight.
    unsigned workers = 0;
    /// For each worker, and for each tool that it runs.
    unsigned memoryMegabytes = 4096;
    std::string program = findWorker();
  };

  struct Request {
    llvm::StringRef method;
    std::string payload;
    /// Requests with the same value, other than 0, go to the same worker, which may keep state for them.
    uint64_t affinity = 0;
    std::chrono::seconds timeLimit{60};
  };

  WorkerPool() : WorkerPool(Options{}) {}
  explicit WorkerPool(Options options);

  /// Blocks until a worker is free and has answered, or until cancelled.
  WorkerReply call(const Request& request, const Cancellation& cancellation = {});
  /// Sends a last request to the worker that has served its affinity, if there is one, and ends that tie.
  void release(const Request& request);

  unsigned size() const { return slots_.size(); }

private:
  struct Slot {
    std::unique_ptr<WorkerProcess> process;
    bool busy = false;
    bool started = false;
  };
  Slot* freeSlot(uint64_t affinity);
  WorkerReply run(Slot& slot, const Request& request, const Cancellation& cancellation);

  Options options_;
  std::mutex mutex_;
  std::condition_variable_any slotFreed_;
  std::vector<Slot> slots_;
  std::map<uint64_t, Slot*> ties_;
};

} // namespace gpuls::backend
