#include "platform/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cassert>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

namespace orrery::platform {
namespace {

int cause_of(long status) { return status < 0 ? errno : 0; }

mode_t mode_for(Readers readers) { return readers == Readers::owner ? 0600 : 0666; }

std::string link_to_open_file(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

}  // namespace

File& File::operator=(File&& other) noexcept {
  close();
  descriptor_ = std::exchange(other.descriptor_, -1);
  return *this;
}

int File::adopt(int descriptor) {
  assert(!is_open());
  descriptor_ = descriptor;
  return cause_of(descriptor);
}

int File::open_to_write(const std::string& path) { return adopt(::open(path.c_str(), O_WRONLY | O_CLOEXEC)); }

int File::share(int descriptor) { return adopt(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

int File::create(const std::string& path, Readers readers) {
  return adopt(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, mode_for(readers)));
}

int File::create_nameless(const std::string& folder, Readers readers) {
  if (const int cause = adopt(::open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, mode_for(readers))))
    return cause;
  // With no /proc, it could not be given its name later.
  const int cause = cause_of(::access(link_to_open_file(descriptor_).c_str(), F_OK));
  if (cause != 0) close();
  return cause;
}

int File::give_name(const std::string& path) const {
  return cause_of(
      ::linkat(AT_FDCWD, link_to_open_file(descriptor_).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW));
}

int File::create_scratch(const std::string& folder) {
  std::string path = folder + "/scratch.XXXXXX";
  if (const int cause = adopt(::mkostemp(path.data(), O_CLOEXEC))) return cause;
  ::unlink(path.c_str());
  return 0;
}

int File::create_in_memory(const char* label) { return adopt(::memfd_create(label, MFD_CLOEXEC)); }

int File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EAGAIN) {  // The parent may have made a shared stream non-blocking.
      pollfd output = {descriptor_, POLLOUT, 0};
      ::poll(&output, 1, -1);
    } else if (count < 0 && errno != EINTR) {
      return errno;
    }
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return 0;
}

int File::read_at(std::size_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) return EIO;
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return 0;
}

int File::sync() const { return cause_of(::fsync(descriptor_)); }

int File::close() { return is_open() ? cause_of(::close(std::exchange(descriptor_, -1))) : 0; }

int sync_path(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int cause = cause_of(::fsync(descriptor));
  ::close(descriptor);
  return cause;
}

int give_to_folders_owner(const std::string& path) {
  struct stat folder {};
  const std::filesystem::path parent = std::filesystem::path(path).parent_path() / ".";
  if (::geteuid() != 0 || ::stat(parent.c_str(), &folder) != 0 || folder.st_uid == 0) return 0;
  // That user could put a link to another file in its place.
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return errno;
  struct stat made {};
  int cause = cause_of(::fstat(descriptor, &made));
  if (cause == 0 && !S_ISDIR(made.st_mode) && made.st_nlink != 1) cause = EMLINK;
  if (cause == 0) cause = cause_of(::fchown(descriptor, folder.st_uid, folder.st_gid));
  ::close(descriptor);
  return cause;
}

int check_read_access(const std::string& path) { return cause_of(::access(path.c_str(), R_OK)); }

int check_write_access(const std::string& path) { return cause_of(::access(path.c_str(), W_OK)); }

}  // namespace orrery::platform
