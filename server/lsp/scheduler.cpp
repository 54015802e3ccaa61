#include "server/lsp/scheduler.h"

#include "server/engine/index/unit_reader.h"

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include <fcntl.h>
#include <mutex>

namespace gpuls::lsp {

namespace asio = boost::asio;
using boost::system::error_code;

class Scheduler::State {
public:
  void run(const Task& task) {
    try {
      task();
    } catch (const std::exception& error) {
      asio::post(session, [this, message = std::string(error.what())] { onFailure(message); });
    }
  }

  void after(std::chrono::milliseconds delay, Task task) {
    const auto timer = std::make_shared<asio::steady_timer>(session, delay);
    timer->async_wait([this, timer, task = std::move(task)](error_code) { run(task); });
  }

  void await(const std::shared_ptr<asio::posix::stream_descriptor>& input, std::chrono::milliseconds delay,
             const Task& task) {
    input->async_wait(asio::posix::stream_descriptor::wait_read, [=, this](error_code error) {
      if (!error)
        after(delay, [=, this] {
          run(task);
          await(input, delay, task);
        });
    });
  }

  std::function<void(const std::string&)> onFailure;
  std::mutex mutex;
  Cancellation untilNextMessage;
  asio::thread_pool session{1};
  std::array<asio::thread_pool, 5> lanes{asio::thread_pool(1), asio::thread_pool(1), asio::thread_pool(1),
                                         asio::thread_pool(1), asio::thread_pool(indexing::UnitReader::concurrency())};
};

Scheduler::Scheduler(std::function<void(const std::string&)> onFailure) : state_(std::make_unique<State>()) {
  state_->onFailure = std::move(onFailure);
}

Scheduler::~Scheduler() {
  state_->session.stop();
  state_->session.join();
}

void Scheduler::post(Task task) {
  asio::post(state_->session, [state = state_.get(), task = std::move(task)] { state->run(task); });
}

void Scheduler::postMessage(Task task) {
  const std::scoped_lock lock(state_->mutex);
  post(std::move(task));
  std::exchange(state_->untilNextMessage, {}).cancel();
}

Cancellation Scheduler::untilNextMessage() {
  const std::scoped_lock lock(state_->mutex);
  return state_->untilNextMessage;
}

void Scheduler::postAfter(std::chrono::milliseconds delay, const Cancellation& cancellation, Task task) {
  state_->after(delay, [cancellation, task = std::move(task)] {
    if (!cancellation.cancelled())
      task();
  });
}

void Scheduler::whenReadable(int descriptor, std::chrono::milliseconds delay, const Task& task) {
  const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  state_->await(std::make_shared<asio::posix::stream_descriptor>(state_->session, copy), delay, task);
}

void Scheduler::runInLane(Lane lane, Task task) {
  asio::post(state_->lanes.at(static_cast<size_t>(lane)),
             [state = state_.get(), task = std::move(task)] { state->run(task); });
}

void Scheduler::stop() {
  state_->session.stop();
  for (asio::thread_pool& lane : state_->lanes)
    lane.stop();
  for (asio::thread_pool& lane : state_->lanes)
    lane.join();
}

} // namespace gpuls::lsp
