#include "server/core/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <thread>

#include "procedural/base/json_writer.h"
#include "server/core/flood_damper.h"
#include "server/core/moment.h"

namespace orrery::server {
namespace {

constexpr std::array<std::string_view, 5> kLogLevelNames = {"debug", "info", "warning", "error", "off"};
constexpr std::array kSpdlogLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                      spdlog::level::err};

class ServerLog {
 public:
  ServerLog() {
    logger_.set_level(spdlog::level::debug);
    set_format(LogFormat::text);
  }
  ~ServerLog() {
    std::unique_lock lock(mutex_);
    summarize(kNeverMs);
    lock.unlock();
    if (summarizer_.joinable()) summarizer_.join();
  }

  void set_format(LogFormat format) {
    const std::lock_guard lock(mutex_);
    format_ = format;
    logger_.set_pattern(format == LogFormat::json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
                                                  : "%Y-%m-%dT%H:%M:%S.%eZ %l: %v",
                        spdlog::pattern_time_type::utc);
  }

  void add(LogLevel level, std::string_view line) {
    if (level < least) return;
    const std::lock_guard lock(mutex_);
    if (level < LogLevel::warning) return write(level, line);
    const std::int64_t now_ms = log_clock_ms();
    summarize(now_ms);
    damper_.passes(level, line, now_ms) ? write(level, line) : start_summarizer();
  }

  void add_fatal(std::string_view line) {
    const std::lock_guard lock(mutex_);
    write(LogLevel::error, line);
  }

  void flush() {
    const std::lock_guard lock(mutex_);
    summarize(kNeverMs);
  }

  std::atomic<LogLevel> least = LogLevel::info;

 private:
  static std::int64_t log_clock_ms() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  }

  void write(LogLevel level, std::string_view line, std::int64_t repeats = 0) {
    std::string text;
    if (format_ == LogFormat::json) {
      append_json_string(text = "\"message\":", line);
      if (repeats > 0) text += ",\"repeats\":" + std::to_string(repeats);
    } else {
      // A library's own words may hold line ends.
      text = line;
      std::replace_if(
          text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
      if (repeats > 0) text += " (the last of " + std::to_string(repeats) + " more like this)";
    }
    logger_.log(kSpdlogLevels[static_cast<std::size_t>(level)], spdlog::string_view_t(text.data(), text.size()));
  }

  void summarize(std::int64_t now_ms) {
    for (const FloodDamper::Summary& held : damper_.close_windows(now_ms))
      write(held.level, held.last_line, held.count);
    deadline_moved_.notify_one();
  }

  // The thread lasts only while a summary is due, so that a quiet server has no timer.
  void start_summarizer() {
    if (is_summarizing_) return;
    if (summarizer_.joinable()) summarizer_.join();
    try {
      summarizer_ = std::thread([this] { summarize_when_due(); });
      is_summarizing_ = true;
    } catch (const std::system_error&) {
      // The summary then comes with the next warning.
    }
  }

  void summarize_when_due() {
    std::unique_lock lock(mutex_);
    while (damper_.deadline_ms() != kNeverMs) {
      deadline_moved_.wait_for(lock, std::chrono::milliseconds(damper_.deadline_ms() - log_clock_ms()));
      summarize(log_clock_ms());
    }
    is_summarizing_ = false;
  }

  std::mutex mutex_;
  spdlog::logger logger_{"orrery", std::make_shared<spdlog::sinks::stderr_sink_st>()};
  LogFormat format_ = LogFormat::text;
  FloodDamper damper_;
  std::condition_variable deadline_moved_;
  std::thread summarizer_;
  bool is_summarizing_ = false;
};

ServerLog& server_log() {
  static ServerLog log;
  return log;
}

}  // namespace

std::optional<LogLevel> log_level_named(std::string_view name) {
  const auto found = std::find(kLogLevelNames.begin(), kLogLevelNames.end(), name);
  if (found == kLogLevelNames.end()) return std::nullopt;
  return static_cast<LogLevel>(found - kLogLevelNames.begin());
}

void set_log_level(LogLevel level) { server_log().least = level; }
void set_log_format(LogFormat format) { server_log().set_format(format); }
bool logs_debug() { return server_log().least == LogLevel::debug; }

void log_debug(std::string_view line) { server_log().add(LogLevel::debug, line); }
void log_info(std::string_view line) { server_log().add(LogLevel::info, line); }
void log_warning(std::string_view line) { server_log().add(LogLevel::warning, line); }
void log_error(std::string_view line) { server_log().add(LogLevel::error, line); }
void log_fatal(std::string_view line) { server_log().add_fatal(line); }
void flush_log() { server_log().flush(); }

}  // namespace orrery::server
