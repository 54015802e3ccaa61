#include "analysis/backend/scratch_folder.h"
#include "analysis/backend/wire.h"
#include "analysis/backend/worker_pool.h"

#include <llvm/Support/FileSystem.h>

#include <catch2/catch.hpp>

#include <future>

using namespace gpuls;
using namespace gpuls::backend;
using Status = WorkerReply::Status;

namespace {

WorkerPool::Request shell(const std::string& script, uint64_t affinity = 0) {
  return {.method = "tool", .payload = toWire({"/bin/sh", "-c", script}), .affinity = affinity};
}

std::string outputOf(const WorkerReply& reply) {
  INFO(reply.payload);
  REQUIRE(reply.done());
  return fromWire(reply.payload)["output"];
}

std::string workerId(WorkerPool& pool, uint64_t affinity = 0) {
  return outputOf(pool.call(shell("printf $PPID", affinity)));
}

void waitForFile(const std::string& path) {
  while (!llvm::sys::fs::exists(path))
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

} // namespace

TEST_CASE("a worker stays between requests, and payloads may be large and not UTF-8") {
  WorkerPool pool;
  const std::string first = workerId(pool);
  const std::string text = "\xE9" + std::string(100000, 'x');
  CHECK(outputOf(pool.call(shell("printf " + text))) == text);
  CHECK(workerId(pool) == first);
}

TEST_CASE("a bad request fails alone") {
  WorkerPool pool;
  const std::string first = workerId(pool);
  CHECK_THAT(pool.call({.method = "no-such"}).payload, Catch::Contains("no method 'no-such'"));
  CHECK(pool.call({.method = "tool", .payload = "?"}).status == Status::Failed);
  CHECK(workerId(pool) == first);
}

TEST_CASE("a worker that crashes or hangs costs one result") {
  WorkerPool pool;
  const std::string first = workerId(pool);
  const std::string scratch = outputOf(pool.call(shell("printf $TMPDIR")));
  const auto [script, seconds, reason] = GENERATE(table<std::string, int, std::string>(
      {{"kill -SEGV $PPID", 600, "the compiler crashed"}, {"sleep 600", 1, "did not finish within 1 s"}}));
  WorkerPool::Request request = shell(script);
  request.timeLimit = std::chrono::seconds(seconds);
  const WorkerReply reply = pool.call(request);
  CHECK(reply.status == Status::Failed);
  CHECK_THAT(reply.payload, Catch::Contains(reason));
  CHECK_FALSE(llvm::sys::fs::exists(scratch));
  CHECK(workerId(pool) != first);
}

TEST_CASE("tools have the memory limit") {
  WorkerPool pool({.memoryMegabytes = 1000});
  CHECK(outputOf(pool.call(shell("ulimit -d"))) == "1024000\n");
}

TEST_CASE("a cancelled call returns at once and keeps its worker; affinity picks that worker") {
  WorkerPool pool({.workers = 2});
  const ScratchFolder folder;
  const std::string first = workerId(pool, 1);
  const Cancellation cancellation;
  auto blocked = std::async([&] {
    return pool.call(shell("cd " + folder.path() + "; touch began; until [ -e go ]; do sleep 0.01; done", 1),
                     cancellation);
  });
  waitForFile(folder.path("began"));
  const std::string second = workerId(pool, 2);
  CHECK(second != first);
  cancellation.cancel();
  CHECK(blocked.get().status == Status::Cancelled);
  folder.write("go", "");
  CHECK(workerId(pool, 2) == second);
  CHECK(workerId(pool, 1) == first);
}

TEST_CASE("a call that waits for a free worker can be cancelled") {
  WorkerPool pool({.workers = 1});
  const ScratchFolder folder;
  auto running = std::async(
      [&] { return pool.call(shell("cd " + folder.path() + "; touch began; until [ -e go ]; do sleep 0.01; done")); });
  waitForFile(folder.path("began"));
  const Cancellation cancellation;
  auto waiting = std::async(std::launch::async, [&] { return pool.call(shell("true"), cancellation); });
  cancellation.cancel();
  CHECK(waiting.get().status == Status::Cancelled);
  folder.write("go", "");
  CHECK(running.get().done());
}

TEST_CASE("a missing worker is told apart from a failed request") {
  WorkerPool pool({.program = "/no/such/gpuls-worker"});
  CHECK(pool.call(shell("true")).status == Status::Unavailable);
}
