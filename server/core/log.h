// The server's log, on standard error. It keeps spdlog, which is slow to compile, inside one file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace orrery::server {

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };
enum class LogFormat : std::uint8_t { text, json };

std::optional<LogLevel> log_level_named(std::string_view name);
void set_log_level(LogLevel level);
void set_log_format(LogFormat format);
// For a line that costs something to put together.
bool logs_debug();

// No line may hold a token, a key or the seed, and a client's text goes through `in_quotes`. Floods of warnings and
// errors are summarized, so a caller need not hold back.
void log_debug(std::string_view line);
void log_info(std::string_view line);
void log_warning(std::string_view line);
void log_error(std::string_view line);
// Why the process ends. It is written at every level.
void log_fatal(std::string_view line);

// Writes the summaries of floods now, and lets their lines pass again.
void flush_log();

}  // namespace orrery::server
