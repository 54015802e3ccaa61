#include "analysis/backend/frame_channel.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <deque>
#include <fcntl.h>

namespace gpuls::backend {

namespace asio = boost::asio;

struct FrameChannel::Pipes {
  using Descriptor = asio::posix::stream_descriptor;

  // Asio's own pipes would be inherited by every other worker.
  static void connect(Descriptor& reader, Descriptor& writer) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category());
    reader.assign(ends[0]);
    writer.assign(ends[1]);
  }

  void readMore() {
    input.async_read_some(asio::buffer(chunk), [this](boost::system::error_code error, size_t count) {
      received.append(chunk.data(), count);
      isClosed = error.failed();
      if (!isClosed)
        readMore();
    });
  }

  void writeNext() {
    asio::async_write(output, asio::buffer(unsent.front()), [this](boost::system::error_code, size_t) {
      unsent.pop_front();
      if (!unsent.empty())
        writeNext();
    });
  }

  asio::io_context events;
  Descriptor input{events};
  Descriptor output{events};
  /// Holding this end means that a write to a dead process raises no SIGPIPE.
  Descriptor peerInput{events};
  Descriptor peerOutput{events};
  std::deque<std::string> unsent;
  std::array<char, 65536> chunk;
  std::string received;
  bool isClosed = false;
};

FrameChannel::FrameChannel() : pipes_(std::make_unique<Pipes>()) {
  Pipes::connect(pipes_->peerInput, pipes_->output);
  Pipes::connect(pipes_->input, pipes_->peerOutput);
  pipes_->readMore();
}

FrameChannel::~FrameChannel() = default;

int FrameChannel::peerInput() const { return pipes_->peerInput.native_handle(); }
int FrameChannel::peerOutput() const { return pipes_->peerOutput.native_handle(); }
void FrameChannel::releasePeerOutput() { pipes_->peerOutput.close(); }

void FrameChannel::send(llvm::StringRef tag, llvm::StringRef payload) {
  pipes_->unsent.push_back(Frame::encode(tag, payload));
  if (pipes_->unsent.size() == 1)
    pipes_->writeNext();
  pipes_->events.poll();
}

std::optional<Frame> FrameChannel::receive(std::chrono::steady_clock::time_point deadline,
                                           const Cancellation& cancellation) {
  const std::stop_callback wake(cancellation.token(), [this] { asio::post(pipes_->events, [] {}); });
  while (true) {
    if (std::optional<Frame> frame = Frame::take(pipes_->received))
      return frame;
    if (pipes_->isClosed || cancellation.cancelled() || pipes_->events.run_one_until(deadline) == 0)
      return std::nullopt;
  }
}

bool FrameChannel::isClosed() {
  pipes_->events.poll();
  return pipes_->isClosed;
}

} // namespace gpuls::backend
