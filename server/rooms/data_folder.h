// The folder of --data-dir: one database for each room.
#pragma once

#include <mutex>

#include "server/core/limits.h"
#include "server/rooms/file_lock.h"
#include "server/rooms/store.h"

namespace orrery::server {

std::string room_path(const std::string& folder, const std::string& name);
// Unless it exists. Only its owner may enter it, since snapshots hold the seed, which may be private.
Failure make_data_folder(const std::string& path);
// In order.
Result<std::vector<std::string>> room_names_in(const std::string& folder);

class DataFolder final : public RoomShelf {
 public:
  // Makes the folder if it is missing, and holds it against other servers. One that is read-only or held, or that has a
  // database from a newer version, is refused with nothing changed.
  static Result<std::unique_ptr<DataFolder>> hold(const std::string& path, const Limits& limits);

  bool is_durable() const override { return true; }
  Result<std::unique_ptr<RoomStore>> open(const std::string& name) override;

 private:
  class Store;

  DataFolder(std::string path, const Limits& limits, FileLock lock)
      : path_(std::move(path)), limits_(limits), lock_(std::move(lock)) {}
  Failure create_room(const std::string& path, const Snapshot& start);

  std::string path_;
  Limits limits_;
  FileLock lock_;
  std::mutex creation_mutex_;
};

}  // namespace orrery::server
