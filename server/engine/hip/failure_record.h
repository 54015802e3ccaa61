#pragma once

#include "analysis/base/file_store.h"

#include <chrono>

namespace gpuls {

/// Keeps a file that ends the worker every time from doing so at every keystroke.
class FailureRecord {
public:
  void add(const SourceFilePtr& text, std::string reason) {
    ++count_;
    text_ = text;
    reason_ = std::move(reason);
    time_ = Clock::now();
  }

  /// A changed text gets one more try, after a while.
  bool setsAside(const SourceFile& text) const {
    return count_ >= maxFailures && (text.text() == text_->text() || Clock::now() < time_ + pause);
  }

  std::string message() const {
    return count_ < maxFailures ? "this file could not be checked: " + reason_
                                : "this file is set aside until it is edited later or opened again, since it could not "
                                  "be checked " +
                                      std::to_string(count_) + " times in a row: " + reason_;
  }

private:
  using Clock = std::chrono::steady_clock;

  static constexpr unsigned maxFailures = 3;
  static constexpr std::chrono::minutes pause{1};

  unsigned count_ = 0;
  SourceFilePtr text_;
  std::string reason_;
  Clock::time_point time_;
};

} // namespace gpuls
