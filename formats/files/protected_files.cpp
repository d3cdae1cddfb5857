#include "formats/files/protected_files.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>

#include "formats/files/sqlite_files.h"
#include "platform/standard_streams.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

// By path and not by inode, since a deleted file's inode goes to the next new one.
struct ProtectedPaths {
  std::mutex mutex;
  std::set<std::string> inputs;
  std::set<std::string> outputs;
};

ProtectedPaths& protected_paths() {
  static ProtectedPaths paths;
  return paths;
}

fs::path resolved_path(const std::string& path) {
  std::error_code fault;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, fault), fault);
  return fault ? fs::path(path) : resolved;
}

// The name tells a room that is damaged or yet to be made, and the first bytes tell a backup under any name.
bool is_database(const fs::path& path) {
  if (path.extension() == ".sqlite") return true;
  if (std::error_code unknown; !fs::is_regular_file(path, unknown)) return false;
  std::array<char, kSqliteMagic.size()> opening{};
  std::ifstream(path, std::ios::binary).read(opening.data(), opening.size());
  return std::string_view(opening.data(), opening.size()) == kSqliteMagic;
}

bool is_part_of_database(const std::string& path) {
  for (const std::string_view side : kSqliteSideSuffixes) {
    if (path.ends_with(side) && is_database(path.substr(0, path.size() - side.size()))) return true;
  }
  return is_database(path);
}

// An output that names the stream itself, as /dev/stdout does, joins it and replaces nothing.
bool would_lose_stream(const std::string& path, const char* stream) {
  return same_file(stream, path) && !platform::descriptor_named(path);
}

// Such as to a disk that is not mounted. The output would take the link's place, and not land where it was meant to.
bool leads_nowhere(const std::string& path) {
  std::error_code unknown;
  return fs::is_symlink(path, unknown) && !fs::exists(path, unknown);
}

}  // namespace

void protect_input(const std::string& path) {
  const std::lock_guard lock(protected_paths().mutex);
  protected_paths().inputs.insert(path);
}

void protect_output(const std::string& path) {
  const std::lock_guard lock(protected_paths().mutex);
  protected_paths().outputs.insert(path);
}

void release_output(const std::string& path) {
  const std::lock_guard lock(protected_paths().mutex);
  protected_paths().outputs.erase(path);
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code fault;
  if (fs::exists(first, fault)) return fs::is_regular_file(first, fault) && fs::equivalent(first, second, fault);
  return resolved_path(first) == resolved_path(second);
}

bool is_marked_read_only(const std::string& path) {
  constexpr fs::perms kAnyWrite = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  std::error_code unknown;
  return (fs::status(path, unknown).permissions() & kAnyWrite) == fs::perms::none;
}

Failure check_replaceable(const std::string& path, const std::string& superseded) {
  const auto refuse = [&](const std::string& reason) {
    return Error{ErrorCode::bad_message, quoted_path(path) + reason + "; write to another file"};
  };
  if (is_part_of_database(path) || is_part_of_database(resolved_path(path)))
    return refuse(" is a room's database or a part of one, or is named like one");
  if (would_lose_stream(path, platform::kStandardOutputPath) || would_lose_stream(path, platform::kStandardErrorPath))
    return refuse(" is named twice: standard output or standard error goes there too");
  if (is_marked_read_only(path) && !platform::descriptor_named(path)) return refuse(" is read-only");
  if (leads_nowhere(path)) return refuse(" is a link that leads to no file");

  ProtectedPaths& paths = protected_paths();
  const std::lock_guard lock(paths.mutex);
  for (const std::string& output : paths.outputs) {
    if (same_file(output, path)) return refuse(" is named twice: it is also the output " + quoted_path(output));
  }
  for (const std::string& input : paths.inputs) {
    if (input != superseded && same_file(input, path))
      return refuse(" is named twice: it is also the input " + quoted_path(input));
  }
  return std::nullopt;
}

}  // namespace orrery
