#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "server/access/sites.h"
#include "server/rooms/storage/database.h"
#include "server/rooms/storage/recovery.h"
#include "tests/server/rooms/fake_rooms.h"

namespace orrery::server {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Json hello_with(const char* key, const std::string& value) { return Json::object({{key, value}}); }

std::string close_reason_of(const FakeMember& member) { return member.closed ? member.closed->reason : "open"; }

struct History {
  Snapshot first;
  std::vector<LogEntry> log;
  std::string intents;
};

History history_of(FakeRooms& rooms) {
  History history;
  const auto database = RoomDatabase::open(room_path(rooms.files.path, "test"), RoomDatabase::Use::reading);
  const auto begin = [&](const Snapshot& first) { return history.first = first, Failure(); };
  const auto visit = [&](const LogEntry& entry) {
    history.log.push_back(entry);
    history.intents += entry.intents;
    return Failure();
  };
  EXPECT_TRUE(database && !(*database)->read_history(begin, visit));
  return history;
}

TEST(Room, MembersAndLateJoinersComputeTheServersHashes) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  EXPECT_EQ(ada.act(spawn_of("ada")), "ack");
  EXPECT_EQ(ada.act(thrust_of("ada")), "ack");
  rooms.tick(100);
  FakeMember late(rooms);
  EXPECT_EQ(late.act(spawn_of("late")), "ack");
  rooms.tick(100);
  for (FakeMember* member : {&ada, &late}) {
    member->read();
    EXPECT_EQ(member->world->hash(), rooms.world().hash());
    EXPECT_EQ(member->counts["snapshot"], 1);
  }
  EXPECT_EQ(ada.hashes_checked, 3);
  EXPECT_EQ(late.hashes_checked, 2);
}

TEST(Room, RunsSixtyFourTicksASecondAndDropsALongStall) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  const std::int64_t start_ms = rooms.server.now.steady_ms;
  rooms.tick(640);
  EXPECT_EQ(rooms.server.now.steady_ms - start_ms, 10'000);
  rooms.server.pass_ms(60'000);
  rooms.advance();
  EXPECT_EQ(rooms.world().now(), 640 + 16);
}

TEST(Room, MakesUpForTheTimeThatStoringItsStateTook) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  rooms.tick(kStoreIntervalTicks);
  for (const sim::Tick made_up : {64, 16}) {
    const sim::Tick before = rooms.world().now();
    rooms.server.pass_ms(1000);
    for (int turn = 0; turn < 8; ++turn) rooms.advance();
    EXPECT_EQ(rooms.world().now() - before, made_up);
  }
}

TEST(Room, NobodySteersRemovesOrReplacesAnothersShip) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  FakeMember bo(rooms);
  ada.send(spawn_of("ada"));
  EXPECT_EQ(bo.act(thrust_of("ada")), "forbidden") << "in the very tick of its spawn";
  const std::string jump = R"({"type":"jump","entity":"ship.ada","frame":"g:milky-way/s:SOL/b:3"})";
  for (const std::string& intent : {thrust_of("ada"), despawn_of("ada"), spawn_of("ada"), jump}) {
    EXPECT_EQ(bo.act(intent), "forbidden") << intent;
  }
  ada.send(despawn_of("ada"));
  bo.send(spawn_of("ada"));
  EXPECT_EQ(ada.act(thrust_of("ada")), "forbidden") << "the id has passed to another owner";
  bo.read();
  EXPECT_EQ(ada.last["owned"]["owned"].canonical(), "[]");
  EXPECT_EQ(bo.last["owned"]["owned"].canonical(), R"(["ship.ada"])");
  EXPECT_THAT(history_of(rooms).intents, testing::Not(HasSubstr("control")));
}

std::string hover_of(const std::string& ship) {
  return R"({"type":"spawn","entity":"ship.)" + ship + R"(","frame":")" + kMoon +
         R"(","latitude_deg":1,"longitude_deg":2,"altitude_m":20})";
}
std::string landing_of(const std::string& ship) {
  return R"({"type":"land","entity":"ship.)" + ship + R"(","latitude_deg":1,"longitude_deg":2})";
}

