#include "server/net/request_headers.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "procedural/base/text.h"
#include "server/access/sites.h"

namespace orrery::server {
namespace {

constexpr unsigned kHttp11 = 11;
// RFC 3986, section 3.2.2. Boost.URL 1.81 is no use here: it refuses a name that starts like an IPv4 address.
constexpr auto kIsHostCharacter = [] {
  std::array<bool, 256> table{};
  for (const char c :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~%!$&'()*+,;=:[]"))
    table[static_cast<unsigned char>(c)] = true;
  return table;
}();

// Were one of these repeated, a proxy and this server might each heed another line.
constexpr http::field kSingleHeaders[] = {http::field::host, http::field::origin, http::field::authorization,
                                          http::field::transfer_encoding};
// Beside all that start with X-Forwarded.
constexpr std::string_view kForwardingHeaders[] = {"Forwarded",
                                                   "Via",
                                                   "X-Real-IP",
                                                   "X-Client-IP",
                                                   "True-Client-IP",
                                                   "CDN-Loop",
                                                   "CF-Connecting-IP",
                                                   "Fastly-Client-IP",
                                                   "X-Original-Forwarded-For",
                                                   "X-Cluster-Client-IP",
                                                   "X-Envoy-External-Address"};

// A target that is a whole URL overrides the header (RFC 9112, section 3.2.2).
std::string_view host_of(const Request& request) {
  std::string_view target = request.target();
  if (!target.starts_with("http://") && !target.starts_with("https://")) return request[http::field::host];
  target.remove_prefix(target.find("//") + 2);
  return target.substr(0, target.find_first_of("/?"));
}

// RFC 9112, section 6.1. Beast would take the body of any other coding for the next request.
std::optional<HeaderFault> find_coding_fault(const Request& request) {
  const auto line = request.find(http::field::transfer_encoding);
  if (line == request.end()) return std::nullopt;
  if (request.version() < kHttp11 || request.count(http::field::content_length) > 0) {
    return HeaderFault{"Transfer-Encoding needs HTTP/1.1, and no Content-Length"};
  }
  if (boost::beast::iequals(line->value(), "chunked")) return std::nullopt;
  const std::string_view codings = line->value();
  const bool is_framed = boost::beast::iequals(codings.substr(codings.find_last_of(", ") + 1), "chunked");
  return HeaderFault{"the only Transfer-Encoding that this server reads is chunked, not " + in_quotes(codings),
                     is_framed ? 501 : 400};
}

}  // namespace

std::optional<HeaderFault> find_header_fault(const Request& request) {
  for (const http::field name : kSingleHeaders) {
    if (std::count_if(request.begin(), request.end(), [name](const auto& line) { return line.name() == name; }) > 1)
      return HeaderFault{"a request may have only one " + std::string(http::to_string(name)) + " header"};
  }
  // RFC 9112, section 3.2.
  const std::string_view host = request[http::field::host];
  if (host.empty() && request.version() >= kHttp11) return HeaderFault{"an HTTP/1.1 request needs a Host header"};
  if (!std::ranges::all_of(host, [](unsigned char c) { return kIsHostCharacter[c]; })) {
    return HeaderFault{"the Host header must be a name or an address, and perhaps a port, not " + in_quotes(host)};
  }
  return find_coding_fault(request);
}

HttpRequest view_of(const Request& request) {
  const bool asks_for_websocket = lists_token(request, http::field::upgrade, "websocket") &&
                                  lists_token(request, http::field::connection, "upgrade") &&
                                  request.method() == http::verb::get && request.version() == kHttp11;
  return {request.method_string(),
          request.target(),
          request[http::field::authorization],
          request[http::field::origin],
          request[http::field::if_none_match],
          request.body(),
          asks_for_websocket,
          request[http::field::accept_encoding],
          request["X-Original-URI"],
          host_of(request)};
}

bool lists_token(const Request& request, http::field field, std::string_view token) {
  const auto lines = request.equal_range(field);
  return std::any_of(lines.first, lines.second,
                     [&](const auto& line) { return http::token_list(line.value()).exists(token); });
}

bool is_remote(const Request& request) {
  const auto is_forwarding = [](const auto& line) {
    constexpr std::string_view kPrefix = "X-Forwarded";
    const std::string_view name = line.name_string();
    return boost::beast::iequals(name.substr(0, kPrefix.size()), kPrefix) ||
           std::any_of(std::begin(kForwardingHeaders), std::end(kForwardingHeaders),
                       [&](std::string_view known) { return boost::beast::iequals(name, known); });
  };
  return !is_loopback_host(host_of(request)) || std::any_of(request.begin(), request.end(), is_forwarding);
}

// A proxy may add a line of its own, which then counts as the end of the list.
std::string forwarded_for(const Request& request) {
  std::string list;
  for (auto [line, end] = request.equal_range("X-Forwarded-For"); line != end; ++line) {
    list.append(list.empty() ? "" : ",").append(line->value());
  }
  return list;
}

std::optional<RoomSearch> room_search_in(const Request& request) {
  const bool existing_only = request["Orrery-Room-Search"] == "existing";
  const std::string_view asked = request["Orrery-Room-Servers"];
  if (!existing_only && asked.empty()) return std::nullopt;
  RoomSearch search{existing_only, {}};
  boost::algorithm::split(search.servers_asked, asked, boost::algorithm::is_any_of(", "));
  search.servers_asked.erase("");
  return search;
}

}  // namespace orrery::server
