#include "server/rooms/storage/database.h"

#include <array>
#include <cassert>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "formats/files/sqlite_files.h"
#include "procedural/base/text.h"
#include "server/rooms/storage/damage.h"
#include "server/rooms/storage/database_files.h"
#include "sim/replay/log.h"

namespace orrery::server {
namespace {

constexpr std::int64_t kRoomApplicationId = 0x4f727279;  // "Orry"
// The log is dropped in this many parts, each of which starts at a snapshot.
constexpr std::int64_t kLogParts = 16;
// sqlite.org/fileformat2.html, section 1.3.
constexpr std::size_t kUserVersionOffset = 60;
constexpr std::size_t kApplicationIdOffset = 68;

constexpr const char* kRoomSchema = R"(
CREATE TABLE snapshots (tick INTEGER PRIMARY KEY, log_bytes INTEGER NOT NULL, world_stamp_parts TEXT NOT NULL,
                        hash TEXT NOT NULL, state TEXT NOT NULL) STRICT;
CREATE TABLE log (tick INTEGER PRIMARY KEY, hash TEXT NOT NULL, intents TEXT NOT NULL) STRICT;
CREATE TABLE owners (entity TEXT PRIMARY KEY, owner TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE maker (id TEXT NOT NULL) STRICT;
)";

// A room gets this table with its first bot.
constexpr const char* kBotsSchema =
    "CREATE TABLE IF NOT EXISTS bots (entity TEXT PRIMARY KEY, owner TEXT NOT NULL, bot TEXT NOT NULL) STRICT, WITHOUT "
    "ROWID";

Error file_error(ErrorCode code, const std::string& path, const std::string& problem) {
  return {code, quoted_path(path) + " " + problem};
}

template <typename Work>
Failure catching(const std::string& path, const char* verb, Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    return file_error(ErrorCode::internal, path, std::string("cannot be ") + verb + ": " + error.what());
  }
}

Failure check_marks(const std::string& path, std::int64_t application_id, std::int64_t version) {
  if (application_id != kRoomApplicationId || version < 1) {
    return file_error(ErrorCode::bad_message, path, "is not a room's database");
  }
  if (version <= kRoomSchemaVersion) return std::nullopt;
  return file_error(ErrorCode::stale_stamp, path,
                    "has schema version " + std::to_string(version) +
                        ", from a newer Orrery than this one, which reads " + std::to_string(kRoomSchemaVersion) +
                        "; upgrade, or move the file away");
}

Failure lock_error(const std::string& path, int problem) {
  if (problem == 0) return std::nullopt;
  if (problem == ENOENT) return file_error(ErrorCode::not_found, path, "does not exist");
  if (problem == EWOULDBLOCK) return file_error(ErrorCode::overloaded, path, "is in use");
  return file_error(ErrorCode::internal, path, "cannot be opened: " + std::generic_category().message(problem));
}

bool is_stuck_with_journal(const std::string& path) {
  return has_journal(path) && platform::check_write_access(std::filesystem::path(path).parent_path() / ".") != 0;
}

// Leaves the draft one plain file. What is wrong with the copy is the source's fault, and the error names that.
Failure copy_checked(Sqlite& source, const std::string& source_path, const Draft& draft) {
  Sqlite copy(draft.path(), Sqlite::Missing::fail);
  source.copy_to(copy);
  // The copy learns of the write-ahead mode that it has inherited only once it is read.
  copy.run_script("PRAGMA user_version; PRAGMA journal_mode = DELETE");
  return catching(source_path, "copied", [&] { check_rows(copy); });
}

void put_snapshot(Sqlite& sqlite, const Snapshot& snapshot, std::int64_t log_bytes) {
  sqlite.run("REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)",
             {snapshot.tick, log_bytes, snapshot.world_stamp_parts, snapshot.hash, snapshot.state});
}

void put_owners(Sqlite& sqlite, const OwnerMap& owners) {
  for (const auto& [entity, owner] : owners) {
    owner.empty() ? sqlite.run("DELETE FROM owners WHERE entity = ?", {entity})
                  : sqlite.run("REPLACE INTO owners VALUES (?, ?)", {entity, owner});
  }
}

std::int64_t whole_of(Sqlite& sqlite, const char* sql) { return sqlite.query(sql).first().whole(0); }

void put_bots(Sqlite& sqlite, const BotMap& bots) {
  if (!bots.empty()) sqlite.run_script(kBotsSchema);
  for (const auto& [entity, bot] : bots) {
    bot.order.empty() ? sqlite.run("DELETE FROM bots WHERE entity = ?", {entity})
                      : sqlite.run("REPLACE INTO bots VALUES (?, ?, ?)", {entity, bot.owner, bot.order});
  }
}

BotMap bots_of(Sqlite& sqlite) {
  BotMap bots;
  if (whole_of(sqlite, "SELECT count(*) FROM sqlite_schema WHERE name = 'bots'") == 0) return bots;
  for (auto rows = sqlite.query("SELECT entity, owner, bot FROM bots"); rows.next();)
    bots.emplace(rows.text(0), StoredBot{rows.text(1), rows.text(2)});
  return bots;
}

std::int64_t all_log_bytes(Sqlite& sqlite) {
  return whole_of(sqlite,
                  "SELECT log_bytes + (SELECT total(length(hash) + length(intents)) FROM log WHERE tick >= last.tick) "
                  "FROM snapshots AS last ORDER BY tick DESC LIMIT 1");
}

RoomSummary summary_of(Sqlite& sqlite) {
  return {whole_of(sqlite, "SELECT min(tick) FROM snapshots"),
          whole_of(
              sqlite,
              "SELECT max(tick) FROM (SELECT max(tick) AS tick FROM snapshots UNION "
              "SELECT * FROM (SELECT tick + (instr(intents, '\"entity\":') > 0) FROM log ORDER BY tick DESC LIMIT 1))"),
          whole_of(sqlite, "SELECT count(*) FROM owners WHERE entity NOT GLOB 'piece.*'"),
          whole_of(sqlite, "SELECT count(DISTINCT owner) FROM owners"),
          all_log_bytes(sqlite) - whole_of(sqlite, "SELECT min(log_bytes) FROM snapshots"),
          sqlite.query("SELECT world_stamp_parts FROM snapshots ORDER BY tick DESC LIMIT 1").first().text(0)};
}

Snapshot snapshot_of(Sqlite& sqlite, const char* sql) {
  Sqlite::Rows rows = sqlite.query(sql);
  return {rows.first().whole(0), rows.text(1), rows.text(2), rows.text(3)};
}

// From the snapshot of `from_tick` on. A snapshot is always of the state after its tick's reloads.
Failure visit_log(Sqlite& sqlite, std::int64_t from_tick, const std::function<Failure(LogEntry)>& visit) {
  for (auto rows = sqlite.query("SELECT tick, intents, hash FROM log WHERE tick >= ? ORDER BY tick", {from_tick});
       rows.next();) {
    LogEntry entry = {rows.whole(0), rows.text(1), rows.text(2)};
    // That hash is of the state before the reload, whose own line has the one after it.
    if (entry.intents.starts_with(sim::kReloadOpening)) entry.hash.clear();
    while (entry.tick == from_tick && entry.intents.starts_with(sim::kReloadOpening))
      entry.intents.erase(0, std::min(entry.intents.find('\n'), entry.intents.size() - 1) + 1);
    if (Failure failure = visit(std::move(entry))) return failure;
  }
  return std::nullopt;
}

}  // namespace

