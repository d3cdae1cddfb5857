#include "client/cpp/client.h"

#include <gmock/gmock.h>

#include <future>
#include <map>

#include "procedural/terrain/cube_sphere.h"
#include "procedural/view/patch_selection.h"
#include "tests/client/cpp/local_server.h"
#include "tests/client/cpp/scripted_server.h"
#include "tests/client/cpp/server_process.h"

namespace orrery::client {
namespace {

using namespace std::chrono_literals;

const Address kMoon = Address::of_body(SystemId::named("SOL"), BodyId::top(2).child(0));

std::string moon_patch(int n) { return to_string(kMoon.with_patch({4, 10, n, 7})); }

std::string expected_bytes(const std::string& address) { return *usual_universe()->bytes(*parse_address(address)); }

class ClientTest : public testing::Test {
 protected:
  ClientTest() {
    options.first_backoff = 5ms;
    options.longest_backoff = 50ms;
    events.on_closed = [this](const Error& cause) { closed = cause; };
    loop.after(120s, [] { throw std::runtime_error("the test got stuck"); });
  }

  Client& connect(const std::string& url) { return client.emplace(loop, *parse_url(url), options, events); }

  std::uint32_t ask(const std::string& address, Encoding encoding = Encoding::raw) {
    const auto keep = [this, address](Result<std::string> bytes) {
      EXPECT_TRUE(answers.emplace(address, std::move(bytes)).second) << address << " ended twice";
      order.push_back(address);
    };
    return client->get(address, keep, 0, encoding);
  }

  void await_answers(std::size_t count) {
    loop.run_until([&] { return answers.size() >= count; });
  }

  void expect_answers_right() {
    for (const auto& [address, bytes] : answers) {
      ASSERT_TRUE(bytes) << address << ": " << bytes.error().message;
      EXPECT_TRUE(*bytes == expected_bytes(address)) << address;
    }
  }

