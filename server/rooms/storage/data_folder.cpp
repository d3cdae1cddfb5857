#include "server/rooms/storage/data_folder.h"

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "formats/files/atomic_file.h"
#include "formats/files/protected_files.h"
#include "procedural/base/field_reader.h"
#include "server/core/log.h"
#include "server/rooms/name.h"
#include "server/rooms/storage/database.h"
#include "server/rooms/storage/room_quota.h"

namespace orrery::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRoomExtension = ".sqlite";
constexpr std::string_view kServersFile = "room-servers.json";
constexpr int kServersFileVersion = 1;

Error folder_error(const std::string& path, const std::string& problem) {
  return {ErrorCode::internal, "the data folder " + quoted_path(path) + " " + problem};
}

bool is_read_only(const std::string& path) {
  return is_marked_read_only(path) || platform::check_write_access(path) != 0;
}

Failure check_rooms_in(const std::string& path) {
  const Result<std::vector<std::string>> names = room_names_in(path);
  if (!names) return names.error();
  std::vector<std::string> warnings;
  for (const std::string& name : *names) {
    const std::string file = room_path(path, name);
    Failure failure = check_room_file(file);
    if (failure && failure->code == ErrorCode::stale_stamp) return failure;
    if (!failure && is_read_only(file)) {
      return folder_error(path,
                          "has the read-only room " + in_quotes(name) + "; make its file writable, or move it away");
    }
    if (failure) warnings.push_back("the room " + in_quotes(name) + " cannot be joined: " + failure->message);
  }
  for (const std::string& warning : warnings) log_warning(warning);
  return std::nullopt;
}

}  // namespace

std::string room_path(const std::string& folder, const std::string& name) {
  return fs::path(folder) / (name + std::string(kRoomExtension));
}

Failure make_data_folder(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  return error ? Failure(folder_error(path, "cannot be made: " + error.message() + "; choose another --data-dir"))
               : std::nullopt;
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

Result<std::string> new_backup_path(const std::string& folder, const std::string& name) {
  const std::string backups = fs::path(folder) / "backups";
  if (const Failure failure = make_data_folder(backups)) return *failure;
  platform::give_to_folders_owner(backups);  // If it cannot, the backup is still worth making.
  for (int number = 1;; ++number) {
    const std::string path = room_path(backups, name + "." + std::to_string(number));
    if (std::error_code ignored; !fs::exists(path, ignored)) return path;
  }
}

class DataFolder::Store final : public RoomStore {
 public:
  Store(DataFolder& folder, std::string name) : folder_(folder), name_(std::move(name)) {}

  Failure open() {
    if (Failure failure = folder_.hold()) return failure;
    auto opened = RoomDatabase::open(room_path(*folder_.path_, name_), RoomDatabase::Use::writing);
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

  bool is_superseded() override { return !database_ && folder_.contains(name_); }

  // A file that was made and then could not be opened supersedes this store, as another's would.
  Failure write(const RoomWrite& change) override {
    if (!database_) {
      assert(change.start);
      if (Failure failure = folder_.create_room(name_, *change.start, change.maker)) return failure;
      if (Failure failure = open()) return failure;
    }
    return database_->write(change, folder_.limits_.max_room_log_bytes);
  }

 private:
  DataFolder& folder_;
  std::string name_;
  std::unique_ptr<RoomDatabase> database_;  // Null until the room has a file.
};

Failure DataFolder::hold() {
  const std::lock_guard guard(hold_mutex_);
  if (lock_.is_held()) return std::nullopt;
  if (!path_) return path_.error();
  const std::string& path = *path_;
  if (Failure failure = make_data_folder(path)) return failure;
  if (is_read_only(path)) return folder_error(path, "is read-only; make it writable, or choose another --data-dir");
  if (const int problem = lock_.take(path)) {
    return folder_error(path, problem == EWOULDBLOCK
                                  ? "is held by another server; stop that one, or choose another --data-dir"
                                  : "cannot be locked: " + std::generic_category().message(problem));
  }
  Failure failure = check_rooms_in(path);
  if (failure) lock_.release();
  return failure;
}

// A room that cannot be looked for counts as there, so that it is refused and not made anew.
bool DataFolder::contains(const std::string& name) {
  std::error_code ignored;
  return path_ && fs::symlink_status(room_path(*path_, name), ignored).type() != fs::file_type::not_found;
}

Result<std::unique_ptr<RoomStore>> DataFolder::open(const std::string& name) {
  auto store = std::make_unique<Store>(*this, name);
  if (const Failure failure = contains(name) ? store->open() : Failure()) return *failure;
  return std::unique_ptr<RoomStore>(std::move(store));
}

// The folder is listed each time, since an operator may delete or restore a room while the server runs.
Failure DataFolder::create_room(const std::string& name, const Snapshot& start, const std::string& tenant) {
  if (Failure failure = hold()) return failure;
  const std::lock_guard lock(creation_mutex_);
  const Result<std::vector<std::string>> names = room_names_in(*path_);
  if (!names) return names.error();
  auto known = std::exchange(makers_, {});
  for (const std::string& kept : *names) {
    known.contains(kept) ? void(makers_.insert(known.extract(kept)))
                         : void(makers_.emplace(kept, RoomDatabase::maker_of(room_path(*path_, kept))));
  }
  if (Failure failure = check_room_quota(makers_, tenant, limits_)) return failure;
  return RoomDatabase::create(room_path(*path_, name), start, maker_id(tenant));
}

Result<RoomServers> DataFolder::known_servers() {
  if (!path_) return path_.error();
  const fs::path path = fs::path(*path_) / kServersFile;
  if (std::error_code error; !fs::exists(path, error) && !error) return RoomServers();
  std::string line;
  std::getline(std::ifstream(path), line);
  const Result<Json> parsed = parse_json(line);
  const Json json = parsed ? *parsed : Json();
  JsonFieldReader fields(json, FieldKeys::open);
  int version = 0;
  std::vector<std::string> listed;
  fields.required("version", version);
  fields.required("servers", listed);
  const RoomServers servers(listed.begin(), listed.end());
  if (!fields.finish() && version == kServersFileVersion && !servers.empty() && !servers.contains("")) return servers;
  return folder_error(*path_, "has a " + std::string(kServersFile) + " that cannot be read");
}

Failure DataFolder::set_known_servers(const RoomServers& servers) {
  if (Failure failure = hold()) return failure;
  const Json json =
      Json::object({{"servers", Json::Array(servers.begin(), servers.end())}, {"version", kServersFileVersion}});
  return write_file_atomically(fs::path(*path_) / kServersFile, json.canonical() + "\n");
}

}  // namespace orrery::server
