#include "platform/standard_streams.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <system_error>

namespace orrery::platform {
namespace {

bool poll_standard_input(int timeout_ms) {
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  return ::poll(&input, 1, timeout_ms) != 0;
}

}  // namespace

std::optional<int> descriptor_named(std::string_view path) {
  if (path == kStandardOutputPath) return STDOUT_FILENO;
  if (path == kStandardErrorPath) return STDERR_FILENO;
  if (!path.starts_with("/dev/fd/") && !path.starts_with("/proc/self/fd/")) return std::nullopt;
  const std::string_view number = path.substr(path.find("/fd/") + 4);
  int descriptor = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), descriptor);
  return error == std::errc() && end == number.data() + number.size() ? std::optional(descriptor) : std::nullopt;
}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool is_standard_input_ready() { return poll_standard_input(0); }

std::size_t read_standard_input(std::span<char> bytes) {
  // The parent may have made the stream non-blocking.
  poll_standard_input(-1);
  for (;;) {
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  }
}

int duplicate_standard_input() { return ::dup(STDIN_FILENO); }

void make_private(int descriptor) {
  struct stat status {};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) ::fchmod(descriptor, status.st_mode & S_IRWXU);
}

void make_standard_output_private() { make_private(STDOUT_FILENO); }

}  // namespace orrery::platform
