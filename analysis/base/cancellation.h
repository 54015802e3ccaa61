#pragma once

#include <stop_token>

namespace gpuls {

/// A flag that long work polls. Copies share the flag.
class Cancellation {
public:
  void cancel() const { source_.request_stop(); }
  bool cancelled() const { return source_.stop_requested(); }
  /// For work that waits, and so cannot poll.
  std::stop_token token() const { return source_.get_token(); }

private:
  mutable std::stop_source source_;
};

} // namespace gpuls
