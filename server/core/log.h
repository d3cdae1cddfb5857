// The server's log, on standard error. It keeps spdlog, which is slow to compile, inside one file.
#pragma once

#include <string>
#include <string_view>

namespace orrery::server {

// "info", "warning", "error" or "off".
void set_log_level(const std::string& level);

// No line may hold a token, a key or the seed, and a client's text goes through `in_quotes`.
void log_info(std::string_view line);
void log_warning(std::string_view line);
void log_error(std::string_view line);

}  // namespace orrery::server
