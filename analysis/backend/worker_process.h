#pragma once

#include "analysis/backend/frame_channel.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <chrono>
#include <string>

namespace gpuls::backend {

struct WorkerReply {
  enum class Status : uint8_t {
    Done,
    Cancelled,
    /// The worker crashed, hung, ran out of memory or refused the request.
    Failed,
    /// `gpuls-worker` is not installed, or does not start.
    Unavailable,
  };
  Status status = Status::Failed;
  /// The method's result, or else a clause that says what went wrong.
  std::string payload;
  /// It failed on a stated limit, as any request with that input would.
  bool isPastLimit = false;

  bool done() const { return status == Status::Done; }
};

/// One running `gpuls-worker`. It leads a process group and has a scratch folder; both go when this object does.
class WorkerProcess {
public:
  static llvm::Expected<std::unique_ptr<WorkerProcess>> start(const std::string& program, unsigned memoryMegabytes);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Returns at once when cancelled; the worker is told, and `settle` must come before the next call.
  WorkerReply call(llvm::StringRef method, llvm::StringRef payload, std::chrono::seconds timeLimit,
                   const Cancellation& cancellation);
  /// Waits out a cancelled request, and notices if the worker has died since its last reply.
  void settle(const Cancellation& cancellation);
  bool alive() const { return alive_; }

private:
  WorkerProcess() = default;
  WorkerReply exchange(std::chrono::seconds timeLimit, const Cancellation& cancellation);
  WorkerReply obituary() const;

  int pid_ = 0;
  FrameChannel channel_;
  std::string scratch_;
  bool owesReply_ = false;
  bool alive_ = true;
};

} // namespace gpuls::backend
