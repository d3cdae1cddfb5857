// Rooms with no sockets, threads or clock, on a real data folder whose writes a test can make fail.
#pragma once

#include <filesystem>

#include "procedural/base/sha256.h"
#include "server/rooms/room.h"
#include "server/rooms/room_connection.h"
#include "server/rooms/storage/data_folder.h"
#include "server/rooms/storage/database.h"
#include "tests/server/fake_server.h"

namespace orrery::server {

class TemporaryFolder {
 public:
  TemporaryFolder() { EXPECT_NE(mkdtemp(path.data()), nullptr); }
  ~TemporaryFolder() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "orrery-rooms-XXXXXX";
};

class FakeRooms final : public RoomRouter, public RoomRepository {
 public:
  explicit FakeRooms(ServiceOptions options = {})
      : server(std::move(options)), folder_(std::make_unique<DataFolder>(files.path, server.service.limits)) {}

  void post(const std::string& name, RoomRequest request) override {
    if (!rooms.contains(name)) {
      if (!std::holds_alternative<RoomRequest::Join>(request.what)) return;
      Result<std::unique_ptr<Room>> opened = Room::open(server.service, rules, *this, name);
      if (!opened) return request.member->disconnect({CloseCode::policy, opened.error()});
      rooms[name] = *std::move(opened);
    }
    rooms[name]->take(std::move(request), server.now.steady_ms);
    advance();
  }

  // Moves the time to the room's next deadline.
  void tick(int count = 1) {
    for (int i = 0; i < count && rooms.contains("test"); ++i) {
      ASSERT_NE(rooms["test"]->deadline_ms(), kNeverMs) << "the room is paused";
      server.pass_ms(rooms["test"]->deadline_ms() - server.now.steady_ms);
      advance();
    }
  }
  void advance() {
    for (auto& [name, room] : rooms) room->advance(server.now.steady_ms);
    std::erase_if(rooms, [](const auto& open) { return open.second->is_idle(); });
  }
  // Nothing more is written.
  void crash() { rooms.clear(); }
  const sim::World& world() { return rooms.at("test")->world(); }

  bool is_durable() const override { return true; }
  bool contains(const std::string& name) override { return folder_->contains(name); }
  Result<RoomServers> known_servers() override { return folder_->known_servers(); }
  Failure set_known_servers(const RoomServers& servers) override { return folder_->set_known_servers(servers); }
  Result<std::unique_ptr<RoomStore>> open(const std::string& name) override {
    Result<std::unique_ptr<RoomStore>> real = folder_->open(name);
    if (!real) return real;
    return std::unique_ptr<RoomStore>(std::make_unique<FallibleStore>(*std::move(real), is_disk_full));
  }

  TemporaryFolder files;
  FakeServer server;
  GameRules rules;
  Guests guests = Guests::local;
  bool is_disk_full = false;

 private:
  struct FallibleStore final : RoomStore {
    FallibleStore(std::unique_ptr<RoomStore> inner, const bool& flag) : real(std::move(inner)), fails(flag) {}
    Result<std::optional<StoredRoom>> read() override { return real->read(); }
    Failure write(const RoomWrite& change) override {
      return fails ? Error{ErrorCode::internal, "the disk is full"} : real->write(change);
    }
    std::unique_ptr<RoomStore> real;
    const bool& fails;
  };

  std::unique_ptr<DataFolder> folder_;

 public:
  std::map<std::string, std::unique_ptr<Room>> rooms;
};

// A client that runs the simulation, as docs/room-protocol.md tells one to, and checks every hash.
class FakeMember {
 public:
  explicit FakeMember(FakeRooms& rooms, Json hello = Json::object(), JoinContext visit = {"test", "", false})
      : connection(rooms.server.service, rooms, {rooms.guests, true},
                   ConnectionSlot(rooms.server.service, "peer", rooms.server.now.steady_ms), std::move(visit),
                   std::nullopt, rooms.server.now, [] {}),
        rooms_(rooms) {
    send_text(hello.set("type", "hello").canonical());
    read();
  }

  void send_text(std::string_view text) { connection.on_text(text, rooms_.server.now); }
  // `type` is "intent" or "bot".
  int send(const std::string& json, const std::string& type = "intent") {
    send_text(R"({"type":")" + type + R"(","id":)" + std::to_string(++sent_) + ",\"" + type + "\":" + json + "}");
    return sent_;
  }
  // "ack", or the error's code.
  std::string act(const std::string& intent) {
    const int id = send(intent);
    rooms_.tick();
    read();
    return outcomes[id];
  }

  // The message of its last error.
  std::string complaint() { return last["error"]["message"].canonical(); }

  void read() {
    while (const std::optional<Outgoing> outgoing = connection.next_message()) {
      std::visit([this](const auto& message) { receive(message); }, *outgoing);
    }
  }

