// What tells that a file has been saved, without reading it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace orrery {

struct FileVersion {
  std::filesystem::file_time_type time;
  std::uintmax_t size = 0;
  std::filesystem::perms permissions{};  // A file that could not be read may be mended by these alone.

  friend bool operator==(const FileVersion&, const FileVersion&) = default;
};

// Nothing while the file is missing, as in the middle of some editors' saves.
inline std::optional<FileVersion> version_of_file(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_time_type time = std::filesystem::last_write_time(path, error);
  const std::uintmax_t size = error ? 0 : std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  return FileVersion{time, size, std::filesystem::status(path, error).permissions()};
}

// By path.
using FileVersions = std::map<std::string, std::optional<FileVersion>>;

}  // namespace orrery
