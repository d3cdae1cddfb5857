#include "client/cpp/room_client.h"

#include <gmock/gmock.h>

#include "procedural/base/json_access.h"
#include "sim/world.h"
#include "tests/client/cpp/local_server.h"

namespace orrery::client {
namespace {

using namespace std::chrono_literals;

const std::string kSite = R"("latitude_deg":1,"longitude_deg":2)";
const std::string kOnMoon = R"("frame":"g:milky-way/s:SOL/b:2.0",)" + kSite;

Json json_of(const std::string& keys) { return *parse_json("{" + keys + "}"); }

class RoomClientTest : public testing::Test {
 protected:
  RoomClientTest() {
    options.memory_rooms = true;
    options.game_rules.ask = {"event:mine"};
    options.check_token = [](std::string_view token, std::int64_t now_unix_ms) -> Result<server::Grant> {
      if (token == "wrong") return Error{ErrorCode::unauthorized, "the token is wrong"};
      return server::Grant{std::string(token), now_unix_ms + 3'600'000, {}, {}, token == "game"};
    };
    running = start_local_server(options);
    loop.after(120s, [] { throw std::runtime_error("the test got stuck"); });
  }

  std::unique_ptr<RoomClient> join(const std::string& token, std::shared_ptr<const Universe> universe,
                                   RoomEvents events = {}) {
    RoomOptions chosen;
    chosen.connect.token = token;
    chosen.universe = std::move(universe);
    chosen.first_backoff = chosen.longest_backoff = 20ms;
    std::optional<Error>& cause = closed;
    events.on_closed = [&cause](const Error& error) { cause = error; };
    auto room = std::make_unique<RoomClient>(loop, *parse_url(running->url()), "test", chosen, std::move(events));
    loop.run_until([&] { return room->is_joined() || closed; });
    return room;
  }

  // "ack", or the error's code.
  std::string act(RoomClient& room, const std::string& keys) {
    std::string outcome;
    room.send(json_of(keys),
              [&](const Result<std::int64_t>& tick) { outcome = tick ? "ack" : name_of(tick.error().code); });
    loop.run_until([&] { return !outcome.empty(); });
    return outcome;
  }

