// A room's database as files: made, replaced and deleted in steps that no crash leaves half done. Every fault is thrown
// as std::system_error.
#pragma once

#include <string>

#include "platform/file_lock.h"

namespace orrery::server {

// A file in the making, beside the path that it is meant for. Only its owner may read it, since a room holds the seed.
// One path has one draft at a time, among all processes. A draft that was not published is deleted.
class Draft {
 public:
  explicit Draft(const std::string& target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::string& path() const { return path_; }

  // So that root can work in a data folder and not lock the server's user out.
  void give_to_folders_owner() const;
  // EEXIST where the target exists.
  void publish();
  // The caller holds the target's lock.
  void replace_target();

 private:
  std::string target_;
  std::string path_;
  platform::FileLock lock_;
};

// Whether SQLite would take a file of this name for a part of another database.
bool is_journal_name(const std::string& path);
// Whether SQLite has a journal beside the file, without which that may not be whole.
bool has_journal(const std::string& path);
// With the journals, byte for byte, so that a damaged database can be copied too. `target` must not exist.
void copy_database_files(const std::string& path, const std::string& target);
void remove_database_files(const std::string& path);

}  // namespace orrery::server
