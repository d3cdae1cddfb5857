// Rooms that last as long as the process. Each is only its last snapshot, since nobody could export its log.
#pragma once

#include <mutex>

#include "server/rooms/store.h"

namespace orrery::server {

class MemoryShelf final : public RoomShelf {
 public:
  explicit MemoryShelf(std::int64_t max_rooms) : max_rooms_(max_rooms) {}

  bool is_durable() const override { return false; }
  Result<std::unique_ptr<RoomStore>> open(const std::string& name) override;

 private:
  class Store;

  std::int64_t max_rooms_;
  std::mutex mutex_;
  std::map<std::string, StoredRoom> rooms_;
};

}  // namespace orrery::server