  server::ServerOptions options;
  std::unique_ptr<server::Server> running;
  EventLoop loop;
  std::optional<Error> closed;
};

TEST_F(RoomClientTest, TriesATokenThatCameAfterItsHello) {
  RoomOptions chosen;
  chosen.connect.token = "wrong";
  RoomEvents events;
  events.on_closed = [&](const Error& error) { closed = error; };
  RoomClient room(loop, *parse_url(running->url()), "test", chosen, events);
  room.set_token("ada");
  loop.run_until([&] { return room.is_joined() || closed; });
  EXPECT_TRUE(room.is_joined());
}

TEST_F(RoomClientTest, ANewAuthorityIsAskedOnlyOnceItCanAnswer) {
  const std::unique_ptr<RoomClient> ada = join("ada", nullptr);
  ASSERT_EQ(act(*ada, R"("type":"spawn","entity":"ship.a",)" + kOnMoon), "ack");
  // A thin client's first state waits for every eighth tick, so most joins meet an ask before it.
  for (int joins = 0; joins < 6; ++joins) {
    std::unique_ptr<RoomClient> game;
    RoomEvents deciding;
    deciding.on_ask = [&](const AskMessage& ask) {
      EXPECT_TRUE(game->is_joined());
      game->give_verdict(ask, {.accept = true});
    };
    RoomOptions chosen;
    chosen.connect.token = "game";
    game = std::make_unique<RoomClient>(loop, *parse_url(running->url()), "test", chosen, deciding);
    while (act(*ada, R"("type":"event","entity":"ship.a","name":"mine")") != "ack") continue;
  }
}

TEST_F(RoomClientTest, ALockstepAndAThinClientAndAnAuthorityPlayTogether) {
  std::unique_ptr<RoomClient> game;
  RoomEvents deciding;
  deciding.on_ask = [&](const AskMessage& ask) {
    game->give_verdict(ask,
                       {.accept = true, .intents = {json_of(R"("type":"set","entity":"world","data":{"ore":1})")}});
  };
  game = join("game", usual_universe(), deciding);
  std::vector<std::string> heard;
  RoomEvents listening;
  listening.on_event = [&](const Json& event) { heard.push_back(*event["name"].as_string()); };
  const std::unique_ptr<RoomClient> ada = join("ada", usual_universe(), listening);
  // Another universe cannot follow the server's, so this one falls back to changes.
  const std::unique_ptr<RoomClient> thin = join("thin", universe_of_seed("other"), listening);
  ASSERT_TRUE(ada->world() && !thin->world());

  const std::string dig = R"("type":"edit","entity":"ship.a","frame":"g:milky-way/s:SOL/b:2.0",)"
                          R"("edit":{"type":"lower","radius_m":5,"depth_m":1,)" +
                          kSite + "}";
  EXPECT_EQ(act(*thin, R"("type":"spawn","entity":"ship.a",)" + kOnMoon), "ack");
  EXPECT_EQ(act(*thin, dig), "ack");
  EXPECT_EQ(act(*ada, R"("type":"despawn","entity":"ship.a")"), "forbidden");
  EXPECT_EQ(act(*ada, R"("type":"fix","entity":"piece.a","size_m":[2,0.2,2],)" + kOnMoon), "ack");
  EXPECT_EQ(act(*thin, dig), "ack");
  EXPECT_EQ(act(*thin, R"("type":"event","entity":"ship.a","name":"mine")"), "ack");
  loop.run_until([&] { return ada->state()["tick"] == thin->state()["tick"]; });
  const Json exact = ada->state();
  const Json near = thin->state();
  EXPECT_EQ(exact["data"].canonical(), R"({"ore":1})");
  for (const char* key : {"data", "edits", "pieces", "stamp", "taken"})
    EXPECT_EQ(near[key].canonical(), exact[key].canonical());
  for (const char* key : {"position_m", "velocity_m_s"})
    EXPECT_LT(length(vector_in(near["entities"]["ship.a"][key]) - vector_in(exact["entities"]["ship.a"][key])), 0.002)
        << key;
  EXPECT_THAT(heard, testing::ElementsAre("mine", "mine"));
  EXPECT_THAT(thin->owned(), testing::ElementsAre("ship.a"));
}

TEST_F(RoomClientTest, AControlShowsInTheSceneBeforeTheRoomHasHeardOfItAndARefusedOneGoes) {
  const std::unique_ptr<RoomClient> ada = join("ada", usual_universe());
  const std::unique_ptr<RoomClient> bo = join("bo", usual_universe());
  ASSERT_EQ(act(*ada, R"("type":"spawn","entity":"walker.a",)" + kOnMoon), "ack");
  loop.run_until([&] { return bo->world()->find("walker.a"); });
  const Vec3 start_m = ada->world()->find("walker.a")->ground->position_m;
  const auto drawn_from_start_m = [&](RoomClient& room, double now_s) {
    return length(room.scene(now_s).poses.at(0).over_ground.position_m - start_m);
  };
  const Json walk = json_of(R"("type":"walk","entity":"walker.a","forward_m_s":5)");

  EXPECT_EQ(drawn_from_start_m(*bo, 0), 0);
  bool is_refused = false;
  bo->send(walk, [&](const Result<std::int64_t>& tick) { is_refused = !tick; });
  // The loop does not run, so nothing has left or arrived.
  EXPECT_GT(drawn_from_start_m(*bo, 0.1), 0.1);
  EXPECT_EQ(bo->world()->find("walker.a")->gait, sim::Gait{});
  loop.run_until([&] { return is_refused; });
  EXPECT_EQ(drawn_from_start_m(*bo, 0.2), 0);
}

TEST(RoomPrediction, OnALinkOf150MsAShipIsDrawnWhereTheRoomWillHaveIt) {
  constexpr sim::Tick kRoundTripTicks = 10;
  const Json spawn = json_of(R"("type":"spawn","entity":"ship.a","frame":"g:milky-way/s:SOL/b:2.0","orbit":true)");
  const Json burn = json_of(R"("type":"control","entity":"ship.a","thrust":[0,0,1])");
  sim::World world(usual_universe());
  RoomPrediction prediction;
  const auto draw = [&] { return prediction.scene(world, static_cast<double>(world.now()) * sim::kTickS); };
  const auto accept = [&](std::uint32_t id, const Json& json) {
    const sim::Intent intent = *sim::read_intent(json, world.now());
    ASSERT_FALSE(world.tick({&intent, 1}));
    prediction.note_accepted(id, intent.tick);
  };
  prediction.note_sent(1, spawn, world.now());
  world.advance(kRoundTripTicks);
  accept(1, spawn);

  draw();
  prediction.note_sent(2, burn, world.now());
  const sim::Tick burn_tick = world.now() + kRoundTripTicks;
  std::map<double, Vec3> drawn_m;
  while (world.now() < burn_tick + 2 * kRoundTripTicks) {
    world.now() == burn_tick ? accept(2, burn) : void(world.tick());
    const RoomScene scene = draw();
    drawn_m[scene.time_s * sim::kTicksPerSecond] = scene.poses.at(0).position_m;
    if (world.now() <= burn_tick) continue;
    const Vec3 true_m = world.find("ship.a")->position_m;
    EXPECT_LT(length(drawn_m.at(static_cast<double>(world.now())) - true_m), 1e-6) << world.now();
  }
}

TEST_F(RoomClientTest, ItGoesOnAcrossAReloadUnlessItsOwnUniverseWouldBeOutOfDate) {
  std::shared_ptr<const Universe> next = *usual_universe()->with_document(
      json_of(R"("version":1,"overrides":{"g:milky-way/s:SOL/b:2.0":{"surface":{"relief_m":3000}}})"));
  RoomEvents following;
  following.on_reload = [&](const ReloadMessage& reload) {
    EXPECT_THAT(reload.changed.grounds, testing::ElementsAre("g:milky-way/s:SOL/b:2.0"));
    return next;
  };
  const std::unique_ptr<RoomClient> ada = join("ada", usual_universe(), following);
  const std::unique_ptr<RoomClient> thin = join("thin", nullptr);
  const std::unique_ptr<RoomClient> deaf = join("deaf", usual_universe());
  EXPECT_EQ(act(*ada, R"("type":"spawn","entity":"ship.a",)" + kOnMoon), "ack");
  ASSERT_FALSE(running->replace_universe(next));
  EXPECT_EQ(act(*ada, R"("type":"set","entity":"ship.a","data":{"fuel_kg":1})"), "ack");
  loop.run_until([&] { return closed && thin->state()["stamp"] == Json(next->stamp()); });
  EXPECT_EQ(closed->code, ErrorCode::stale_stamp);
  EXPECT_TRUE(ada->is_joined() && thin->is_joined() && !deaf->is_joined());
  ASSERT_TRUE(ada->world());
  EXPECT_EQ(&ada->world()->universe(), next.get());
}

TEST_F(RoomClientTest, ItComesBackToARestartedServerAndGivesUpOnAWrongToken) {
  int joins = 0;
  RoomEvents counting;
  counting.on_joined = [&] { ++joins; };
  const std::unique_ptr<RoomClient> ada = join("ada", usual_universe(), counting);
  const int port = running->port();
  running.reset();
  loop.run_until([&] { return !ada->is_joined(); });
  EXPECT_EQ(act(*ada, R"("type":"spawn","entity":"ship.a",)" + kOnMoon), "unreachable");
  running = start_local_server(options, port);
  loop.run_until([&] { return joins == 2; });
  EXPECT_EQ(act(*ada, R"("type":"spawn","entity":"ship.a",)" + kOnMoon), "ack");
  EXPECT_TRUE(ada->world()->find("ship.a"));

  join("wrong", nullptr);
  EXPECT_EQ(closed->code, ErrorCode::unauthorized);
}

}  // namespace
}  // namespace orrery::client
