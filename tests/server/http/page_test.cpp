#include "server/http/page.h"

#include "tests/server/fake_browser.h"

namespace orrery::server {
namespace {

HttpRequest asking_for_gzip() { return request_with(&HttpRequest::accept_encoding, "deflate, gzip, br"); }

TEST(Page, TheRootIsTheViewerOrSaysThatThereIsNone) {
  FakeServer server;
  const Answer answer = FakeBrowser(server).ask("/?from=a-link");
  EXPECT_EQ(answer.status, 200);
  EXPECT_THAT(answer.body, testing::HasSubstr(embedded_files().empty() ? "without the viewer" : "<!doctype html>"));
}

TEST(Page, EachFileIsSentGzippedOnlyToThoseWhoAskAndOnlyOnce) {
  if (embedded_files().empty()) GTEST_SKIP() << "ORRERY_BUILD_VIEWER is off";
  FakeServer server;
  FakeBrowser browser(server);
  for (const EmbeddedFile& file : embedded_files()) {
    const std::string path = std::string("/").append(file.name);
    const Answer plain = browser.ask(path);
    const Answer zipped = browser.ask(path, asking_for_gzip());
    EXPECT_EQ(plain.body.size(), file.plain_bytes) << path;
    EXPECT_EQ(plain.header("Content-Encoding"), "");
    EXPECT_EQ(zipped.header("Content-Encoding"), "gzip");
    EXPECT_TRUE(zipped.body == file.gzipped) << path;
    EXPECT_THAT(zipped.header("Content-Security-Policy"), testing::StartsWith("default-src 'none';"));

    const std::string etag = zipped.header("ETag");
    HttpRequest again = request_with(&HttpRequest::if_none_match, etag);
    EXPECT_EQ(browser.ask(path, again).status, 200) << "the other encoding has another tag";
    again.accept_encoding = "gzip";
    EXPECT_EQ(browser.ask(path, again).status, 304);
  }
  EXPECT_EQ(browser.ask("/orrery.wasm").header("Content-Type"), "application/wasm");
  EXPECT_THAT(browser.ask("/orrery.wasm").body, testing::StartsWith(std::string("\0asm", 4)));
}

TEST(Page, NoOtherPathOrMethodReachesAFile) {
  FakeServer server;
  FakeBrowser browser(server);
  for (const char* path : {"/viewer.js/", "/a/viewer.js", "/v1/viewer.js", "/package.json"}) {
    EXPECT_EQ(browser.ask(path).status, 404) << path;
  }
  EXPECT_EQ(browser.ask("/", request_with(&HttpRequest::body, "", "POST")).status, 405);
}

TEST(Page, TheRoutesAreListedAtV1) {
  FakeServer server;
  EXPECT_THAT(FakeBrowser(server).ask("/v1/").body, testing::HasSubstr("v1/at/ADDRESS"));
}

TEST(Page, GzipIsAcceptedUnlessItIsUnlistedOrWeighsNothing) {
  for (const char* yes : {"gzip", "br, GZIP", "gzip;q=0.5", "br;q=0, gzip ; q=1.0", "*", "gzip;q=0.001,br"}) {
    EXPECT_TRUE(accepts_gzip(yes)) << yes;
  }
  for (const char* no : {"", "identity", "gzipped", "gzip;q=0", "gzip;q=0.000, br;q=1", "*, gzip;q=0", "gzip;q="}) {
    EXPECT_FALSE(accepts_gzip(no)) << no;
  }
}

}  // namespace
}  // namespace orrery::server
