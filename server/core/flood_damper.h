// Decides which lines of a flood are logged, and counts the rest. It has no clock, and its owner guards it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/log.h"

namespace orrery::server {

// Lines are alike if they differ only in numbers and quoted text. In a window that opens with the first of them, a few
// different ones pass, and none twice.
class FloodDamper {
 public:
  static constexpr std::int64_t kWindowMs = 10'000;
  static constexpr std::size_t kLinesInWindow = 5;
  // Past so many kinds at once, all others count as alike.
  static constexpr std::size_t kMaxKinds = 256;

  struct Summary {
    LogLevel level = LogLevel::warning;
    std::int64_t count = 0;
    std::string last_line;
  };

  // To be called after `close_windows`, with the same time.
  bool passes(LogLevel level, std::string_view line, std::int64_t now_ms);
  // Gives what was held back in the windows that have ended. kNeverMs ends all.
  std::vector<Summary> close_windows(std::int64_t now_ms);
  // When the next summary is due, or kNeverMs.
  std::int64_t deadline_ms() const;

 private:
  struct Window {
    std::int64_t ends_ms = 0;
    std::set<std::string> passed;
    Summary held;
  };

  std::map<std::string, Window> windows_;
};

}  // namespace orrery::server