TEST(Room, ABotLandsItsOwnersShipByIntentsThatMembersReplay) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  FakeMember bo(rooms);
  ada.act(hover_of("ada"));
  ada.send(thrust_of("ada", 0));  // Sent before the order, so it does not stop the bot.
  const int order = ada.send(landing_of("ada"), "bot");
  for (int ticks = 0; ticks < 2000 && !ada.outcomes.contains(order); ++ticks) {
    rooms.tick();
    ada.read();
  }
  EXPECT_EQ(ada.outcomes[order], "ack");
  bo.read();
  const sim::Entity& ship = *bo.world->find("ship.ada");
  EXPECT_TRUE(ship.landed && !ship.crashed && ship.control.thrust == Vec3{});
  EXPECT_EQ(bo.world->hash(), rooms.world().hash());
}

TEST(Room, ABotPlansFromWhatTheIntentsBeforeItsOrderLeave) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  ada.act(intent_of("spawn", "ship.ada", R"(,"frame":"g:milky-way/s:SOL/b:4","orbit":true)"));
  ada.send(intent_of("jump", "ship.ada", on_moon() + R"(,"altitude_m":2)"));
  const int order = ada.send(intent_of("land", "ship.ada", "," + site_at()), "bot");
  for (int ticks = 0; ticks < 2000 && !ada.outcomes.contains(order); ++ticks) {
    rooms.tick();
    ada.read();
  }
  EXPECT_EQ(ada.outcomes[order], "ack");
}

TEST(Room, ABotIsItsOwnersAloneAndEveryWayThatItEndsIsAnswered) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  FakeMember bo(rooms);
  const auto outcome = [&](FakeMember& member, int id) { return rooms.tick(9), member.read(), member.outcomes[id]; };
  ada.act(hover_of("ada"));
  EXPECT_EQ(outcome(bo, bo.send(landing_of("ada"), "bot")), "forbidden");
  EXPECT_EQ(outcome(ada, ada.send(landing_of("ghost"), "bot")), "not_found");
  EXPECT_EQ(outcome(ada, ada.send(R"({"type":"dance","entity":"ship.ada"})", "bot")), "bad_message");
  EXPECT_EQ(outcome(ada, ada.send(R"({"type":"orbit","entity":"ship.ada","altitude_m":1})", "bot")), "bad_message");

  const int first = ada.send(landing_of("ada"), "bot");
  const int second = ada.send(landing_of("ada"), "bot");
  EXPECT_EQ(outcome(ada, first), "cancelled");
  EXPECT_EQ(bo.act(thrust_of("ada")), "forbidden");
  ada.read();
  EXPECT_FALSE(ada.outcomes.contains(second));
  EXPECT_EQ(ada.act(thrust_of("ada", 0.5)), "ack");
  EXPECT_EQ(outcome(ada, second), "cancelled");
  EXPECT_EQ(rooms.world().find("ship.ada")->control.thrust.z, 0.5);

  std::vector<int> orders;
  for (int ship = 0; ship <= kMaxBotsPerOwner; ++ship) {
    ada.act(hover_of(std::to_string(ship)));
    orders.push_back(ada.send(landing_of(std::to_string(ship)), "bot"));
  }
  EXPECT_EQ(outcome(ada, orders.back()), "too_large");
  rooms.is_disk_full = true;
  EXPECT_EQ(outcome(ada, orders.front()), "overloaded");
}

TEST(Room, AKeyGetsItsShipBackAfterACrash) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  ada.act(spawn_of("ada"));
  rooms.crash();
  FakeMember stranger(rooms);
  EXPECT_EQ(stranger.act(thrust_of("ada")), "forbidden");
  FakeMember again(rooms, hello_with("key", *ada.last["welcome"]["key"].as_string()));
  EXPECT_EQ(again.last["welcome"]["owned"].canonical(), R"(["ship.ada"])");
  EXPECT_EQ(again.act(thrust_of("ada")), "ack");
}

