#include "cli/line_input.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace orrery::cli {

LineInput::LineInput(std::size_t max_line_bytes, std::function<void()> before_waiting)
    : max_line_bytes_(max_line_bytes), before_waiting_(std::move(before_waiting)) {}

bool LineInput::fill() {
  if (ended_) return false;
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, 0) == 0) {
    before_waiting_();
    poll(&input, 1, -1);
  }
  buffer_.resize(65536);
  ssize_t count = 0;
  do {
    count = read(STDIN_FILENO, buffer_.data(), buffer_.size());
  } while (count < 0 && errno == EINTR);
  if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  buffer_.resize(static_cast<std::size_t>(count));
  offset_ = 0;
  ended_ = count == 0;
  return !ended_;
}

std::optional<std::string> LineInput::next() {
  while (!ended_) {
    std::string line;
    ++line_number_;
    while (offset_ < buffer_.size() || fill()) {
      const char c = buffer_[offset_++];
      // Addresses are ASCII, so passing over zeros is all that it takes to read UTF-16, as PowerShell writes it.
      if (c == '\0') continue;
      const bool ends_crlf = c == '\n' && after_return_;
      after_return_ = c == '\r';
      if (ends_crlf) continue;
      if (c == '\n' || c == '\r') break;
      if (line.size() < max_line_bytes_) line += c;
    }
    for (const std::string_view mark : {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}) {
      if (line.starts_with(mark)) line.erase(0, mark.size());
    }
    line.erase(0, line.find_first_not_of(" \t"));
    line.erase(line.find_last_not_of(" \t") + 1);
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace orrery::cli