  RoomConnection connection;
  std::optional<sim::World> world;
  std::map<std::int64_t, std::string> outcomes;
  std::map<std::string, Json> last;  // By type.
  std::map<std::string, int> counts;
  std::optional<OutgoingClose> closed;
  int hashes_checked = 0;
  std::vector<Json> events;
  std::vector<Json> changes;
  std::size_t bytes = 0;  // Of all messages.

 private:
  void receive(const std::string& text) {
    EXPECT_LE(text.size(), kDefaultMaxMessageBytes);
    bytes += text.size();
    const Json message = *parse_json(text);
    EXPECT_EQ(message.canonical(), text);
    const std::string type = *message["type"].as_string();
    last[type] = message;
    ++counts[type];
    if (const double* id = message["id"].as_number()) {
      EXPECT_TRUE(outcomes.emplace(*id, type == "ack" ? type : *message["code"].as_string()).second) << text;
    }
    if (type == "event") events.push_back(message);
    if (type != "tick") return;
    ASSERT_TRUE(world);
    ASSERT_EQ(message["tick"], Json(world->now()));
    for (const Json& intent : *message["intents"].as_array()) {
      intents_.push_back(*sim::read_intent(intent));
      if (intent["type"] == "event") events.push_back(intent);
    }
    if (message["more"] == Json(true)) return;
    ASSERT_FALSE(world->tick(std::exchange(intents_, {})));
    if (const std::string* hash = message["hash"].as_string()) {
      EXPECT_EQ(world->hash(), *hash);
      ++hashes_checked;
    }
  }
  void receive(const OutgoingPiece& outgoing) {
    const std::string message = std::string(outgoing.header.data(), outgoing.header.size()).append(outgoing.bytes);
    EXPECT_LE(message.size(), kDefaultMaxMessageBytes);
    state_ += outgoing.bytes;
    bytes += message.size();
    if (!read_piece(message)->is_last()) return;
    if (last["snapshot"]["changes"] == Json(true)) return changes.push_back(*parse_json(std::exchange(state_, {})));
    EXPECT_EQ(last["snapshot"]["hash"], Json(sha256_hex(state_)));
    world = *sim::World::restore(rooms_.server.service.edition()->universe, *parse_json(std::exchange(state_, {})));
  }
  void receive(const OutgoingPing&) {}
  void receive(const OutgoingClose& close) { closed = close; }

  FakeRooms& rooms_;
  int sent_ = 0;
  std::vector<sim::Intent> intents_;
  std::string state_;
};

// A token is its subject, and that of "game" is an authority's.
inline ServiceOptions with_named_tokens(ServiceOptions options = {}) {
  options.check_token = [](std::string_view token, std::int64_t now_unix_ms) -> Result<Grant> {
    return Grant{std::string(token), now_unix_ms + 3'600'000, {}, {}, token == "game"};
  };
  return options;
}
inline Json hello_as(const std::string& subject) { return Json::object({{"token", subject}}); }

inline GameRules rules_from(const std::string& text) {
  Result<GameRules> rules = read_game_rules(*parse_json(text), test_universe());
  if (!rules) throw std::runtime_error(rules.error().message);
  return *std::move(rules);
}

// `more` is any further keys, each after a comma.
inline std::string intent_of(const std::string& type, const std::string& entity, const std::string& more = "") {
  return R"({"type":")" + type + R"(","entity":")" + entity + "\"" + more + "}";
}
// On the Moon, so many metres north of one spot.
inline std::string site_at(double north_m = 0) {
  return R"("latitude_deg":)" + Json(1 + north_m / 30'323).canonical() + R"(,"longitude_deg":2)";
}
inline std::string on_moon(double north_m = 0) { return R"(,"frame":")" + kMoon + "\"," + site_at(north_m); }

inline std::string stored_intents(FakeRooms& rooms) {
  std::string intents;
  const auto database = RoomDatabase::open(room_path(rooms.files.path, "test"), RoomDatabase::Use::reading);
  const auto visit = [&](const LogEntry& entry) { return intents += entry.intents, Failure(); };
  EXPECT_TRUE(database && !(*database)->read_history([](const Snapshot&) { return Failure(); }, visit));
  return intents;
}

inline std::string spawn_of(const std::string& ship) {
  return R"({"type":"spawn","entity":"ship.)" + ship + R"(","frame":")" + kMoon + R"(","orbit":true})";
}
inline std::string thrust_of(const std::string& ship, double thrust = 1) {
  return R"({"type":"control","entity":"ship.)" + ship + R"(","thrust":[0,0,)" + std::to_string(thrust) + "]}";
}
inline std::string despawn_of(const std::string& ship) {
  return R"({"type":"despawn","entity":"ship.)" + ship + R"("})";
}

}  // namespace orrery::server
