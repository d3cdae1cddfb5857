#include "server/core/flood_damper.h"

#include <algorithm>
#include <cctype>

#include "server/core/moment.h"

namespace orrery::server {
namespace {

std::string kind_of_line(std::string_view line) {
  std::string kind;
  for (std::size_t at = 0; at < line.size(); ++at) {
    // An apostrophe follows a letter, and opens nothing.
    if (line[at] == '\'' && (at == 0 || line[at - 1] == ' ')) {
      at = std::min(line.find('\'', at + 1), line.size());
    } else if (!std::isdigit(static_cast<unsigned char>(line[at]))) {
      kind += line[at];
    }
  }
  return kind;
}

}  // namespace

bool FloodDamper::passes(LogLevel level, std::string_view line, std::int64_t now_ms) {
  std::string kind = kind_of_line(line);
  if (windows_.size() >= kMaxKinds && !windows_.contains(kind)) kind.clear();
  const auto [found, is_new] = windows_.try_emplace(std::move(kind));
  Window& window = found->second;
  if (is_new) window.ends_ms = now_ms + kWindowMs;
  if (window.passed.size() < kLinesInWindow && window.passed.emplace(line).second) return true;
  window.held = {std::max(level, window.held.level), window.held.count + 1, std::string(line)};
  return false;
}

std::vector<FloodDamper::Summary> FloodDamper::close_windows(std::int64_t now_ms) {
  std::vector<Summary> summaries;
  std::erase_if(windows_, [&](const auto& entry) {
    const Window& window = entry.second;
    if (window.ends_ms <= now_ms && window.held.count > 0) summaries.push_back(window.held);
    return window.ends_ms <= now_ms;
  });
  return summaries;
}

std::int64_t FloodDamper::deadline_ms() const {
  std::int64_t first_ms = kNeverMs;
  for (const auto& [kind, window] : windows_) {
    if (window.held.count > 0) first_ms = std::min(first_ms, window.ends_ms);
  }
  return first_ms;
}

}  // namespace orrery::server
