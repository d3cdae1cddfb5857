#include "server/stream/connection.h"

#include <gmock/gmock.h>

#include <deque>

#include "protocol/packed.h"
#include "tests/server/fake_server.h"

namespace orrery::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

HelloMessage hello_with_credit(std::int64_t bytes, std::uint32_t max_message_bytes = kDefaultMaxMessageBytes) {
  return {{}, {}, max_message_bytes, bytes};
}

TEST(Connection, WelcomesWithTheUniversesDescription) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{test_universe()->stamp(), {}, {}, {}});
  client.read();
  const Json welcome = client.all<WelcomeMessage>().at(0).universe;
  EXPECT_EQ(welcome["stamp"], Json(test_universe()->stamp()));
  EXPECT_EQ(welcome["seed"], Json("orrery"));
  EXPECT_EQ(welcome["limits"]["max_address_bytes"], Json(256));
  EXPECT_EQ(welcome["generation"].as_object()->size(), 5U);
  EXPECT_LE(client.longest_message_bytes, kLeastMaxMessageBytes);
}

TEST(Connection, OfAnotherStampIsClosedWithAReasonThatStandsAlone) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{std::string(40, 'x') + "éééééééééééééééé", {}, {}, {}});
  client.get(1);
  client.settle();
  EXPECT_EQ(client.last_error().error.code, ErrorCode::stale_stamp);
  EXPECT_THAT(client.closed->reason, testing::AllOf(testing::StartsWith("stale_stamp: "), testing::SizeIs(123)));
  EXPECT_THAT(server.generated, testing::IsEmpty());
}

TEST(Connection, CutsContentIntoPiecesNoLongerThanTheClientTakes) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{{}, {}, 4096, {}});
  client.get(1);
  client.settle();
  EXPECT_EQ(*client.endings.at(0).bytes, stand_in_bytes(*parse_address(patch_address(1))));
  EXPECT_EQ(client.longest_message_bytes, 4096U);
}

TEST(Connection, SendsWhileCreditIsAboveZeroAndMayTakeItBelow) {
  FakeServer server;
  FakeClient client(server);
  client.send(hello_with_credit(0, 4096));
  client.get(1);
  client.settle();
  EXPECT_EQ(client.binary_bytes, 0);
  for (const auto& [credit, pieces] : {std::pair(1, 1), {4095, 1}, {1, 2}, {8192, 4}}) {
    client.send(CreditMessage{credit});
    client.settle();
    EXPECT_EQ(client.binary_bytes, pieces * 4096);
  }
}

TEST(Connection, IgnoresCreditThatHelloDidNotAskFor) {
  FakeServer server;
  FakeClient client(server);
  client.send(CreditMessage{1});
  client.get(1);
  client.get(2);
  client.settle();
  EXPECT_THAT(client.ended_ids(), ElementsAre(1, 2));
}

TEST(Connection, StartsOnlyAFewOfFourThousandGetsForAClientThatDoesNotRead) {
  FakeServer server;
  FakeClient client(server);
  for (int id = 0; id < 4000; ++id) {
    client.get(id, id);
    server.work();
  }
  EXPECT_LE(server.generated.size(), 8U);
  client.settle();
  EXPECT_EQ(client.endings.size(), 4000U);
}

TEST(Connection, AnswersAnUrgentGetFirstBehindFourThousandQueuedOnes) {
  FakeServer server;
  FakeClient client(server);
  for (int id = 0; id < 4000; ++id) client.get(id);
  server.work();
  client.get(5000, 1);
  client.send(PriorityMessage{3000, 2});
  EXPECT_EQ(server.work(), 2);
  client.read(2);
  EXPECT_THAT(client.ended_ids(), ElementsAre(3000, 5000));
}

TEST(Connection, EndsACancelledGetOnceAndDropsItsWork) {
  FakeServer server;
  FakeClient client(server);
  for (int id = 0; id < 100; ++id) client.get(id);
  for (int repeat = 0; repeat < 2; ++repeat) {
    for (std::uint32_t id = 0; id < 200; ++id) client.send(CancelMessage{id});
  }
  client.settle();
  EXPECT_EQ(client.endings.size(), 100U);
  EXPECT_EQ(client.last_error().error.code, ErrorCode::cancelled);
  EXPECT_THAT(server.generated, testing::IsEmpty());
}

TEST(Connection, ThatIsGoneLeavesNoWorkAndNoCharges) {
  FakeServer server;
  {
    FakeClient client(server);
    for (int id = 0; id < 100; ++id) client.get(id);
    EXPECT_EQ(server.service.open_gets.used(), 100);
  }
  EXPECT_EQ(server.work(), 0);
  EXPECT_EQ(server.service.open_gets.used() + server.service.queued_bytes.used() + server.service.connections.used(),
            0);
}

