#include "formats/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "procedural/base/text.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

Error cannot_write(const std::string& path, int cause) {
  return {ErrorCode::bad_message,
          "cannot write " + in_quotes(path, 400) + ": " + std::generic_category().message(cause)};
}

// Each gives 0, or the cause.
int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

int write_to(const std::string& path, int flags, std::string_view bytes) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (file < 0) return errno;
  int cause = write_all(file, bytes);
  if (cause == 0 && (flags & O_CREAT) != 0 && ::fsync(file) != 0) cause = errno;
  if (::close(file) != 0 && cause == 0) cause = errno;
  return cause;
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

}  // namespace

Failure check_writable(const std::string& path) {
  std::error_code ignored;
  if (path.empty()) return cannot_write(path, ENOENT);
  if (fs::is_directory(path, ignored)) return cannot_write(path, EISDIR);
  const fs::path folder = fs::path(path).parent_path() / ".";
  if (::access(is_stream(path) ? path.c_str() : folder.c_str(), W_OK) != 0) return cannot_write(path, errno);
  return std::nullopt;
}

Failure write_file_atomically(const std::string& path, std::string_view bytes) {
  if (is_stream(path)) {
    const int cause = write_to(path, 0, bytes);
    return cause == 0 ? Failure() : cannot_write(path, cause);
  }
  // Replace what a link points to, and not the link.
  std::error_code unresolved;
  const fs::path resolved = fs::canonical(path, unresolved);
  const std::string target = unresolved ? path : resolved.string();
  const std::string partial = target + "." + std::to_string(::getpid()) + ".partial";
  ::unlink(partial.c_str());
  int cause = write_to(partial, O_CREAT | O_EXCL, bytes);
  if (cause == 0 && std::rename(partial.c_str(), target.c_str()) != 0) cause = errno;
  if (cause == 0) return std::nullopt;
  ::unlink(partial.c_str());
  return cannot_write(path, cause);
}

}  // namespace orrery