Failure check_room_file(const std::string& path) {
  std::array<char, kApplicationIdOffset + 4> header{};
  std::ifstream file(path, std::ios::binary);
  if (!file) return file_error(ErrorCode::internal, path, "cannot be read: " + std::generic_category().message(errno));
  file.read(header.data(), header.size());
  const auto number_at = [&](std::size_t offset) {
    std::int64_t number = 0;
    for (std::size_t i = 0; i < 4; ++i) number = number << 8 | static_cast<std::uint8_t>(header[offset + i]);
    return number;
  };
  const bool is_sqlite = std::string_view(header.data(), kSqliteMagic.size()) == kSqliteMagic;
  return check_marks(path, is_sqlite ? number_at(kApplicationIdOffset) : 0, number_at(kUserVersionOffset));
}

RoomDatabase::RoomDatabase(std::string path, platform::FileLock lock)
    : path_(std::move(path)), lock_(std::move(lock)), sqlite_(path_, Sqlite::Missing::fail) {}

Result<std::unique_ptr<RoomDatabase>> RoomDatabase::open(const std::string& path, Use use) {
  platform::FileLock lock;
  const int problem = use == Use::writing ? lock.take(path) : platform::check_read_access(path);
  if (const Failure failure = lock_error(path, problem)) return *failure;
  std::unique_ptr<RoomDatabase> database;
  Failure refusal;
  const Failure failure = catching(path, "opened", [&] {
    database.reset(new RoomDatabase(path, std::move(lock)));
    Sqlite& sqlite = database->sqlite_;
    refusal = check_marks(path, whole_of(sqlite, "PRAGMA application_id"), whole_of(sqlite, "PRAGMA user_version"));
    if (!refusal) check_pages(sqlite, path);
  });
  if (failure && is_stuck_with_journal(path)) {
    return Error{failure->code, failure->message +
                                    "; it has a journal, which SQLite cannot apply in a read-only folder, so copy "
                                    "it and the files beside it to a writable one"};
  }
  if (failure || refusal) return failure ? *failure : *refusal;
  return database;
}

