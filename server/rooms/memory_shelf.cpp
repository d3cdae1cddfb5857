#include "server/rooms/memory_shelf.h"

namespace orrery::server {

class MemoryShelf::Store final : public RoomStore {
 public:
  Store(MemoryShelf& shelf, std::string name) : shelf_(shelf), name_(std::move(name)) {}

  Result<std::optional<StoredRoom>> read() override {
    const std::lock_guard lock(shelf_.mutex_);
    const auto found = shelf_.rooms_.find(name_);
    return found == shelf_.rooms_.end() ? std::nullopt : std::optional(found->second);
  }

  Failure write(const RoomWrite& change) override {
    const std::lock_guard lock(shelf_.mutex_);
    if (change.start && std::ssize(shelf_.rooms_) >= shelf_.max_rooms_) return too_many_rooms_error(shelf_.max_rooms_);
    StoredRoom& room = shelf_.rooms_[name_];
    if (change.start) room.last = *change.start;
    if (change.snapshot) room.last = *change.snapshot;
    for (const auto& [entity, owner] : change.owners) {
      if (owner.empty()) {
        room.owners.erase(entity);
      } else {
        room.owners[entity] = owner;
      }
    }
    return std::nullopt;
  }

 private:
  MemoryShelf& shelf_;
  std::string name_;
};

Result<std::unique_ptr<RoomStore>> MemoryShelf::open(const std::string& name) {
  return std::unique_ptr<RoomStore>(std::make_unique<Store>(*this, name));
}

}  // namespace orrery::server
