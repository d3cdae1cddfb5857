#include "server/http/responder.h"

#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "procedural/terrain/terrain.h"
#include "tests/server/fake_browser.h"

namespace orrery::server {
namespace {

const std::vector<std::string> kContentRoutes = {"universe",
                                                 "universe/published",
                                                 "universe/parts",
                                                 "at/" + kMoon,
                                                 "packed/" + patch_address(1),
                                                 "ground/" + kMoon,
                                                 "bounds/" + patch_address(1),
                                                 "sample/" + kMoon + "?latitude_deg=1&longitude_deg=2",
                                                 "sky?from=g:milky-way/s:SOL&to_mag=-1",
                                                 "find?name=moon"};

TEST(Responder, GivesContentItsTypeAndAnEtagThatSavesTheWork) {
  ServiceOptions options;
  options.cache_bytes = 0;
  FakeServer server(options);
  FakeBrowser browser(server);
  const Answer record = browser.ask("/v1/at/g%3Amilky-way%2Fs%3ASOL");
  const Answer raw = browser.ask("/v1/at/" + patch_address(1));
  const Answer packed = browser.ask("/v1/packed/" + patch_address(1));
  EXPECT_EQ(record.body, "\"g:milky-way/s:SOL\"");
  EXPECT_EQ(record.header("Content-Type"), "application/json");
  EXPECT_EQ(raw.header("Content-Type"), "application/octet-stream");
  EXPECT_EQ(packed.body, (*transcode({raw.body, ContentKind::patch}))->bytes);
  EXPECT_EQ(std::set({record.header("ETag"), raw.header("ETag"), packed.header("ETag")}).size(), 3U);

  const std::string listed = "\"other\", W/" + raw.header("ETag");
  const Answer unchanged = browser.ask("/v1/at/" + patch_address(1), request_with(&HttpRequest::if_none_match, listed));
  EXPECT_EQ(unchanged.status, 304);
  EXPECT_EQ(unchanged.header("ETag"), raw.header("ETag"));
  EXPECT_EQ(server.generated.size(), 3U);
  EXPECT_EQ(browser.ask("/v1/at/" + patch_address(2), request_with(&HttpRequest::if_none_match, listed)).status, 200);
}

TEST(Responder, AnswersFromTheCacheAsItDidAtFirstAndOnlyToAnAddressesOneSpelling) {
  FakeServer server;
  FakeBrowser browser(server);
  for (const std::string& route :
       {"at/" + patch_address(1), "packed/" + patch_address(1), "at/" + kMoon, "packed/" + kMoon}) {
    const Answer first = browser.ask("/v1/" + route);
    const Answer again = browser.ask("/v1/" + route);
    EXPECT_EQ(again.body, first.body) << route;
    for (const char* name : {"Content-Type", "ETag", "Cache-Control", "Vary"})
      EXPECT_EQ(again.header(name), first.header(name)) << route;
    EXPECT_EQ(browser.ask("/v1/" + route, request_with(&HttpRequest::if_none_match, first.header("ETag"))).status, 304);
  }
  EXPECT_EQ(server.generated.size(), 2U);
  EXPECT_EQ(browser.ask("/v1/universe/published").status, 200);
  for (const std::string& text : {patch_address(1) + "/", patch_address(1) + ".0", std::string("universe/published")})
    EXPECT_EQ(browser.ask("/v1/at/" + text).status, 400) << text;
}

TEST(Responder, MakesOnlyContentUnderItsOwnStampImmutable) {
  FakeServer server;
  FakeBrowser browser(server);
  EXPECT_EQ(browser.ask("/v1/u/" + test_universe()->stamp() + "/at/" + kMoon).header("Cache-Control"),
            "public, max-age=31536000, immutable");
  EXPECT_EQ(browser.ask("/v1/at/" + kMoon).header("Cache-Control"), "public, no-cache");
  for (const char* route : {"/at/g:milky-way", "/stream"}) {
    const Answer stale = browser.ask("/v1/u/" + std::string(64, '0') + route);
    EXPECT_EQ(stale.status, 409);
    EXPECT_EQ(stale.code(), "stale_stamp");
    EXPECT_EQ(stale.header("Cache-Control"), "no-store");
  }
}

TEST(Responder, AnswersBadRequestsWithTheirCodeAndAFittingStatus) {
  ServiceOptions options;
  options.generate = [](const Address& address) { return test_universe()->bytes(address); };
  FakeServer server(options);
  FakeBrowser browser(server);
  const std::tuple<std::string, int, std::string> cases[] = {
      {"/v1/at/g:milky-way/s:SOL/b:02", 400, "bad_address"},
      {"/v1/at/g:milky-way/s:SOL/b:2/r:6.0.0.0", 400, "bad_address"},
      {"/v1/at/%zz", 400, "bad_address"},
      {"/v1/at/%ff%0d%0aX:", 400, "bad_address"},
      {"/v1/at/", 400, "bad_address"},
      {"/v1/at/g:milky-way/s:SOL/b:999", 404, "not_found"},
      {"/v1/at/g:milky-way/s:SOL/b:4/r:0.0.0.0", 404, "no_surface"},
      {"/v1/ground/g:milky-way/s:SOL/b:4", 404, "no_surface"},
      {"/v1/bounds/" + kMoon, 400, "bad_address"},
      {"/v1/sample/" + kMoon + "?latitude_deg=91&longitude_deg=0", 400, "bad_message"},
      {"/v1/sky?from=g:milky-way/s:SOL&mag=3", 400, "bad_message"},
      {"/v1/find", 400, "bad_message"},
      {"/v1/stream", 426, "bad_message"},
      {"/v1/nothing", 404, "not_found"},
      {"/../etc/passwd", 404, "not_found"},
  };
  for (const auto& [target, status, code] : cases) {
    const Answer answer = browser.ask(target);
    EXPECT_EQ(answer.status, status) << target;
    EXPECT_EQ(answer.code(), code) << target;
  }
  EXPECT_EQ(browser.ask("/v1/at/" + kMoon, request_with(&HttpRequest::body, "", "PUT")).header("Allow"), "GET, HEAD");
}

TEST(Responder, GivesTheTerrainsOwnBoundsErrorsAndSamples) {
  FakeServer server;
  FakeBrowser browser(server);
  const std::shared_ptr<const Terrain> terrain = *test_universe()->terrain(*parse_address(kMoon));
  const Json ground = browser.ask("/v1/ground/" + kMoon).json();
  EXPECT_EQ(ground["palette"], to_json(terrain->palette()));
  EXPECT_EQ(ground["geometric_error_m"].as_array()->at(24), Json(terrain->geometric_error_m(24)));

  Patch patch;
  terrain->generate({4, 0, 0, 0}, patch);
  const Json bounds = browser.ask("/v1/bounds/" + kMoon + "/r:4.0.0.0").json();
  const float middle_m = patch.elevation_m[kPatchElevations / 2];
  EXPECT_LT(*bounds["low_m"].as_number(), middle_m);
  EXPECT_GT(*bounds["high_m"].as_number(), middle_m);

  const auto post = [&](const std::string& body) {
    return browser.ask("/v1/sample/" + kMoon, request_with(&HttpRequest::body, body, "POST"));
  };
  const Json batch = post(R"({"points":[[0,0,5],{"latitude_deg":0,"longitude_deg":-90}]})").json();
  const Json single = browser.ask("/v1/sample/" + kMoon + "?latitude_deg=0&longitude_deg=-90").json();
  for (const Json& sample :
       {batch["samples"].as_array()->at(0), batch["samples"].as_array()->at(1), single["samples"].as_array()->at(0)}) {
    EXPECT_EQ(sample["elevation_m"], Json(static_cast<double>(middle_m)));
    EXPECT_EQ(sample["cover"].as_array()->at(7), Json(patch.cover[kPatchCovers / 2].rock));
  }
  EXPECT_THAT(post(R"({"points":[[0,0,1],[1,2]]})").body, testing::HasSubstr("points[1]"));
  EXPECT_EQ(post(R"({"points":[[0,0,0]]})").status, 400);
  EXPECT_EQ(post(Json::object({{"points", Json::Array(4097, Json::Array(3, 1))}}).canonical()).code(), "too_large");
}

TEST(Responder, NeedsATokenOnEveryRouteThatGivesContentAndKeepsItOutOfSharedCaches) {
  FakeServer server(with_fake_tokens());
  FakeBrowser browser(server);
  for (const std::string& prefix : {std::string("/v1/"), "/v1/u/" + test_universe()->stamp() + "/"}) {
    for (const std::string& route : kContentRoutes) {
      const Answer good = browser.ask(prefix + route, request_with(&HttpRequest::authorization, "bearer ada:5"));
      EXPECT_EQ(good.status, 200) << route;
      EXPECT_THAT(good.header("Cache-Control"), testing::AnyOf(testing::StartsWith("private"), "no-store"));
      for (const char* header : {"", "Bearer ", "Bearer forged", "Bearer ada:0", "Basic ada:5"}) {
        EXPECT_EQ(browser.ask(prefix + route, request_with(&HttpRequest::authorization, header)).status, 401) << route;
      }
    }
  }
  server.pass_ms(5000);
  EXPECT_EQ(browser.ask("/v1/universe", request_with(&HttpRequest::authorization, "bearer ada:5")).status, 401);
  for (const char* open : {"/", "/healthz", "/readyz"}) EXPECT_EQ(browser.ask(open).status, 200);
  EXPECT_EQ(browser.ask("/metrics").status, 401);
  EXPECT_EQ(browser.ask("/v1/at/" + kMoon, request_with(&HttpRequest::origin, "https://a.example", "OPTIONS")).status,
            204);
}

TEST(Responder, LetsSharedCachesKeepContentWhereTheEdgeChecksTokens) {
  ServiceOptions options = with_fake_tokens();
  options.edge_checks_tokens = true;
  FakeServer server(options);
  const Answer answer =
      FakeBrowser(server).ask("/v1/at/" + kMoon, request_with(&HttpRequest::authorization, "Bearer a:5"));
  EXPECT_EQ(answer.header("Cache-Control"), "public, no-cache");
}

TEST(Responder, AllowsEveryOriginOrOnlyThoseListed) {
  FakeServer open;
  EXPECT_EQ(FakeBrowser(open).ask("/v1/nothing").header("Access-Control-Allow-Origin"), "*");
  ServiceOptions options;
  options.allowed_origins = {"https://game.example"};
  FakeServer server(options);
  FakeBrowser browser(server);
  const Answer listed = browser.ask("/v1/at/" + kMoon, request_with(&HttpRequest::origin, "https://game.example"));
  EXPECT_EQ(listed.header("Access-Control-Allow-Origin"), "https://game.example");
  const Answer native = browser.ask("/v1/at/" + kMoon);
  EXPECT_EQ(native.header("Vary") + native.header("Access-Control-Allow-Origin"), "Origin, Accept-Encoding");
  HttpRequest upgrade = request_with(&HttpRequest::origin, "https://game.example.evil.example");
  upgrade.asks_for_websocket = true;
  EXPECT_EQ(browser.ask("/v1/stream", upgrade).code(), "forbidden");
}

TEST(Responder, GivesAPrivateSeedAwayOnNoRoute) {
  UniverseInputs inputs;
  inputs.seed = "f3a1c59e7b20d84466e0b7c1a9d25f38";
  const std::shared_ptr<const Universe> universe = *Universe::create(inputs);
  ServiceOptions options;
  options.private_seed = true;
  options.generate = [&](const Address& address) { return universe->bytes(address); };
  FakeServer server(options, universe);
  FakeBrowser browser(server);
  std::string everything = server.service.edition()->welcome + browser.ask("/").body + browser.ask("/metrics").body;
  for (const std::string& route : kContentRoutes) {
    const Answer answer = browser.ask("/v1/" + route);
    EXPECT_EQ(answer.status, route.starts_with("universe/") ? 403 : 200) << route;
    everything += answer.headers + answer.body;
  }
  for (const char* address : {"g:milky-way", "g:milky-way/s:SOL", "g:milky-way/c:0.-1329.3.0"}) {
    everything += browser.ask(std::string("/v1/at/") + address).body;
  }
  EXPECT_TRUE(browser.ask("/v1/universe").json()["seed"].is_null());
  EXPECT_EQ(everything.find(inputs.seed), std::string::npos);
  EXPECT_EQ(everything.find(Seed::root(inputs.seed).hex()), std::string::npos);
}

TEST(Responder, CapsSearchesForEachClientAndInAllAndDropsThoseOfAClientThatLeaves) {
  ServiceOptions options;
  options.limits.max_searches_per_client = 2;
  options.limits.max_searches = 3;
  FakeServer server(options);
  std::deque<FakeBrowser> browsers;
  const auto status_of_search_from = [&](const std::string& peer) {
    const HttpStep step = browsers.emplace_back(server, peer).begin("/v1/find?name=" + std::to_string(browsers.size()));
    return std::holds_alternative<Waiting>(step) ? 0 : std::get<HttpReply>(step).status;
  };
  for (const auto& [peer, status] : {std::pair("a", 0), {"a", 0}, {"a", 429}, {"b", 0}, {"b", 503}}) {
    EXPECT_EQ(status_of_search_from(peer), status);
  }
  FakeBrowser patient(server, "a");
  EXPECT_TRUE(std::holds_alternative<Waiting>(patient.begin("/v1/at/" + patch_address(1))));
  EXPECT_EQ(server.work(), 1);
  browsers.clear();
  EXPECT_EQ(server.work(9, Lane::search), 0);
  EXPECT_EQ(status_of_search_from("a"), 0);
}

TEST(Responder, RefusesConnectionsPastALimitButStillAnswersProbes) {
  ServiceOptions options;
  options.limits.max_connections_per_ip = 1;
  options.limits.max_connections = 2;
  FakeServer server(options);
  FakeBrowser first(server, "a");
  const Answer same_address = FakeBrowser(server, "a").ask("/v1/universe");
  EXPECT_EQ(same_address.status, 429);
  EXPECT_EQ(same_address.header("Retry-After"), "1");
  EXPECT_TRUE(same_address.json()["error"]["retry_after_ms"].as_number());
  FakeBrowser second(server, "b");
  EXPECT_EQ(second.ask("/v1/universe").status, 200);
  EXPECT_EQ(FakeBrowser(server, "c").ask("/v1/universe").code(), "overloaded");
  EXPECT_EQ(FakeBrowser(server, "c").ask("/readyz").status, 200);
}

TEST(Responder, CountsWhatWasReallyGeneratedAndTurnsUnreadyWhenStopping) {
  FakeServer server;
  FakeBrowser browser(server);
  for (const int n : {1, 2, 1}) browser.ask("/v1/at/" + patch_address(n));
  EXPECT_THAT(browser.ask("/metrics").body, testing::HasSubstr("\norrery_generated_total{kind=\"patch\"} 2\n"));
  server.service.shutting_down = true;
  EXPECT_EQ(browser.ask("/readyz").status, 503);
  EXPECT_EQ(browser.ask("/healthz").status, 200);
}

}  // namespace
}  // namespace orrery::server