Failure RoomDatabase::create(const std::string& path, const Snapshot& start, const std::string& maker) {
  return catching(path, "written", [&] {
    Draft draft(path);
    {
      Sqlite sqlite(draft.path(), Sqlite::Missing::fail);
      sqlite.transact([&] {
        sqlite.run_script("PRAGMA application_id = " + std::to_string(kRoomApplicationId) +
                          "; PRAGMA user_version = " + std::to_string(kRoomSchemaVersion) + ";" + kRoomSchema);
        sqlite.run("INSERT INTO maker VALUES (?)", {maker});
        put_snapshot(sqlite, start, 0);
      });
    }
    draft.publish();
  });
}

std::string RoomDatabase::maker_of(const std::string& path) {
  std::string maker;
  catching(path, "read",
           [&] { maker = Sqlite(path, Sqlite::Missing::fail).query("SELECT id FROM maker").first().text(0); });
  return maker;
}

Failure RoomDatabase::remove(const std::string& path) {
  platform::FileLock lock;
  if (Failure failure = lock_error(path, lock.take(path))) return failure;
  return catching(path, "deleted", [&] { remove_database_files(path); });
}

// A room at rest is one plain file, which can be read on a full or read-only disk. Where that fails, because of a
// reader or a full disk, the write-ahead log stays beside it and loses nothing. A reader does this too, since
// it may be the first to open the room after a crash.
RoomDatabase::~RoomDatabase() {
  catching(path_, "closed", [&] { sqlite_.run_script("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE"); });
}

// With a write-ahead log, a commit takes one sync and readers stand in nobody's way.
void RoomDatabase::begin_writing() {
  if (is_writing_) return;
  // A file that came from elsewhere may be open to all. SQLite gives the journal the same mode.
  std::error_code not_ours;
  std::filesystem::permissions(path_, std::filesystem::perms::others_all, std::filesystem::perm_options::remove,
                               not_ours);
  sqlite_.run_script("PRAGMA journal_mode = WAL");
  log_bytes_ = all_log_bytes(sqlite_);
  is_writing_ = true;
}

Result<StoredRoom> RoomDatabase::read() {
  StoredRoom room;
  const auto read_all = [&] {
    room.last =
        snapshot_of(sqlite_, "SELECT tick, state, hash, world_stamp_parts FROM snapshots ORDER BY tick DESC LIMIT 1");
    visit_log(sqlite_, room.last.tick, [&](LogEntry entry) {
      room.tail.push_back(std::move(entry));
      return Failure();
    });
    for (auto rows = sqlite_.query("SELECT entity, owner FROM owners"); rows.next();) {
      room.owners.emplace(rows.text(0), rows.text(1));
    }
    room.bots = bots_of(sqlite_);
  };
  if (const Failure failure = catching(path_, "read", [&] { sqlite_.transact(read_all); })) return *failure;
  return room;
}

Result<RoomSummary> RoomDatabase::summary() {
  RoomSummary summary;
  const Failure failure = catching(path_, "read", [&] { sqlite_.transact([&] { summary = summary_of(sqlite_); }); });
  if (failure) return *failure;
  return summary;
}

