#include <gmock/gmock.h>

#include "tests/server/rooms/fake_rooms.h"

namespace orrery::server {
namespace {

using testing::HasSubstr;
using testing::Not;

class AuthorityTest : public testing::Test {
 protected:
  AuthorityTest() {
    rooms.rules = rules_from(R"({"ask":["event:mine"],"ask_timeout_ms":250})");
    ada.act(spawn_of("ada"));
  }

  // Gives the id of Ada's intent.
  int mine() {
    const int id = ada.send(intent_of("event", "ship.ada", R"(,"name":"mine")"));
    settle();
    return id;
  }
  int answer(const std::string& keys) {
    return tell(R"("type":"verdict","ask":)" + game->last["ask"]["ask"].canonical() + "," + keys);
  }
  int tell(const std::string& keys) {
    game->send_text(R"({"id":)" + std::to_string(++told_) + "," + keys + "}");
    settle();
    return told_;
  }
  void settle(int ticks = 1) {
    rooms.tick(ticks);
    ada.read();
    if (game) game->read();
  }
  static std::string set_of(const std::string& data) { return intent_of("set", "ship.ada", R"(,"data":)" + data); }

  FakeRooms rooms{with_named_tokens()};
  FakeMember ada{rooms, hello_as("ada")};
  std::optional<FakeMember> game{std::in_place, rooms, hello_as("game")};

 private:
  int told_ = 0;
};

TEST_F(AuthorityTest, AnAcceptedIntentAndWhatIsAddedToItAreOneStep) {
  const int asked = mine();
  EXPECT_EQ(game->last["ask"]["player"], "ada");
  EXPECT_EQ(game->last["ask"]["entity"]["frame"], Json(kMoon));
  EXPECT_FALSE(ada.outcomes.contains(asked));
  const int verdict = answer(R"("accept":true,"intents":[)" + set_of(R"({"ore":1})") + "," + spawn_of("drone") + "]");
  EXPECT_EQ(ada.outcomes[asked], "ack");
  EXPECT_EQ(game->outcomes[verdict], "ack");
  EXPECT_EQ(ada.last["tick"]["intents"].as_array()->size(), 3U);
  EXPECT_EQ(ada.last["owned"]["owned"].canonical(), R"(["ship.ada","ship.drone"])");

  const std::string hash = rooms.world().hash();
  rooms.crash();
  rooms.rules = {};
  const FakeMember later(rooms, hello_as("ada"));
  EXPECT_EQ(later.world->hash(), hash) << "the log replays with no authority and no rules";
}

TEST_F(AuthorityTest, NothingOfARefusedOrFaultyOrLateVerdictIsLogged) {
  int asked = mine();
  int verdict = answer(R"("accept":false,"message":"no fuel")");
  EXPECT_EQ(ada.outcomes[asked] + ada.complaint() + game->outcomes[verdict], R"(forbidden"no fuel"ack)");

  asked = mine();
  verdict = answer(R"("accept":true,"intents":[)" + set_of(R"({"ore":1})") + "," + despawn_of("nobody") + "]");
  EXPECT_EQ(ada.outcomes[asked] + " " + game->outcomes[verdict], "not_found not_found");
  EXPECT_THAT(game->complaint(), HasSubstr("intents[1]: there is no entity 'ship.nobody'"));

  for (const char* nonsense :
       {R"("accept":"yes")", R"("accept":true,"intents":[{"type":"win"}])", R"("accept":true,"intents":7)"}) {
    asked = mine();
    verdict = answer(nonsense);
    EXPECT_EQ(ada.outcomes[asked] + " " + game->outcomes[verdict], "internal bad_message") << nonsense;
  }

  asked = mine();
  settle(20);
  EXPECT_THAT(ada.outcomes[asked] + ada.complaint(),
              HasSubstr("overloaded\"the room's authority did not answer in time"));
  verdict = answer(R"("accept":true)");
  EXPECT_EQ(game->outcomes[verdict], "not_found");
  EXPECT_THAT(stored_intents(rooms), Not(testing::AnyOf(HasSubstr("mine"), HasSubstr("ore"))));
  EXPECT_TRUE(rooms.world().find("ship.ada")->data.empty());
}

TEST_F(AuthorityTest, WhileItIsAwayThoseIntentsAreRefusedAndTheRoomGoesOn) {
  const int open = mine();
  game.reset();
  settle();
  EXPECT_EQ(ada.outcomes[open], "overloaded");
  const int later = mine();
  EXPECT_THAT(ada.outcomes[later] + ada.complaint(), HasSubstr("overloaded\"this needs the room's authority"));
  EXPECT_EQ(ada.act(thrust_of("ada")), "ack");
}

TEST_F(AuthorityTest, APlayersNextAskShowsTheOutcomeOfItsLast) {
  mine();
  mine();
  const int control = ada.send(thrust_of("ada"));
  settle();
  EXPECT_EQ(game->counts["ask"], 1);
  answer(R"("accept":true,"intents":[)" + set_of(R"({"ore":1})") + "]");
  EXPECT_EQ(game->last["ask"]["entity"]["data"].canonical(), R"({"ore":1})");
  EXPECT_FALSE(ada.outcomes.contains(control)) << "one connection's intents act in the order sent";
  answer(R"("accept":true)");
  EXPECT_EQ(ada.outcomes[control], "ack");
}

TEST_F(AuthorityTest, AVerdictFromBeforeARestartDecidesNoNewAsk) {
  mine();
  rooms.crash();
  FakeMember player(rooms, hello_as("ada"));
  FakeMember authority(rooms, hello_as("game"));
  const int id = player.send(intent_of("event", "ship.ada", R"(,"name":"mine")"));
  rooms.tick();
  authority.send_text(R"({"id":1,"type":"verdict","accept":true,"ask":)" + game->last["ask"]["ask"].canonical() + "}");
  rooms.tick();
  player.read();
  authority.read();
  EXPECT_EQ(authority.counts["ask"], 1);
  EXPECT_EQ(authority.outcomes[1], "not_found");
  EXPECT_FALSE(player.outcomes.contains(id));
}

TEST_F(AuthorityTest, ItActsForAnyoneAndNoPlayerCanPoseAsIt) {
  EXPECT_EQ(game->last["welcome"]["authority"], Json(true));
  const std::string group = R"("type":"intent","player":"bo","intents":[)" + intent_of("halt", "ship.ada") + "," +
                            intent_of("set", "world", R"(,"data":{"day":1})") + "," +
                            intent_of("spawn", "ship.bo", on_moon() + R"(,"max_thrust_m_s2":1e6)") + "]";
  ada.send_text(R"({"id":90,)" + group + "}");
  mine();
  ada.send_text(R"({"id":91,"type":"verdict","ask":1,"accept":true})");
  const int sent = tell(group);
  EXPECT_EQ(ada.outcomes[90] + " " + ada.outcomes[91] + " " + game->outcomes[sent], "forbidden forbidden ack");
  EXPECT_EQ(FakeMember(rooms, hello_as("bo")).last["welcome"]["owned"].canonical(), R"(["ship.bo"])");

  FakeMember thief(rooms, hello_as("thief"));
  EXPECT_EQ(thief.act(intent_of("event", "ship.ada", R"(,"name":"mine")")), "forbidden");
  game->read();
  EXPECT_EQ(game->counts["ask"], 1) << "it is not asked about what the room itself refuses";
}

}  // namespace
}  // namespace orrery::server
