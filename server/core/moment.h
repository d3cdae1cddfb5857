// The time, as it is handed to logic that reads no clock.
#pragma once

#include <cstdint>
#include <limits>

namespace orrery::server {

inline constexpr std::int64_t kNeverMs = std::numeric_limits<std::int64_t>::max();

struct Moment {
  std::int64_t steady_ms = 0;  // Never goes back. Every deadline is on this clock.
  std::int64_t unix_ms = 0;    // For tokens.
};

}  // namespace orrery::server
