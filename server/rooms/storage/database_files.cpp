#include "server/rooms/storage/database_files.h"

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "formats/files/sqlite_files.h"

namespace orrery::server {
namespace {

void throw_unless_zero(int problem) {
  if (problem != 0) throw std::system_error(problem, std::generic_category());
}

// SQLite would apply one that is left over to the next file of that name.
void remove_journals(const std::string& path) {
  for (const char* suffix : kSqliteSideSuffixes) std::filesystem::remove(path + suffix);
}

void copy_private_file(const std::string& path, const std::string& target) {
  Draft draft(target);
  std::filesystem::copy_file(path, draft.path(), std::filesystem::copy_options::overwrite_existing);
  std::filesystem::permissions(draft.path(), std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  draft.give_to_folders_owner();
  draft.publish();
}

}  // namespace

Draft::Draft(const std::string& target) : target_(target), path_(target + ".orrery-draft") {
  int problem = lock_.take_new(path_);
  // One that nobody holds was left by a crash.
  if (platform::FileLock abandoned; problem == EEXIST && (problem = abandoned.take(path_)) == 0) {
    std::filesystem::remove(path_);
    problem = lock_.take_new(path_);
  }
  throw_unless_zero(problem == EWOULDBLOCK ? EBUSY : problem);
  remove_journals(path_);
}

Draft::~Draft() {
  if (lock_.is_held()) std::remove(path_.c_str());
}

void Draft::give_to_folders_owner() const { throw_unless_zero(platform::give_to_folders_owner(path_)); }

void Draft::publish() {
  if (std::filesystem::exists(target_)) throw_unless_zero(EEXIST);
  replace_target();
}

void Draft::replace_target() {
  assert(lock_.is_held());
  throw_unless_zero(platform::sync_path(path_));
  remove_journals(target_);
  std::filesystem::rename(path_, target_);
  lock_.release();
  // A folder for dropping files in may not be read, and so cannot be synced.
  const int problem = platform::sync_path(std::filesystem::absolute(target_).parent_path());
  throw_unless_zero(problem == EACCES ? 0 : problem);
}

bool is_journal_name(const std::string& path) {
  return std::ranges::any_of(kSqliteSideSuffixes, [&](const char* suffix) { return path.ends_with(suffix); });
}

bool has_journal(const std::string& path) {
  for (const char* suffix : kSqliteJournalSuffixes) {
    std::error_code missing;
    if (std::filesystem::file_size(path + suffix, missing) > 0 && !missing) return true;
  }
  return false;
}

void copy_database_files(const std::string& path, const std::string& target) {
  copy_private_file(path, target);
  for (const char* suffix : kSqliteJournalSuffixes) {
    if (std::filesystem::exists(path + suffix)) copy_private_file(path + suffix, target + suffix);
  }
}

void remove_database_files(const std::string& path) {
  remove_journals(path);
  std::filesystem::remove(path);
}

}  // namespace orrery::server
