#include "server/server.h"

#include <gtest/gtest.h>

#include <cstring>
#include <future>
#include <thread>

#include "client/cpp/client.h"
#include "client/cpp/http_get.h"
#include "procedural/terrain/terrain.h"
#include "tests/server/fake_server.h"

namespace orrery::server {
namespace {

// It has a universe of its own, so that nothing the main thread has memoized is shared with its workers.
std::unique_ptr<Server> start_real_server(ServerOptions options) {
  options.listen = "127.0.0.1:0";
  return *Server::start(*Universe::create({}), std::move(options));
}

class WorkerCount : public testing::TestWithParam<int> {};

TEST_P(WorkerCount, APatchFromAWorkerEqualsTheMainThreadsInEveryElevationAndCoverByte) {
  ServerOptions options;
  options.workers = GetParam();
  options.io_threads = std::min(GetParam(), 2);
  options.cache_bytes = 0;
  const std::unique_ptr<Server> server = start_real_server(options);
  client::EventLoop loop;
  std::array<std::unique_ptr<client::Client>, 3> clients;
  for (auto& each : clients) each = std::make_unique<client::Client>(loop, *client::parse_url(server->url()));

  std::vector<Address> addresses;
  for (const char* body : {"b:2.0", "b:2", "b:3", "b:4.1", "b:0", "b:5.5"}) {
    const Address at = *parse_address(std::string("g:milky-way/s:SOL/") + body);
    for (const int level : {0, 5, 13, 24}) addresses.push_back(at.with_patch({level % 6, level, (1 << level) / 3, 0}));
  }
  std::map<std::size_t, Result<std::string>> received;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    const auto keep = [&received, i](Result<std::string> bytes) { received.emplace(i, std::move(bytes)); };
    clients[i % clients.size()]->get(to_string(addresses[i]), keep, 0, i % 5 == 0 ? Encoding::packed : Encoding::raw);
  }
  loop.run_until([&] { return received.size() == addresses.size(); });

  for (const auto& [i, bytes] : received) {
    SCOPED_TRACE(to_string(addresses[i]));
    ASSERT_TRUE(bytes) << bytes.error().message;
    ASSERT_EQ(bytes->size(), 4761 * sizeof(float) + 33'800);
    Patch own;
    (*test_universe()->terrain(addresses[i]))->generate(addresses[i].patch, own);
    EXPECT_EQ(std::memcmp(bytes->data(), own.elevation_m.data(), 4761 * sizeof(float)), 0);
    EXPECT_EQ(std::memcmp(bytes->data() + 4761 * sizeof(float), own.cover.data(), 33'800), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Server, WorkerCount, testing::Values(1, 2, 8));

TEST(Server, GivesTheMainThreadsBytesForEveryKindOfRecord) {
  const std::unique_ptr<Server> server = start_real_server({});
  for (const char* address :
       {"g:milky-way", "g:milky-way/c:0.-1329.3.0", "g:milky-way/s:SOL", "g:milky-way/s:SOL/b:2"}) {
    EXPECT_EQ(*client::http_get(server->url() + "/v1/at/" + address), *test_universe()->bytes(*parse_address(address)));
  }
}

TEST(Server, GoesOnAnsweringWhileItsOnlyWorkerIsStuck) {
  std::promise<void> begun;
  std::promise<void> released;
  ServerOptions options;
  options.generate = [&](const Address& address) {
    if (address.kind == AddressKind::patch) {
      begun.set_value();
      released.get_future().wait();
    }
    return stand_in_bytes(address);
  };
  const std::unique_ptr<Server> server = start_real_server(options);
  const auto fetch = [&](const std::string& route) { return client::http_get(server->url() + route).ok(); };
  EXPECT_TRUE(fetch("/v1/at/g:milky-way"));
  std::future<bool> stuck = std::async(std::launch::async, fetch, "/v1/at/" + patch_address(1));
  begun.get_future().wait();
  EXPECT_TRUE(fetch("/healthz"));
  EXPECT_TRUE(fetch("/v1/at/g:milky-way"));
  released.set_value();
  EXPECT_TRUE(stuck.get());
}

}  // namespace
}  // namespace orrery::server