Failure RoomDatabase::write(const RoomWrite& change, std::int64_t max_log_bytes) {
  assert(lock_.is_held());
  return catching(path_, "written", [&] {
    begin_writing();
    std::int64_t log_bytes = log_bytes_;
    sqlite_.transact([&] {
      for (const LogEntry& entry : change.log) {
        sqlite_.run(
            "INSERT INTO log VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
            "SET hash = max(hash, excluded.hash), intents = intents || excluded.intents",
            {entry.tick, entry.hash, entry.intents});
        log_bytes += std::ssize(entry.hash) + std::ssize(entry.intents);
      }
      put_owners(sqlite_, change.owners);
      put_bots(sqlite_, change.bots);
      if (change.snapshot) add_snapshot(*change.snapshot, log_bytes, max_log_bytes);
    });
    log_bytes_ = log_bytes;
  });
}

void RoomDatabase::add_snapshot(const Snapshot& snapshot, std::int64_t log_bytes, std::int64_t max_log_bytes) {
  // The last snapshot stays only if it is the first, or starts a new part.
  sqlite_.run(
      "DELETE FROM snapshots WHERE tick = (SELECT max(tick) FROM snapshots) "
      "AND log_bytes < ? + (SELECT log_bytes FROM snapshots ORDER BY tick DESC LIMIT 1 OFFSET 1)",
      {max_log_bytes / kLogParts});
  put_snapshot(sqlite_, snapshot, log_bytes);
  sqlite_.run("DELETE FROM snapshots WHERE log_bytes < ?", {log_bytes - max_log_bytes});
  sqlite_.run("DELETE FROM log WHERE tick < (SELECT min(tick) FROM snapshots)");
}

Failure RoomDatabase::restart(const Snapshot& start, const OwnerMap& owners) {
  return catching(path_, "written", [&] {
    begin_writing();
    sqlite_.transact([&] {
      sqlite_.run_script("DELETE FROM snapshots; DELETE FROM log; DELETE FROM owners");
      put_snapshot(sqlite_, start, 0);
      put_owners(sqlite_, owners);
    });
    log_bytes_ = 0;
  });
}

Failure RoomDatabase::back_up(const std::string& path) {
  if (is_journal_name(path))
    return file_error(ErrorCode::bad_message, path, "is named like a journal, which SQLite would delete");
  Failure damage;
  const Failure failure = catching(path, "written", [&] {
    Draft draft(path);
    damage = copy_checked(sqlite_, path_, draft);
    if (!damage) draft.publish();
  });
  return failure ? failure : damage;
}

Result<std::optional<std::string>> RoomDatabase::restore_to(const std::string& path,
                                                            const std::function<Result<std::string>()>& keep_at) {
  std::optional<std::string> kept;
  Failure refusal;
  const Failure failure = catching(path, "written", [&] {
    Draft draft(path);
    refusal = copy_checked(sqlite_, path_, draft);
    if (refusal) return;
    draft.give_to_folders_owner();
    platform::FileLock lock;
    const int problem = lock.take(path);
    if (problem == ENOENT) return draft.publish();
    const Result<std::string> keep = problem == 0 ? keep_at() : *lock_error(path, problem);
    if (!keep) return void(refusal = keep.error());
    // This folds in the journal of a crash. A damaged room keeps its journal, and is copied with that.
    catching(path, "closed", [&] { Sqlite(path, Sqlite::Missing::fail).run_script("PRAGMA journal_mode = DELETE"); });
    refusal = catching(*keep, "written", [&] { copy_database_files(path, *keep); });
    if (refusal) return;
    kept = *keep;
    draft.replace_target();
  });
  if (failure || refusal) return failure ? *failure : *refusal;
  return kept;
}

Failure RoomDatabase::read_history(const std::function<Failure(const Snapshot&)>& begin,
                                   const std::function<Failure(const LogEntry&)>& visit) {
  Failure stopped;
  const Failure failure = catching(path_, "read", [&] {
    Sqlite copy("", Sqlite::Missing::create);
    sqlite_.copy_to(copy);
    check_rows(copy);
    const Snapshot first =
        snapshot_of(copy, "SELECT tick, state, hash, world_stamp_parts FROM snapshots ORDER BY tick LIMIT 1");
    stopped = begin(first);
    if (!stopped) stopped = visit_log(copy, first.tick, visit);
  });
  return failure ? failure : stopped;
}

}  // namespace orrery::server
