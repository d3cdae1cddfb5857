#include "client/cpp/url.h"

#include <boost/url/parse.hpp>

#include "procedural/base/json.h"
#include "procedural/base/text.h"

namespace orrery::client {
namespace {

std::uint16_t default_port(bool secure) { return secure ? 443 : 80; }

}  // namespace

Url Url::with_route(std::string_view route) const {
  std::string prefix = target.substr(0, target.find('?'));
  if (!prefix.ends_with('/')) prefix += '/';
  const std::size_t routes = prefix.rfind("/v1/");
  prefix.resize(routes != std::string::npos ? routes : prefix.size() - 1);
  return {false, secure, host, port, prefix.append(route)};
}

Url Url::stream() const {
  Url url = target.substr(0, target.find('?')).ends_with("/stream") ? *this : with_route("/v1/stream");
  url.websocket = true;
  return url;
}

std::string Url::routes() const {
  constexpr std::string_view kStamped = "/v1/u/";
  const std::string path = target.substr(0, target.find('?'));
  const std::size_t start = path.rfind(kStamped);
  if (start == std::string::npos || start + kStamped.size() == path.size()) return "/v1";
  return path.substr(start, path.find('/', start + kStamped.size()) - start);
}

std::string Url::authority() const {
  return (host.find(':') != std::string::npos ? "[" + host + "]" : host) +
         (port == default_port(secure) ? "" : ":" + std::to_string(port));
}

std::string Url::text() const {
  return std::string(websocket ? "ws" : "http") + (secure ? "s://" : "://") + authority() + target;
}

Result<Url> parse_url(std::string_view text) {
  using boost::urls::scheme;
  const auto refuse = [&](const std::string& cause) {
    return Error{ErrorCode::bad_message,
                 in_quotes(text) + " " + cause + "; write one like ws://127.0.0.1:7420/v1/stream"};
  };
  const auto parsed = boost::urls::parse_uri(text);
  if (!parsed || parsed->encoded_host().empty()) return refuse("is not a URL with a scheme and a host");
  if (parsed->has_userinfo()) return Error{ErrorCode::bad_message, "a URL may hold no user or password; use a token"};
  const scheme kind = parsed->scheme_id();
  Url url;
  url.websocket = kind == scheme::ws || kind == scheme::wss;
  url.secure = kind == scheme::https || kind == scheme::wss;
  if (!url.websocket && !url.secure && kind != scheme::http) return refuse("is not an http, https, ws or wss URL");
  url.host = parsed->host_address();
  // Boost.URL 1.81 lets a number past 65535 wrap around.
  const double port = parsed->port().empty() ? default_port(url.secure) : parse_decimal(parsed->port()).value_or(0);
  if (port < 1 || port > 65535) return refuse("has no port from 1 to 65535");
  url.port = static_cast<std::uint16_t>(port);
  url.target = parsed->encoded_path().empty() ? "/" : std::string(parsed->encoded_path());
  if (parsed->has_query()) url.target += "?" + std::string(parsed->encoded_query());
  return url;
}

}  // namespace orrery::client
