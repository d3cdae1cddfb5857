#include "cli/commands/room/room.h"
#include "cli/framework/console.h"
#include "platform/file.h"
#include "procedural/base/text.h"
#include "server/rooms/storage/data_folder.h"
#include "server/rooms/storage/recovery.h"
#include "sim/replay/save.h"

namespace orrery::cli {
namespace {

// Gives the path of the backup. No earlier one is ever replaced.
Result<std::string> keep_room_backup(server::RoomDatabase& database, const std::string& data_dir,
                                     const std::string& name) {
  Result<std::string> path = server::new_backup_path(data_dir, name);
  if (const Failure failure = path ? database.back_up(*path) : Failure()) return *failure;
  if (path) platform::give_to_folders_owner(*path);
  return path;
}

// Prints the room's report, unless it fails before it has one or is refused outside a dry run.
Failure migrate_room(const RoomFlags& flags, const std::shared_ptr<const Universe>& universe, const std::string& name) {
  using Use = server::RoomDatabase::Use;
  const auto database = open_room(flags.data_dir, name, flags.migration.dry_run ? Use::reading : Use::writing);
  if (!database) return database.error();
  Result<server::StoredRoom> stored = (*database)->read();
  if (!stored) return stored.error();
  const std::string change = server::world_stamp_change(stored->last.world_stamp_parts, *universe);
  if (change.empty()) {
    print_line(Json::object({{"room", name}, {"migrated", false}}).canonical());
    return std::nullopt;
  }

  const std::string room = "the room " + in_quotes(name);
  // A forgotten --seed is far likelier than a wish to move everyone to another universe.
  const Result<Json> parts = parse_json(stored->last.world_stamp_parts);
  if (parts && (*parts)["universe"]["seed"] != Json(universe->inputs().seed) && !flags.new_seed) {
    return Error{ErrorCode::stale_stamp,
                 room + " is from another seed; give the server's --config or --seed, or else --new-seed"};
  }
  const Result<sim::MigratedWorld> moved = server::migrate_world(universe, *stored);
  if (!moved) return Error{moved.error().code, room + " cannot be migrated: " + moved.error().message};
  Json report = sim::migration_report(*moved);
  report.set("room", name).set("migrated", false).set("change", change).set("tick", moved->world.now());
  if (flags.migration.dry_run) print_line(report.canonical());
  if (const Failure refusal = flags.migration.refusal_of(*moved))
    return Error{refusal->code, room + ": " + refusal->message};
  if (flags.migration.dry_run) return std::nullopt;

  const Result<std::string> backup = keep_room_backup(**database, flags.data_dir, name);
  if (!backup) return backup.error();
  std::erase_if(stored->owners, [&](const auto& owned) { return !moved->world.holds(owned.first); });
  if (Failure failure = (*database)->restart(server::snapshot_of(moved->world), stored->owners)) return failure;
  print_line(report.set("migrated", true).set("backup", *backup).canonical());
  return std::nullopt;
}

}  // namespace

Exit migrate_rooms(const RoomFlags& flags) {
  if (flags.all != flags.names.empty()) return called_wrongly("name the rooms to migrate, or else give --all");
  const UniverseFlags::Opened opened = flags.open_universe();
  if (!opened.universe) return opened.status;
  const Result<std::vector<std::string>> names = flags.all ? all_room_names(flags) : flags.names;
  if (!names) return failed(names.error().message);
  Exit status = Exit::done;
  for (const std::string& name : *names) {
    if (const Failure failure = migrate_room(flags, opened.universe, name)) status = failed(failure->message);
  }
  return status;
}

}  // namespace orrery::cli
