// What std::filesystem and the streams cannot do with files. Each function that gives an int gives 0, or the errno.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace orrery::platform {

enum class Readers : std::uint8_t { owner, anyone };

// An open file. Each way of opening one is for a File that is not open yet.
class File {
 public:
  File() = default;
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept;
  ~File() { close(); }

  // For a device or a pipe.
  int open_to_write(const std::string& path);
  // For a stream that the process was given. What is written joins all else that goes there.
  int share(int descriptor);
  // EEXIST where there is one.
  int create(const std::string& path, Readers readers);
  // It has no name until `give_name`, so a process that is killed leaves nothing. Some file systems cannot do this.
  int create_nameless(const std::string& folder, Readers readers);
  int give_name(const std::string& path) const;
  // These two never get a name, and can be read as well as written. `label` is for tools that list open files.
  int create_scratch(const std::string& folder);
  int create_in_memory(const char* label);

  bool is_open() const { return descriptor_ >= 0; }
  // -1 unless it is open.
  int descriptor() const { return descriptor_; }

  // Both move all of the bytes, or fail. Reading is safe from many threads.
  int write(std::string_view bytes) const;
  int read_at(std::size_t offset, std::span<std::byte> bytes) const;
  // Returns once what was written is on the disk.
  int sync() const;
  int close();

 private:
  friend class FileLock;
  int adopt(int descriptor);

  int descriptor_ = -1;
};

// The same for a file or a folder that is not open. A rename outlasts a power cut only once its folder is synced.
int sync_path(const std::string& path);

// Where root has made this file or folder within another user's folder, it becomes that user's.
int give_to_folders_owner(const std::string& path);

// Whether this user may.
int check_read_access(const std::string& path);
int check_write_access(const std::string& path);

}  // namespace orrery::platform