TEST(Room, ABadIntentIsRefusedToItsSenderAloneAndNeverLogged) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  FakeMember bo(rooms);
  ada.act(spawn_of("ada"));
  const std::string logged = history_of(rooms).intents;
  const std::string nowhere = R"({"type":"spawn","entity":"ship.x","frame":"g:milky-way/s:SOL/b:999","orbit":true})";
  for (const std::string& intent : {thrust_of("ada", 2), thrust_of("ghost"), spawn_of("ada"), spawn_of("a b"), nowhere,
                                    std::string("null"), std::string("[]"), std::string(R"({"type":"warp"})")}) {
    EXPECT_THAT(ada.act(intent), testing::AnyOf("bad_message", "not_found")) << intent;
  }
  for (const char* text : {"", "{", "[]", "7", R"({"type":"get"})", R"({"type":"intent"})",
                           R"({"type":"intent","id":-1})", R"({"type":"hello"})", R"({"type":"token","token":"x"})"}) {
    const int errors = ada.counts["error"];
    ada.send_text(text);
    ada.read();
    EXPECT_EQ(ada.counts["error"], errors + 1) << text;
  }
  EXPECT_EQ(history_of(rooms).intents, logged);
  EXPECT_EQ(ada.act(thrust_of("ada")), "ack");
  bo.read();
  EXPECT_EQ(bo.counts["error"], 0);
}

TEST(Room, AnIntentThatCannotBeStoredNeverActs) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  ada.act(spawn_of("ada"));
  rooms.is_disk_full = true;
  EXPECT_EQ(ada.act(spawn_of("more")), "overloaded");
  EXPECT_EQ(ada.act(despawn_of("ada")), "overloaded");
  EXPECT_EQ(ada.world->entities().size(), 1u);
  rooms.is_disk_full = false;
  EXPECT_EQ(ada.act(thrust_of("ada")), "ack");
  EXPECT_EQ(FakeMember(rooms).act(spawn_of("more")), "ack");
}

// Players act at random, while the disk fills and empties and the server crashes.
TEST(Room, ComesBackAsItWasWheneverItCrashes) {
  std::mt19937 random(1);
  FakeRooms rooms;
  std::map<sim::Tick, std::string> hashes = {{0, sim::World(test_universe()).hash()}};
  sim::Tick last_acknowledged = -1;
  for (int life = 0; life < 12; ++life) {
    std::deque<FakeMember> players;
    for (const char* key : {"the key of the first", "the key of the second"})
      players.emplace_back(rooms, hello_with("key", key));
    ASSERT_GT(rooms.world().now(), last_acknowledged);
    ASSERT_EQ(rooms.world().hash(), hashes[rooms.world().now()]);
    for (std::uint32_t ticks = random() % 300; ticks > 0; --ticks) {
      rooms.is_disk_full = random() % 5 == 0;
      while (random() % 4 == 0) {
        const std::string ship = std::to_string(random() % 6);
        const std::uint32_t choice = random() % 8;
        players[random() % 2].send(choice < 2   ? spawn_of(ship)
                                   : choice < 3 ? despawn_of(ship)
                                                : thrust_of(ship, choice / 8.0));
      }
      rooms.tick();
      hashes[rooms.world().now()] = rooms.world().hash();
    }
    for (FakeMember& player : players) {
      player.read();
      if (player.counts["ack"] == 0) continue;
      last_acknowledged = std::max(last_acknowledged, static_cast<sim::Tick>(*player.last["ack"]["tick"].as_number()));
    }
    rooms.crash();
  }
  EXPECT_GT(last_acknowledged, kStoreIntervalTicks);
}

