// A token bucket, safe across threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

namespace orrery::server {

class RateLimiter {
 public:
  RateLimiter(std::int64_t per_s, std::int64_t burst) : per_s_(per_s), burst_(burst) {}

  bool allow(std::int64_t now_ms) {
    const std::lock_guard lock(mutex_);
    drain(now_ms);
    if (owed_ + kWhole > burst_ * kWhole) return false;
    owed_ += kWhole;
    return true;
  }

  // Whether a new limiter would behave as this one does.
  bool is_rested(std::int64_t now_ms) {
    const std::lock_guard lock(mutex_);
    drain(now_ms);
    return owed_ == 0;
  }

 private:
  // Counted in thousandths, a millisecond repays `per_s_` of them.
  static constexpr std::int64_t kWhole = 1000;

  void drain(std::int64_t now_ms) {
    const std::int64_t elapsed_ms = std::clamp<std::int64_t>(now_ms - last_ms_, 0, owed_ / per_s_ + 1);
    owed_ = std::max<std::int64_t>(owed_ - elapsed_ms * per_s_, 0);
    last_ms_ = std::max(last_ms_, now_ms);
  }

  std::int64_t per_s_;
  std::int64_t burst_;
  std::mutex mutex_;
  std::int64_t owed_ = 0;
  std::int64_t last_ms_ = 0;
};

}  // namespace orrery::server
