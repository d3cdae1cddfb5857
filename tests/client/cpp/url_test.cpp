#include "client/cpp/url.h"

#include <gmock/gmock.h>

namespace orrery::client {
namespace {

TEST(Url, FindsAServersRoutesFromAnyOfItsUrls) {
  for (const char* text : {"ws://host:7420/v1/stream", "http://host:7420", "HTTP://host:7420/", "http://host:7420/v1",
                           "ws://host:7420/v1/u/abc/stream?x=1", "http://host:7420/v1/universe/published"}) {
    EXPECT_EQ(parse_url(text)->with_route("/v1/universe").text(), "http://host:7420/v1/universe") << text;
  }
  EXPECT_EQ(parse_url("https://[::1]/game/")->stream().text(), "wss://[::1]/game/v1/stream");
  EXPECT_EQ(parse_url("wss://[::1]:443/v1/u/abc/stream")->stream().text(), "wss://[::1]/v1/u/abc/stream");
  EXPECT_EQ(parse_url("wss://[::1]")->host, "::1");
}

TEST(Url, UnderAStampKeepsToThatStampsRoutes) {
  for (const char* text : {"http://host/v1/u/abc", "http://host/game/v1/u/abc/", "ws://host/v1/u/abc/stream?x=/"}) {
    EXPECT_EQ(parse_url(text)->routes(), "/v1/u/abc") << text;
  }
  for (const char* text : {"http://host", "http://host/v1/u/", "http://host/v1/universe?x=/v1/u/abc"}) {
    EXPECT_EQ(parse_url(text)->routes(), "/v1") << text;
  }
}

TEST(Url, ThatIsNoneShowsOneThatIs) {
  for (const char* text :
       {"", "localhost:7420", "127.0.0.1:7420", "ftp://host", "ws://host:99999", "ws://a b/", "ws:///"}) {
    ASSERT_FALSE(parse_url(text)) << text;
    EXPECT_THAT(parse_url(text).error().message, testing::HasSubstr("ws://127.0.0.1:7420/v1/stream"));
  }
  EXPECT_THAT(parse_url("ws://me:secret@host").error().message, testing::Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace orrery::client