  std::unique_ptr<orrery::server::Server> server;  // It goes last, so that it has no client to wait for.
  EventLoop loop;
  ClientOptions options;
  ClientEvents events;
  std::optional<Client> client;
  std::map<std::string, Result<std::string>> answers;
  std::vector<std::string> order;
  Failure closed;
};

TEST_F(ClientTest, GetsRecordsAndPatchesInEitherEncodingOnLittleCredit) {
  server = start_local_server();
  options.credit_bytes = 1000;
  connect(server->url());
  ask("g:milky-way/s:SOL", Encoding::packed);
  for (int i = 0; i < 10; ++i) ask(moon_patch(i), i % 2 == 0 ? Encoding::raw : Encoding::packed);
  await_answers(11);
  expect_answers_right();
}

TEST_F(ClientTest, EndsABadGetAloneAndGoesOn) {
  server = start_local_server();
  connect(server->url());
  const std::string endless(100000, 'x');
  for (const std::string& address : {std::string("g:milky-way/b:02"), endless, moon_patch(0)}) ask(address);
  await_answers(3);
  EXPECT_EQ(answers.at("g:milky-way/b:02").error().code, ErrorCode::bad_address);
  EXPECT_EQ(answers.at(endless).error().code, ErrorCode::bad_address);
  EXPECT_TRUE(answers.at(moon_patch(0)));
}

TEST_F(ClientTest, CancelsAndReordersGetsThatWait) {
  std::promise<void> release;
  orrery::server::ServerOptions held;
  held.generate = [released = release.get_future().share()](const Address& address) {
    released.wait();
    return usual_universe()->bytes(address);
  };
  server = start_local_server(held);
  bool connected = false;
  events.on_connected = [&](const Json&) { connected = true; };
  connect(server->url()).cancel(ask(moon_patch(100)));
  loop.run_until([&] { return connected; });
  std::vector<std::uint32_t> ids;
  for (int i = 0; i < 60; ++i) ids.push_back(ask(moon_patch(i)));
  client->set_priority(ids[59], 5);
  client->cancel(ids[58]);
  await_answers(2);
  release.set_value();
  await_answers(61);
  EXPECT_EQ(answers.at(moon_patch(100)).error().code, ErrorCode::cancelled);
  EXPECT_EQ(answers.at(moon_patch(58)).error().code, ErrorCode::cancelled);
  EXPECT_LT(std::find(order.begin(), order.end(), moon_patch(59)) - order.begin(), 40);
}

TEST_F(ClientTest, EndsWithEveryPatchOnceThoughItsServerRestarts) {
  server = start_local_server();
  const int port = server->port();
  int interruptions = 0;
  events.on_interrupted = [&](const Error&) { ++interruptions; };
  options.credit_bytes = 100'000;
  connect(server->url());
  for (int i = 0; i < 60; ++i) ask(moon_patch(i));
  await_answers(10);
  auto stopping = std::async(std::launch::async, [&] { server.reset(); });
  loop.run_until([&] { return interruptions >= 2; });
  stopping.get();
  EXPECT_LT(answers.size(), 60U);
  server = start_local_server({}, port);
  await_answers(60);
  expect_answers_right();
}

TEST_F(ClientTest, EndsALandingWithEveryPatchOnceThoughItsServerIsKilled) {
  auto process = std::make_unique<ServerProcess>();
  const int port = process->port();
  bool interrupted = false;
  events.on_interrupted = [&](const Error&) { interrupted = true; };
  options.credit_bytes = 100'000;
  connect(process->url());
  const std::vector<PatchId> landing = landing_patches();
  for (const PatchId id : landing) ask(to_string(kMoon.with_patch(id)), Encoding::packed);
  await_answers(landing.size() / 3);
  process.reset();
  loop.run_until([&] { return interrupted; });
  EXPECT_LT(answers.size(), landing.size());
  process = std::make_unique<ServerProcess>(port);
  await_answers(landing.size());
  expect_answers_right();
}

TEST_F(ClientTest, GoesOnAfterTheServerHangsUpOnAGameThatStoppedPolling) {
  orrery::server::ServerOptions impatient;
  impatient.limits.ping_interval_ms = 100;
  impatient.limits.idle_timeout_ms = 300;
  server = start_local_server(impatient);
  std::vector<ErrorCode> causes;
  events.on_interrupted = [&](const Error& cause) { causes.push_back(cause.code); };
  options.credit_bytes = 1000;
  connect(server->url());
  for (int i = 0; i < 10; ++i) ask(moon_patch(i));
  await_answers(1);
  std::this_thread::sleep_for(1s);
  await_answers(10);
  expect_answers_right();
  EXPECT_FALSE(causes.empty());
}

TEST_F(ClientTest, SaysThatAServerIsUnreachable) {
  const std::string url = start_local_server()->url();
  options.max_retries = 2;
  connect(url);
  loop.run_until([&] { return closed.has_value(); });
  EXPECT_EQ(closed->code, ErrorCode::unreachable);
}

TEST_F(ClientTest, StopsRatherThanMixTwoUniverses) {
  server = start_local_server();
  const int port = server->port();
  connect(server->url());
  ask(moon_patch(0));
  await_answers(1);
  client->reconnect();
  server.reset();
  server = start_local_server({}, port, universe_of_seed("another"));
  ask(moon_patch(1));
  loop.run_until([&] { return closed.has_value(); });
  ask(moon_patch(2));
  await_answers(3);
  EXPECT_EQ(closed->code, ErrorCode::stale_stamp);
  EXPECT_EQ(answers.at(moon_patch(1)).error().code, ErrorCode::stale_stamp);
  EXPECT_EQ(answers.at(moon_patch(2)).error().code, ErrorCode::stale_stamp);
}

TEST_F(ClientTest, GetsAViewsSelectionOnceOverAReconnectionAndAgainWhatItDiscards) {
  server = start_local_server();
  GroundView camera;
  camera.position_m = {0, 0, 1.8e6};
  camera.max_patches = 40;
  std::vector<std::string> expected;
  const PatchSelection selection = *select_patches(**usual_universe()->terrain(kMoon), camera);
  for (const SelectedPatch& patch : selection.patches) expected.push_back(to_string(kMoon.with_patch(patch.id)));
  std::uint32_t done = 0;
  events.on_view_done = [&](const ViewDoneMessage& message) { done = message.sequence; };
  events.on_view_item = [&](std::uint32_t, const std::string& address, const Result<std::string>& bytes) {
    EXPECT_TRUE(bytes && *bytes == expected_bytes(address));
    order.push_back(address);
    if (order.size() == 10) client->reconnect();
  };
  connect(server->url()).set_view({3, 1, to_string(kMoon), camera, 0, Encoding::packed});
  loop.run_until([&] { return done == 1; });
  EXPECT_THAT(order, testing::UnorderedElementsAreArray(expected));
  client->discard({expected.back()});
  client->set_view({3, 2, to_string(kMoon), camera, 0, Encoding::packed});
  loop.run_until([&] { return done == 2; });
  EXPECT_EQ(order.size(), expected.size() + 1);
  EXPECT_EQ(order.back(), expected.back());
}

TEST_F(ClientTest, GetsNothingThatItHoldsNorAnythingOfAClosedView) {
  server = start_local_server();
  GroundView camera;
  camera.position_m = {0, 0, 1.8e6};
  camera.max_patches = 20;
  const PatchSelection selection = *select_patches(**usual_universe()->terrain(kMoon), camera);
  const std::string held = to_string(kMoon.with_patch(selection.patches.front().id));
  bool done = false;
  events.on_view_done = [&](const ViewDoneMessage& message) { done = message.view == 2; };
  events.on_view_item = [&](std::uint32_t, const std::string& address, const auto&) { order.push_back(address); };
  connect(server->url()).set_view({1, 1, "g:milky-way/s:SOL/b:3", camera, 9, Encoding::raw});
  client->close_view(1);
  client->hold({held});
  client->set_view({2, 1, to_string(kMoon), camera, 0, Encoding::raw});
  loop.run_until([&] { return done; });
  EXPECT_EQ(order.size(), selection.patches.size() - 1);
  EXPECT_THAT(order, testing::Not(testing::Contains(held)));
}

TEST_F(ClientTest, IsNotDoneWithAViewWhileItsDiscardIsOnTheWay) {
  server = start_local_server();
  GroundView camera;
  camera.position_m = {0, 0, 1.8e6};
  camera.max_patches = 20;
  const std::size_t needed = select_patches(**usual_universe()->terrain(kMoon), camera)->patches.size();
  std::optional<std::size_t> items_when_done;
  events.on_view_done = [&](const ViewDoneMessage&) { items_when_done = items_when_done.value_or(order.size()); };
  // The server's `view_done` follows the last item at once.
  events.on_view_item = [&](std::uint32_t, const std::string& address, const auto&) {
    order.push_back(address);
    if (order.size() == needed) client->discard({address});
  };
  connect(server->url()).set_view({1, 1, to_string(kMoon), camera, 0, Encoding::packed});
  loop.run_until([&] { return items_when_done.has_value(); });
  EXPECT_EQ(items_when_done, needed + 1);
}

TEST_F(ClientTest, ConnectsAgainWithItsLatestToken) {
  orrery::server::ServerOptions guarded;
  guarded.check_token = admit_only_sesame;
  server = start_local_server(guarded);
  options.connect.token = "barley";
  connect(server->url()).set_token("sesame");
  client->reconnect();
  ask(moon_patch(0));
  await_answers(1);
  expect_answers_right();
}

TEST_F(ClientTest, TriesATokenThatCameAfterItsHello) {
  orrery::server::ServerOptions guarded;
  guarded.check_token = admit_only_sesame;
  server = start_local_server(guarded);
  options.connect.token = "barley";
  connect(server->url()).set_token("sesame");
  ask(moon_patch(0));
  await_answers(1);
  expect_answers_right();
}

TEST_F(ClientTest, DoesNotRetryAWrongToken) {
  orrery::server::ServerOptions guarded;
  guarded.check_token = admit_only_sesame;
  server = start_local_server(guarded);
  options.connect.token = "barley";
  connect(server->url());
  loop.run_until([&] { return closed.has_value(); });
  EXPECT_EQ(closed->code, ErrorCode::unauthorized);
}

TEST_F(ClientTest, MayBeDestroyedFromACallback) {
  server = start_local_server();
  int calls = 0;
  connect(server->url());
  for (int i = 0; i < 5; ++i) {
    client->get("g:milky-way", [&](const Result<std::string>&) {
      ++calls;
      client.reset();
    });
  }
  loop.run_until([&] { return calls > 0; });
  loop.poll();
  EXPECT_EQ(calls, 1);
}

TEST_F(ClientTest, FailsEachGetThatAServerAnswersWithNonsense) {
  const auto piece = [](const PieceHeader& header, const std::string& bytes) {
    const auto written = write_piece_header(header);
    return ScriptedServer::frame(true, std::string(written.begin(), written.end()) + bytes);
  };
  const ScriptedServer peer([&](const std::string& request) {
    return ScriptedServer::accept_websocket(request) +
           ScriptedServer::frame(false, R"({"type":"welcome","stamp":"a"})") +
           piece({0, ContentKind::json, Encoding::raw, 0xffffffff, 0}, "huge") +
           piece({1, ContentKind::json, Encoding::raw, 9, 5}, "late") +
           piece({2, ContentKind::patch, Encoding::raw, 5, 0}, "short") +
           piece({3, ContentKind::patch, Encoding::packed, 4, 0}, "\1\1??") +
           piece({77, ContentKind::json, Encoding::raw, 5, 0}, "stray") +
           piece({4, ContentKind::json, Encoding::raw, 2, 0}, "{") +
           piece({4, ContentKind::json, Encoding::raw, 2, 1}, "}") + ScriptedServer::frame(false, "[not JSON");
  });
  connect(peer.url());
  for (int i = 0; i < 6; ++i) ask(moon_patch(i));
  await_answers(6);
  client.reset();
  EXPECT_EQ(answers.at(moon_patch(0)).error().code, ErrorCode::too_large);
  for (const int i : {1, 2, 3, 5}) EXPECT_EQ(answers.at(moon_patch(i)).error().code, ErrorCode::bad_message) << i;
  EXPECT_EQ(*answers.at(moon_patch(4)), "{}");
  EXPECT_TRUE(closed);
}

}  // namespace
}  // namespace orrery::client