TEST(Connection, SharesOneGenerationBetweenClientsAndEncodingsEvenWithNoCache) {
  ServiceOptions options;
  options.cache_bytes = 0;
  FakeServer server(options);
  FakeClient raw(server);
  FakeClient packed(server);
  raw.get(1);
  packed.send(GetMessage{1, patch_address(1), 0, Encoding::packed});
  raw.settle();
  packed.settle();
  EXPECT_EQ(server.generated.size(), 1U);
  Patch patch;
  ASSERT_FALSE(unpack_patch(*packed.endings.at(0).bytes, patch));
  EXPECT_EQ(std::string_view(reinterpret_cast<const char*>(&patch), sizeof patch), *raw.endings.at(0).bytes);
  raw.get(1);
  raw.settle();
  EXPECT_EQ(server.generated.size(), 2U);
}

TEST(Connection, ServesOneEncodingFromTheCachedOtherAndRecordsAlwaysRaw) {
  FakeServer server;
  FakeClient client(server);
  client.send(GetMessage{1, patch_address(1), 0, Encoding::packed});
  client.settle();
  client.get(1);
  client.settle();
  EXPECT_EQ(server.generated.size(), 1U);
  EXPECT_EQ(*client.endings.at(1).bytes, stand_in_bytes(*parse_address(patch_address(1))));
  client.send(GetMessage{2, "g:milky-way", 0, Encoding::packed});
  client.settle();
  EXPECT_EQ(client.endings.at(2).encoding, Encoding::raw);
}

TEST(Connection, RefusesAnIdThatIsStillOpenWithoutEndingTheFirstGet) {
  FakeServer server;
  FakeClient client(server);
  client.get(1);
  client.get(1);
  client.send_text(R"({"type":"get","id":1,"address":7})");
  client.settle();
  ASSERT_EQ(client.all<ErrorMessage>().size(), 2U);
  EXPECT_THAT(client.all<ErrorMessage>()[0].error.message, HasSubstr("id 1 is still open"));
  ASSERT_THAT(client.ended_ids(), ElementsAre(1));
  EXPECT_TRUE(client.endings[0].bytes);
}

TEST(Connection, RefusesGetsPastItsLimitAndItsRateWithATimeToWait) {
  ServiceOptions options;
  options.limits.max_open_gets_per_connection = 4096;
  options.limits.max_requests_per_s = 5000;
  FakeServer server(options);
  FakeClient client(server);
  for (int id = 0; id <= 4096; ++id) client.get(id);
  client.read();
  EXPECT_THAT(client.ended_ids(), ElementsAre(4096));
  EXPECT_EQ(client.last_error().error.code, ErrorCode::too_many_requests);
  EXPECT_TRUE(client.last_error().retry_after_ms);

  for (std::uint32_t id = 0; id < 1000; ++id) client.send(CancelMessage{id});
  client.read();
  client.endings.clear();
  for (int id = 0; id < 905; ++id) client.get(id);
  server.pass_ms(1);
  for (int id = 905; id < 911; ++id) client.get(id);
  client.read();
  EXPECT_THAT(client.ended_ids(), ElementsAre(904, 910));
  EXPECT_THAT(client.last_error().error.message, HasSubstr("5000 requests a second"));
}

TEST(Connection, ThatIsGreedyMeetsTheServersQueueBudgetBeforeAModestOneDoes) {
  ServiceOptions options;
  options.limits.max_open_gets = 800;
  FakeServer server(options);
  FakeClient greedy(server);
  FakeClient modest(server);
  for (int id = 0; id <= 700; ++id) greedy.get(id);
  greedy.read();
  EXPECT_THAT(greedy.ended_ids(), ElementsAre(700));
  EXPECT_EQ(greedy.last_error().error.code, ErrorCode::overloaded);
  modest.get(9999);
  modest.settle();
  EXPECT_TRUE(modest.endings.at(0).bytes);
}

TEST(Connection, IsToldOverloadedPastTheMemoryBudgetAndServedOnceItClears) {
  ServiceOptions options;
  options.limits.max_queued_bytes = 2 * kPatchBytes;
  FakeServer server(options);
  FakeClient holder(server);
  FakeClient client(server);
  holder.get(1);
  holder.get(2);
  client.get(3);
  client.read();
  EXPECT_EQ(client.last_error().error.code, ErrorCode::overloaded);
  holder.settle();
  client.get(3);
  client.settle();
  EXPECT_TRUE(client.endings.at(1).bytes);
}

