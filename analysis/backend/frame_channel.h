#pragma once

#include "analysis/backend/frame.h"
#include "analysis/base/cancellation.h"

#include <chrono>
#include <memory>

namespace gpuls::backend {

/// Frames to and from another process, over two pipes. For one thread at a time.
class FrameChannel {
public:
  /// Throws `std::system_error` if the pipes cannot be made.
  FrameChannel();
  ~FrameChannel();

  /// The descriptors that the other process reads and writes.
  int peerInput() const;
  int peerOutput() const;
  /// Once that process has its own copy, so that its end closes the channel.
  void releasePeerOutput();

  /// Never waits: what the pipe does not take at once is written during `receive`.
  void send(llvm::StringRef tag, llvm::StringRef payload);
  /// Empty if the channel closes, the deadline passes or the wait is cancelled before a frame is there.
  std::optional<Frame> receive(std::chrono::steady_clock::time_point deadline, const Cancellation& cancellation);
  bool isClosed();

private:
  struct Pipes;
  std::unique_ptr<Pipes> pipes_;
};

} // namespace gpuls::backend
