// Where a server is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "procedural/base/result.h"

namespace orrery::client {

struct Url {
  bool websocket = false;
  bool secure = false;
  std::string host;  // An IPv6 address has no brackets here.
  std::uint16_t port = 0;
  std::string target;  // The path and the query, as they are sent.

  // The same server's HTTP route, such as "/v1/universe". What a proxy puts in front of /v1 is kept.
  Url with_route(std::string_view route) const;
  // The same server's stream. A URL that names a stream is that stream.
  Url stream() const;
  // "/v1/u/STAMP" if the URL is under a stamp, and otherwise "/v1".
  std::string routes() const;
  // As a Host header has it.
  std::string authority() const;
  std::string text() const;
};

// Reads an http, https, ws or wss URL.
Result<Url> parse_url(std::string_view text);

}  // namespace orrery::client
