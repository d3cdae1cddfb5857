// What a room reads: its members' messages, and the game's rules. Whatever they are, a watcher stays in step with it.
#include <deque>

#include "formats/input/document_file.h"
#include "formats/input/text_decoder.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/server/rooms/fake_rooms.h"

namespace orrery::fuzz {
namespace {

// Each FakeMember checks the form of what it gets, and in lockstep every hash.
class Table {
 public:
  explicit Table(server::GameRules game_rules) {
    rooms_.rules = std::move(game_rules);
    members_.emplace_back(rooms_, server::hello_as("ada"));
    members_.emplace_back(rooms_, server::hello_as("game"));
    members_.emplace_back(rooms_, server::hello_as("thin").set("mode", "snapshots").set("changes", true));
    members_.emplace_back(rooms_, server::hello_as("watcher"));
  }

  // It is the authority's if it starts with '!', and otherwise the player's.
  void say(std::string_view line) {
    const bool is_authority = line.starts_with('!');
    line.remove_prefix(is_authority ? 1 : 0);
    server::FakeMember& sender = members_[is_authority ? 1 : 0];
    // With ids of its own, the member can tell that none is answered twice.
    Result<Json> json = parse_json(line);
    const bool has_id = json && (*json)["id"].as_number() != nullptr;
    // No input could guess an ask's number, so 1 stands for the latest.
    if (has_id && (*json)["ask"] == Json(1)) json->set("ask", members_[1].last["ask"]["ask"]);
    if (!sender.closed) sender.send_text(has_id ? json->set("id", ++last_id_).canonical() : std::string(line));
    if (!has_id) sender.outcomes.clear();
    rooms_.tick();
    for (server::FakeMember& member : members_) member.read();
  }

  void expect_in_step() {
    ASSERT_TRUE(members_.back().world);
    EXPECT_EQ(members_.back().world->state_text(), rooms_.world().state_text());
    rooms_.crash();
    EXPECT_TRUE(server::FakeMember(rooms_, server::hello_as("ada")).world) << "the room does not open again";
  }

 private:
  static constexpr int kIdsLeftToTheInput = 1 << 30;

  server::FakeRooms rooms_{server::with_named_tokens()};
  std::deque<server::FakeMember> members_;
  int last_id_ = kIdsLeftToTheInput;
};

std::vector<std::string> one_of_each_intent() {
  const std::string edit = R"({"type":"flatten","radius_m":20,"blend_m":5,)" + server::site_at() + "}";
  return {server::intent_of("spawn", "ship.ada", server::on_moon()),
          server::intent_of("spawn", "ship.miner", server::on_moon() + R"(,"kind":"miner")"),
          server::intent_of("spawn", "walker.ada", server::on_moon(5)),
          server::intent_of("set", "ship.ada", R"(,"data":{"paint":1})"),
          server::intent_of("event", "ship.ada", R"(,"name":"refuel")"),
          server::intent_of("edit", "walker.ada", R"(,"frame":")" + server::kMoon + R"(","edit":)" + edit),
          server::intent_of("fix", "piece.floor", server::on_moon() + R"(,"size_m":[4,1,4])"),
          server::intent_of("board", "walker.ada", R"(,"ship":"ship.ada")"),
          server::thrust_of("ada"),
          server::intent_of("jump", "ship.ada", server::on_moon(9000)),
          server::despawn_of("ada")};
}

}  // namespace

// A conversation, with one message a line. Each is also read as a client reads the room's.
void room(std::string_view input) {
  Table table(server::rules_from(R"({"ask":["event:refuel"],"keys":["paint"],"world_keys":["season"]})"));
  for (const std::string_view line : lines_of(input)) {
    if (const Result<RoomServerMessage> read = read_room_server_message(line); accepted(read))
      EXPECT_TRUE(read_room_server_message(write_room_server_message(*read)));
    table.say(line);
  }
  table.expect_in_step();
}

void rules(std::string_view input) {
  Result<std::string> text = decode_text(input);
  if (!accepted(text)) return;
  const Result<Json> json = read_document(*std::move(text), "rules.json");
  if (!accepted(json)) return;
  Result<server::GameRules> read = server::read_game_rules(*json, default_universe());
  if (!accepted(read)) return;
  Table table(*std::move(read));
  for (const std::string& intent : one_of_each_intent())
    table.say(R"({"type":"intent","id":1,"intent":)" + intent + "}");
  table.expect_in_step();
}

}  // namespace orrery::fuzz
