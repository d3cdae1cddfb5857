// An advisory lock on a file or a folder. It writes nothing, and goes with its process however that ends.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <utility>

namespace orrery::server {

class FileLock {
 public:
  FileLock() = default;
  FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  // Gives 0, or the errno: EWOULDBLOCK where another holds it.
  int take(const std::string& path) {
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status {};
    if (descriptor_ < 0 || ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 || ::fstat(descriptor_, &status) != 0) {
      return errno;
    }
    // Its last holder may have deleted it.
    return status.st_nlink > 0 ? 0 : ENOENT;
  }

 private:
  int descriptor_ = -1;
};

}  // namespace orrery::server
