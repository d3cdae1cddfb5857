#include "server/core/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

namespace orrery::server {
namespace {

spdlog::logger& server_logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("orrery", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  return logger;
}

void log_line(spdlog::level::level_enum level, std::string_view line) {
  server_logger().log(level, spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace

void set_log_level(const std::string& level) { server_logger().set_level(spdlog::level::from_str(level)); }

void log_info(std::string_view line) { log_line(spdlog::level::info, line); }
void log_warning(std::string_view line) { log_line(spdlog::level::warn, line); }
void log_error(std::string_view line) { log_line(spdlog::level::err, line); }

}  // namespace orrery::server
