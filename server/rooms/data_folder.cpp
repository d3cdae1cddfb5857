#include "server/rooms/data_folder.h"

#include <algorithm>
#include <filesystem>

#include "server/core/log.h"
#include "server/rooms/database.h"
#include "server/rooms/name.h"

namespace orrery::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRoomExtension = ".sqlite";

Error folder_error(const std::string& path, const std::string& problem) {
  return {ErrorCode::internal, "the data folder " + quoted_path(path) + " " + problem};
}

// Root may write to anything, but whoever took away every write permission meant it.
bool is_read_only(const std::string& path) {
  struct stat status {};
  const bool is_marked = ::stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
  return is_marked || ::access(path.c_str(), W_OK) != 0;
}

}  // namespace

std::string room_path(const std::string& folder, const std::string& name) {
  return fs::path(folder) / (name + std::string(kRoomExtension));
}

Failure make_data_folder(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  return error ? Failure(folder_error(path, "cannot be made: " + error.message())) : std::nullopt;
}

Result<std::vector<std::string>> room_names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().stem();
    std::error_code ignored;
    if (entry->path().extension() == kRoomExtension && !check_room_name(name) && entry->is_regular_file(ignored)) {
      names.push_back(name);
    }
  }
  if (error) return folder_error(folder, "cannot be read: " + error.message());
  std::sort(names.begin(), names.end());
  return names;
}

class DataFolder::Store final : public RoomStore {
 public:
  Store(DataFolder& folder, std::string path) : folder_(folder), path_(std::move(path)) {}

  Failure open() {
    Result<std::unique_ptr<RoomDatabase>> opened = RoomDatabase::open(path_, RoomDatabase::Use::writing);
    if (!opened) return opened.error();
    database_ = *std::move(opened);
    return std::nullopt;
  }

  Result<std::optional<StoredRoom>> read() override {
    if (!database_) return std::optional<StoredRoom>();
    Result<StoredRoom> room = database_->read();
    if (!room) return room.error();
    return std::optional(*std::move(room));
  }

  // A first write that fails part of the way goes on from there when it is tried again.
  Failure write(const RoomWrite& change) override {
    if (change.start && !database_ && !is_created_) {
      if (Failure failure = folder_.create_room(path_, *change.start)) return failure;
      is_created_ = true;
    }
    if (Failure failure = database_ ? std::nullopt : open()) return failure;
    return database_->write(change, folder_.limits_.max_room_log_bytes);
  }

 private:
  DataFolder& folder_;
  std::string path_;
  bool is_created_ = false;
  std::unique_ptr<RoomDatabase> database_;  // Null until the room has a file.
};

Result<std::unique_ptr<DataFolder>> DataFolder::hold(const std::string& path, const Limits& limits) {
  if (const Failure failure = make_data_folder(path)) return *failure;
  if (is_read_only(path)) return folder_error(path, "is read-only; make it writable, or choose another --data-dir");
  FileLock lock;
  if (const int problem = lock.take(path)) {
    return folder_error(path, problem == EWOULDBLOCK
                                  ? "is held by another server; stop that one, or choose another --data-dir"
                                  : "cannot be locked: " + std::generic_category().message(problem));
  }
  const Result<std::vector<std::string>> names = room_names_in(path);
  if (!names) return names.error();
  std::vector<std::string> warnings;
  for (const std::string& name : *names) {
    const std::string file = room_path(path, name);
    const Failure failure = check_room_file(file);
    if (failure && failure->code == ErrorCode::stale_stamp) return *failure;
    if (!failure && is_read_only(file)) {
      return folder_error(path,
                          "has the read-only room " + in_quotes(name) + "; make its file writable, or move it away");
    }
    if (failure) warnings.push_back("the room " + in_quotes(name) + " cannot be joined: " + failure->message);
  }
  for (const std::string& warning : warnings) log_warning(warning);
  return std::unique_ptr<DataFolder>(new DataFolder(path, limits, std::move(lock)));
}

Result<std::unique_ptr<RoomStore>> DataFolder::open(const std::string& name) {
  auto store = std::make_unique<Store>(*this, room_path(path_, name));
  if (const Failure failure = store->open(); failure && failure->code != ErrorCode::not_found) return *failure;
  return std::unique_ptr<RoomStore>(std::move(store));
}

// The folder is counted each time, since an operator may delete or restore a room while the server runs.
Failure DataFolder::create_room(const std::string& path, const Snapshot& start) {
  const std::lock_guard lock(creation_mutex_);
  const Result<std::vector<std::string>> names = room_names_in(path_);
  if (!names) return names.error();
  if (std::ssize(*names) >= limits_.max_rooms) return too_many_rooms_error(limits_.max_rooms);
  return RoomDatabase::create(path, start);
}

}  // namespace orrery::server