TEST(Room, ASlowReaderCostsABoundedBacklogAndResumesFromASnapshot) {
  ServiceOptions options;
  options.limits.max_room_backlog_bytes = 4096;
  FakeRooms rooms(options);
  FakeMember slow(rooms, hello_with("key", "one key for both tabs"));
  FakeMember ada(rooms, hello_with("key", "one key for both tabs"));
  for (int i = 0; i < 100; ++i) ada.act(i % 2 == 0 ? spawn_of("ada") : despawn_of("ada"));
  ada.act(spawn_of("last"));
  EXPECT_THAT(rooms.server.service.queued_bytes.used(), testing::AllOf(testing::Gt(4096), testing::Lt(2 * 4096)));
  for (int i = 0; i < 20; ++i) rooms.tick(), slow.read();
  EXPECT_EQ(slow.counts["snapshot"], 2);
  EXPECT_EQ(slow.world->hash(), rooms.world().hash());
  EXPECT_EQ(slow.last["owned"]["owned"].canonical(), R"(["ship.last"])");
  EXPECT_EQ(ada.counts["snapshot"], 1);
}

TEST(Room, AClientThatReadsNoAnswersIsReadNoFurther) {
  FakeRooms rooms;
  FakeMember ada(rooms);
  int sent = 0;
  while (ada.connection.wants_input() && sent < 1000) sent = ada.send(thrust_of("ada"));
  EXPECT_EQ(sent, 256);
  rooms.tick();
  ada.read();
  EXPECT_TRUE(ada.connection.wants_input());
  EXPECT_EQ(ada.outcomes.size(), 256u);
}

TEST(Room, LargeTicksAndSnapshotsAreSplit) {
  ServiceOptions options;
  options.limits.max_owner_work = 1 << 20;  // Or the spawns would be spread over many ticks.
  FakeRooms rooms(options);
  std::deque<FakeMember> players;
  for (int player = 0; player < 4; ++player) players.emplace_back(rooms);
  for (int ship = 0; ship < 800; ++ship) players[ship % 4].send(spawn_of(std::to_string(ship)));
  rooms.tick();
  players[0].read();
  EXPECT_GT(players[0].counts["tick"], 1);
  rooms.tick(kSnapshotIntervalTicks);
  EXPECT_EQ(FakeMember(rooms).world->entities().size(), 800u);
}

TEST(Room, EveryLimitRefusesByName) {
  ServiceOptions options;
  options.limits.max_room_members = 2;
  options.limits.max_room_entities = 3;
  options.limits.max_entities_per_owner = 2;
  options.limits.max_intents_per_s = 8;
  options.limits.max_rooms = 1;
  FakeRooms rooms(options);
  FakeMember ada(rooms);
  FakeMember bo(rooms);
  EXPECT_THAT(close_reason_of(FakeMember(rooms)), StartsWith("overloaded: the room has its limit of 2 members"));
  for (const char* ship : {"1", "2"}) ada.send(spawn_of(ship));
  EXPECT_EQ(ada.act(spawn_of("3")), "too_large");
  bo.send(spawn_of("3"));
  EXPECT_EQ(bo.act(spawn_of("4")), "too_large");
  EXPECT_EQ(bo.last["error"]["message"], Json("the room has its limit of 3 entities"));
  for (int i = 0; i < 5; ++i) ada.send(thrust_of("1"));
  EXPECT_EQ(ada.act(thrust_of("1")), "too_many_requests");
  EXPECT_EQ(bo.act(thrust_of("3")), "ack");
  FakeMember elsewhere(rooms, Json::object(), {"other", "", false});
  elsewhere.send(spawn_of("1"));
  rooms.tick(2);
  elsewhere.read();
  EXPECT_EQ(elsewhere.outcomes[1], "too_large");
}

TEST(Room, ALogPastItsLimitLosesItsOldestPartAndStillReplays) {
  ServiceOptions options;
  options.limits.max_room_log_bytes = 8192;
  FakeRooms rooms(options);
  std::string final_hash;
  for (int visit = 0; visit < 20; ++visit) {
    FakeMember ada(rooms, hello_with("key", "the key of the first"));
    ada.act(spawn_of("ada"));
    for (int i = 0; i < 10; ++i) ASSERT_EQ(ada.act(thrust_of("ada", i / 10.0)), "ack");
    final_hash = rooms.world().hash();
  }
  const History history = history_of(rooms);
  EXPECT_GT(history.first.tick, 0);
  EXPECT_THAT(history.intents.size(), testing::AllOf(testing::Gt(6000u), testing::Le(8192u)));
  EXPECT_EQ(recover_world(test_universe(), {history.first, history.log, {}})->hash(), final_hash);
}

