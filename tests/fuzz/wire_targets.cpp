// What comes over the network: addresses, WebSocket messages both ways, HTTP requests and packed content.

#include "formats/tiles/tile_name.h"
#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/packed_props.h"
#include "protocol/content_encoding.h"
#include "protocol/packed_layer.h"
#include "server/access/proxies.h"
#include "server/stream/message_reader.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/server/fake_browser.h"

namespace orrery::fuzz {
namespace {

void read_as_the_server(std::string_view text) {
  const auto read = server::read_client_message(text);
  if (const auto* refusal = std::get_if<ErrorMessage>(&read)) return expect_clear(refusal->error);
  const std::string written = write_client_message(std::get<ClientMessage>(read));
  const auto again = server::read_client_message(written);
  ASSERT_TRUE(std::holds_alternative<ClientMessage>(again)) << written;
}

void read_as_a_client(std::string_view bytes) {
  if (const Result<ServerMessage> read = read_server_message(bytes); accepted(read))
    EXPECT_TRUE(read_server_message(write_server_message(*read)));
  if (const Result<Piece> piece = read_piece(bytes); accepted(piece))
    EXPECT_LE(std::uint64_t{piece->header.offset} + piece->bytes.size(), piece->header.total_bytes);
}

}  // namespace

void address(std::string_view input) {
  accepted(parse_tile_path(input));
  const Result<Address> parsed = parse_address(input);
  if (!accepted(parsed)) return;
  EXPECT_EQ(to_string(*parsed), input);
  if (!one_in(parsed->kind < AddressKind::patch ? 4 : 32, input)) return;
  if (content_kind_of(*parsed) == ContentKind::json)
    checked_record(*default_universe(), *parsed);
  else if (const Result<std::string> bytes = default_universe()->bytes(*parsed); accepted(bytes))
    EXPECT_FALSE(check_content_size(content_kind_of(*parsed), bytes->size()));
}

// A conversation, with one message a line.
void message(std::string_view input) {
  server::FakeServer server({}, default_universe());
  server::FakeClient client(server);
  for (const std::string_view line : lines_of(input)) {
    read_as_the_server(line);
    read_as_a_client(line);
    if (!client.closed) client.send_text(line);
    server.work(2);
    client.read(8);
  }
  for (const ErrorMessage& refusal : client.all<ErrorMessage>()) expect_clear(refusal.error);
}

// A line each: the target, If-None-Match, the body of a POST, Accept-Encoding, Origin, Host and X-Forwarded-For.
void request(std::string_view input) {
  std::vector<std::string_view> lines = lines_of(input);
  lines.resize(7);
  static const std::vector<server::IpNetwork> kProxies = {*server::parse_ip_network("10.0.0.0/8")};
  if (const auto client = server::forwarded_client(kProxies, lines[6])) EXPECT_NE(server::peer_name(*client), "");
  server::FakeServer server({}, default_universe());
  server::FakeBrowser browser(server);
  server::HttpRequest asked;
  asked.method = lines[2].empty() ? "GET" : "POST";
  asked.if_none_match = lines[1];
  asked.body = lines[2];
  asked.accept_encoding = lines[3];
  asked.origin = lines[4];
  asked.host = lines[5];
  const server::HttpStep step = browser.begin(lines[0], asked);
  // Searches are read and left waiting, since one takes seconds here.
  server.work();
  const auto* at_once = std::get_if<server::HttpReply>(&step);
  const std::optional<server::HttpReply> reply = at_once != nullptr ? *at_once : browser.responder.take_reply();
  if (!reply) return;
  EXPECT_LT(reply->status, 500);
  for (const std::string_view header : lines_of(reply->headers)) EXPECT_EQ(header.find('\r'), header.size() - 1);
  if (reply->status >= 400) EXPECT_TRUE(parse_json(reply->body->bytes));
}

void packed(std::string_view input) {
  const auto patch = std::make_unique<Patch>();
  if (!accepted(unpack_patch(input, *patch))) return;
  const auto again = std::make_unique<Patch>();
  ASSERT_FALSE(unpack_patch(pack_patch(*patch), *again));
  EXPECT_EQ(pack_patch(*again), pack_patch(*patch));
  EXPECT_EQ(again->elevation_m, patch->elevation_m);
}

void layer(std::string_view input) {
  const Result<std::string> bytes = unpack_layer(input);
  if (accepted(bytes)) EXPECT_TRUE(*unpack_layer(*pack_layer(*bytes)) == *bytes);
}

// A client that applies a world's edits writes again what it has read, less some props.
void props(std::string_view input) {
  Result<PackedProps> read = read_packed_props(input);
  if (!accepted(read)) return;
  for (PackedKind& kind : read->kinds) {
    for (const PackedProp& prop : kind.props) {
      EXPECT_TRUE(is_valid(read->patch_of(kind, prop)));
      EXPECT_TRUE(std::isfinite(prop.orientation().w + prop.size_m() + prop.reach_m()));
    }
    if (!kind.props.empty()) kind.props.pop_back();
  }
  std::erase_if(read->kinds, [](const PackedKind& kind) { return kind.props.empty(); });
  const Result<PackedProps> again = read_packed_props(write_packed_props(*read));
  ASSERT_TRUE(again);
  EXPECT_TRUE(again->kinds == read->kinds);
}

}  // namespace orrery::fuzz
