// The real clocks, for deadlines and tokens.
#pragma once

#include <chrono>

#include "server/core/moment.h"

namespace orrery::server {

template <typename Clock>
std::int64_t clock_ms() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

inline std::int64_t steady_ms() { return clock_ms<std::chrono::steady_clock>(); }
inline Moment current_moment() { return {steady_ms(), clock_ms<std::chrono::system_clock>()}; }

inline std::chrono::steady_clock::time_point steady_time_at(std::int64_t at_ms) {
  using Time = std::chrono::steady_clock::time_point;
  return at_ms == kNeverMs ? Time::max() : Time(std::chrono::milliseconds(at_ms));
}

}  // namespace orrery::server
