#pragma once

#include "analysis/base/cancellation.h"

#include <chrono>
#include <functional>
#include <string>

namespace gpuls::lsp {

/// The session's thread, on which all of its state is used, and a thread for each kind of slow work.
class Scheduler {
public:
  using Task = std::function<void()>;

  /// Work in one lane never waits for another lane. Only `HipIndexing` has several threads.
  enum class Lane : uint8_t { HipReading, HipCompiling, FortranCompiling, DiskChecking, HipIndexing };

  /// `onFailure` runs on the session's thread with the message of an exception that escaped from a task.
  explicit Scheduler(std::function<void(const std::string&)> onFailure);
  ~Scheduler();

  /// Runs after all that was posted before. Thread-safe.
  void post(Task task);
  /// The same for a message of the client's, to which the work under way may give way.
  void postMessage(Task task);
  /// It is cancelled when the next message is posted.
  Cancellation untilNextMessage();
  /// Does nothing if it is cancelled by then.
  void postAfter(std::chrono::milliseconds delay, const Cancellation& cancellation, Task task);
  /// Runs the task each time the descriptor has had input for `delay`. The task must read all of it.
  void whenReadable(int descriptor, std::chrono::milliseconds delay, const Task& task);
  void runInLane(Lane lane, Task task);

  /// For the session's thread: waits for the slow work that has begun, and runs no further task.
  void stop();

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace gpuls::lsp
