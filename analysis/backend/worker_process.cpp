#include "analysis/backend/worker_process.h"

#include "analysis/backend/scratch_folder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuls::backend {
namespace {

using Status = WorkerReply::Status;

/// A worker ends itself sooner than this if a cancelled request does not stop.
constexpr std::chrono::seconds settleLimit{10};
/// What the dynamic loader exits with when a library is missing.
constexpr int loaderFailure = 127;

std::string logPath(const std::string& scratch) { return scratch + "/worker.log"; }

/// The line of the worker's output that best says why it ended.
std::string lastWords(const std::string& scratch) {
  const auto log = llvm::MemoryBuffer::getFile(logPath(scratch));
  if (!log)
    return "";
  std::string words;
  for (const llvm::StringRef line : llvm::split((*log)->getBuffer(), '\n'))
    if (line.starts_with(refusalMark) || line.contains_insensitive("error") || line.contains("bad_alloc"))
      words = ": " + line.trim().take_front(300).str();
  return words;
}

// LLVM's `ExecuteNoWait` can neither attach pipes nor start a process group.
int spawn(int& pid, std::vector<std::string> arguments, int input, int output, const std::string& log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  const int error = posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

} // namespace

llvm::Expected<std::unique_ptr<WorkerProcess>> WorkerProcess::start(const std::string& program,
                                                                    unsigned memoryMegabytes) {
  std::unique_ptr<WorkerProcess> worker;
  try {
    worker.reset(new WorkerProcess);
  } catch (const std::runtime_error& error) {
    return llvm::createStringError(program + " does not start: " + error.what());
  }
  llvm::SmallString<128> scratch;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("gpuls", scratch))
    return llvm::createStringError("no temporary folder can be made (" + error.message() + "); check TMPDIR");
  worker->scratch_ = scratch.str();

  FrameChannel& channel = worker->channel_;
  const int error = spawn(worker->pid_, {program, worker->scratch_, std::to_string(memoryMegabytes)},
                          channel.peerInput(), channel.peerOutput(), logPath(worker->scratch_));
  channel.releasePeerOutput();
  if (error != 0)
    return llvm::createStringError(program + " does not start: " + std::generic_category().message(error));
  return worker;
}

WorkerProcess::~WorkerProcess() {
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, pid_, nullptr, 0);
  }
  if (!scratch_.empty())
    std::ignore = llvm::sys::fs::remove_directories(scratch_);
}

WorkerReply WorkerProcess::call(llvm::StringRef method, llvm::StringRef payload, std::chrono::seconds timeLimit,
                                const Cancellation& cancellation) {
  if (cancellation.cancelled())
    return {Status::Cancelled, "cancelled"};
  assert(alive_ && !owesReply_ && "a cancelled request is settled before the next");
  channel_.send(method, payload);
  owesReply_ = true;
  WorkerReply reply = exchange(timeLimit, cancellation);
  if (reply.status == Status::Cancelled)
    channel_.send(Frame::cancelTag, "");
  return reply;
}

void WorkerProcess::settle(const Cancellation& cancellation) {
  if (owesReply_)
    exchange(settleLimit, cancellation);
  alive_ = alive_ && !channel_.isClosed();
}

WorkerReply WorkerProcess::exchange(std::chrono::seconds timeLimit, const Cancellation& cancellation) {
  if (std::optional<Frame> frame = channel_.receive(std::chrono::steady_clock::now() + timeLimit, cancellation)) {
    owesReply_ = false;
    return {frame->tag == Frame::resultTag ? Status::Done : Status::Failed, std::move(frame->payload)};
  }
  if (cancellation.cancelled())
    return {Status::Cancelled, "cancelled"};
  alive_ = false;
  if (channel_.isClosed())
    return obituary();
  return {Status::Failed, llvm::formatv("the compiler did not finish within {0} s", timeLimit.count())};
}

WorkerReply WorkerProcess::obituary() const {
  // Not reaped yet, so that its process group keeps its number until the destructor has ended it.
  siginfo_t end{};
  llvm::sys::RetryAfterSignal(-1, waitid, P_PID, pid_, &end, WEXITED | WNOWAIT);
  const std::string words = lastWords(scratch_);
  if (end.si_code == CLD_EXITED && end.si_status == loaderFailure)
    return {Status::Unavailable, "gpuls-worker does not start" + words};
  if (const llvm::StringRef reason = llvm::StringRef(words).split(refusalMark).second; !reason.empty())
    return {Status::Failed, reason.str(), /*isPastLimit=*/true};
  if (isNearlyFull(scratch_))
    return {Status::Failed, fullTemporaryFolder.str()};
  if (llvm::StringRef(words).contains("bad_alloc") || llvm::StringRef(words).contains("out of memory"))
    return {Status::Failed, "the compiler ran out of memory"};
  return {Status::Failed, "the compiler crashed" + words};
}

} // namespace gpuls::backend