TEST(Room, APrivateSeedGivesSnapshotsOnly) {
  ServiceOptions options;
  options.private_seed = true;
  FakeRooms rooms(options);
  FakeMember ada(rooms, hello_with("mode", "lockstep"));
  EXPECT_EQ(ada.act(spawn_of("ada")), "ack");
  ada.send_text(R"({"type":"resync","mode":"lockstep"})");
  for (int i = 0; i < 63; ++i) rooms.tick(), ada.read();
  EXPECT_EQ(ada.last["welcome"]["mode"], Json("snapshots"));
  EXPECT_TRUE(ada.last["welcome"]["seed"].is_null());
  EXPECT_EQ(ada.counts["tick"], 0);
  EXPECT_EQ(ada.counts["snapshot"], 9);
  EXPECT_EQ(ada.world->hash(), rooms.world().hash());
  EXPECT_TRUE(ada.last["turns"]["turns"][kMoon].as_array());
}

TEST(Room, TimeStandsStillWithoutAPlayerAndAnUnusedRoomLeavesNoFile) {
  FakeRooms rooms;
  FakeMember(rooms).act(thrust_of("nobody"));
  EXPECT_TRUE(std::filesystem::is_empty(rooms.files.path));
  FakeMember(rooms).send(spawn_of("ada"));
  rooms.tick();
  EXPECT_TRUE(rooms.rooms.empty()) << "it closes once the last intent has acted";

  rooms.guests = Guests::none;
  FakeMember observer(rooms);
  EXPECT_EQ(observer.world->entities().size(), 1u);
  EXPECT_EQ(rooms.rooms["test"]->deadline_ms(), kNeverMs);
  observer.send(spawn_of("watcher"));
  observer.read();
  EXPECT_EQ(observer.outcomes[1], "forbidden");
  EXPECT_THAT(close_reason_of(FakeMember(rooms, Json::object(), {"new", "", false})), StartsWith("not_found"));
}

TEST(Room, OwnershipComesFromTheTokenAndEndsWithIt) {
  FakeRooms rooms(with_fake_tokens());
  EXPECT_THAT(close_reason_of(FakeMember(rooms)), StartsWith("unauthorized"));
  FakeMember ada(rooms, hello_with("token", "ada:5"));
  ada.act(spawn_of("ada"));
  EXPECT_EQ(FakeMember(rooms, hello_with("token", "ada:9")).act(thrust_of("ada")), "ack");
  EXPECT_EQ(FakeMember(rooms, hello_with("token", "bo:9")).act(thrust_of("ada")), "forbidden");
  EXPECT_EQ(FakeMember(rooms, hello_with("token", ":9")).act(spawn_of("nameless")), "forbidden");
  rooms.server.pass_ms(5000);
  ada.send(despawn_of("ada"));
  ada.read();
  EXPECT_THAT(close_reason_of(ada), StartsWith("unauthorized: the token has expired"));
  EXPECT_THAT(history_of(rooms).intents, testing::Not(HasSubstr("despawn")));
}

TEST(Room, OnlyPagesFromThisMachineJoinWithoutAToken) {
  for (const char* origin : {"http://localhost:5173", "http://127.0.0.1:7420", "https://[::1]", "http://127.8.0.1"}) {
    EXPECT_TRUE(is_loopback_origin(origin)) << origin;
  }
  FakeRooms rooms;
  for (const char* origin : {"https://game.example", "null", "http://localhost.example", "http://127.0.0.1.example:80",
                             "http://128.0.0.1", "file://", "http://", "http://localhost:80@game.example"}) {
    EXPECT_THAT(close_reason_of(FakeMember(rooms, Json::object(), {"test", origin, false})), StartsWith("forbidden"));
  }
  for (const char* name : {"", "../up", "Test", "a.b", "-rf", "a/b"}) {
    EXPECT_THAT(close_reason_of(FakeMember(rooms, Json::object(), {name, "", false})), StartsWith("bad_address"));
  }
}

}  // namespace
}  // namespace orrery::server