TEST(Connection, StopsTakingInputWhileItsErrorsGoUnread) {
  FakeServer server;
  FakeClient client(server);
  int sent = 0;
  for (; client.connection.wants_input() && sent < 10'000; ++sent) client.send_text("nonsense");
  EXPECT_LT(sent, 10'000);
  EXPECT_EQ(client.read(), sent);
  EXPECT_TRUE(client.connection.wants_input());
}

TEST(Connection, PingsEveryTwentyFiveSecondsAndDropsAClientThatFallsSilent) {
  FakeServer server;
  FakeClient answering(server);
  FakeClient beating(server);
  FakeClient silent(server);
  for (int second = 1; second <= 100; ++second) {
    server.pass_ms(1000);
    for (FakeClient* client : {&answering, &beating, &silent}) client->read();
    EXPECT_EQ(answering.pings, second / 25);
    EXPECT_EQ(silent.closed.has_value(), second >= 75);
    if (second % 25 == 0) answering.connection.on_pong(server.now);
    if (second % 30 == 0) beating.send(HeartbeatMessage{7});
  }
  EXPECT_FALSE(answering.closed || beating.closed);
  EXPECT_EQ(beating.all<HeartbeatMessage>().at(2).nonce, 7U);
}

TEST(Connection, EndsEachOpenGetAndClosesWith1001WhenTheServerStops) {
  FakeServer server;
  FakeClient client(server);
  for (int id = 0; id < 50; ++id) client.get(id);
  client.connection.shut_down();
  client.settle();
  EXPECT_EQ(client.endings.size(), 50U);
  EXPECT_EQ(client.endings.at(0).bytes.error().code, ErrorCode::shutting_down);
  EXPECT_EQ(client.closed->code, CloseCode::going_away);
}

TEST(Connection, WithoutAGoodTokenInTimeGetsNothing) {
  FakeServer server(with_fake_tokens());
  FakeClient asks(server);
  FakeClient wrong(server);
  FakeClient bare(server);
  FakeClient waits(server);
  asks.get(1);
  wrong.hello_with_token("forged");
  bare.send(HelloMessage{});
  server.pass_ms(10'000);
  for (FakeClient* client : {&asks, &wrong, &bare, &waits}) {
    client->settle();
    EXPECT_EQ(client->last_error().error.code, ErrorCode::unauthorized);
    EXPECT_THAT(client->closed->reason, testing::StartsWith("unauthorized: "));
    EXPECT_TRUE(client->all<WelcomeMessage>().empty());
  }
  EXPECT_THAT(asks.ended_ids(), ElementsAre(1));
  EXPECT_THAT(server.generated, testing::IsEmpty());
}

TEST(Connection, LastsAsLongAsItsLatestTokenOfTheSameSubject) {
  FakeServer server(with_fake_tokens());
  FakeClient client(server);
  client.hello_with_token("ada:10");
  client.send(TokenMessage{"bob:999"});
  client.send(TokenMessage{"forged"});
  client.send(TokenMessage{"ada:20"});
  server.pass_ms(19'999);
  client.read();
  EXPECT_EQ(client.all<ErrorMessage>().size(), 2U);
  EXPECT_EQ(client.all<TokenAcceptedMessage>().at(0).expires_in_ms, 20'000);
  EXPECT_FALSE(client.closed);
  client.get(1);
  server.pass_ms(1);
  client.read();
  EXPECT_EQ(client.endings.at(0).bytes.error().code, ErrorCode::unauthorized);
  EXPECT_THAT(client.closed->reason, HasSubstr("expired"));
}

TEST(Connection, SharesItsSubjectsLimitsAndWorkerTimeWithTheSubjectsOthers) {
  ServiceOptions options = with_fake_tokens();
  options.limits.max_connections_per_subject = 3;
  FakeServer server(options);
  std::deque<FakeClient> clients;
  for (const char* token : {"ada:99", "ada:99", "ada:99", "bob:99", "ada:99"}) {
    FakeClient& client = clients.emplace_back(server);
    client.hello_with_token(token);
    for (std::size_t i = 0; i < 200; ++i) client.get(static_cast<std::uint32_t>(1000 * clients.size() + i));
  }
  for (int job = 0; job < 120; ++job) {
    server.work(1);
    for (FakeClient& client : clients) client.read();
  }
  EXPECT_EQ(clients[0].endings.size(), 20U);
  EXPECT_EQ(clients[3].endings.size(), 60U);
  EXPECT_EQ(clients[4].last_error().error.code, ErrorCode::too_many_requests);
}

}  // namespace
}  // namespace orrery::server
