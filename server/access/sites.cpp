#include "server/access/sites.h"

#include <algorithm>
#include <cctype>

#include "procedural/base/text.h"
#include "server/access/proxies.h"

namespace orrery::server {
namespace {

constexpr std::string_view kSchemeEnd = "://";

bool is_plain_site_part(std::string_view part) {
  return !part.empty() && part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-+_:[]") == std::string::npos;
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string host_name_of(std::string_view host) {
  const std::size_t colon = host.find_last_not_of("0123456789");
  return in_lower_case(colon != std::string_view::npos && host[colon] == ':' ? host.substr(0, colon) : host);
}

// Empty unless it is a web page's.
std::string_view host_of_origin(std::string_view origin) {
  const bool is_web = origin.starts_with("http://") || origin.starts_with("https://");
  return is_web ? origin.substr(origin.find(kSchemeEnd) + kSchemeEnd.size()) : "";
}

bool is_listed(const std::vector<std::string>& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

}  // namespace

Result<std::string> normalize_origin(std::string_view typed) {
  if (typed == kAnySite) return std::string(typed);
  std::string origin = in_lower_case(typed.ends_with('/') ? typed.substr(0, typed.size() - 1) : typed);
  const bool has_default_port = (origin.starts_with("http://") && origin.ends_with(":80")) ||
                                (origin.starts_with("https://") && origin.ends_with(":443"));
  if (has_default_port) origin.resize(origin.rfind(':'));

  const std::size_t scheme_end = origin.find(kSchemeEnd);
  if (scheme_end == std::string::npos || !is_plain_site_part(origin.substr(0, scheme_end)) ||
      !is_plain_site_part(origin.substr(scheme_end + kSchemeEnd.size()))) {
    return Error{ErrorCode::bad_message,
                 in_quotes(typed) + " is not an origin such as https://game.example or http://localhost:5173"};
  }
  return origin;
}

Result<std::string> normalize_host(std::string_view typed) {
  std::string host = host_name_of(typed);
  if (typed == kAnySite || is_plain_site_part(host)) return host;
  return Error{ErrorCode::bad_message, in_quotes(typed) + " is not a host's name such as game.example"};
}

bool is_loopback_host(std::string_view host) {
  const std::string name = host_name_of(host);
  const bool is_bracketed = name.starts_with('[') && name.ends_with(']');
  const std::optional<IpAddress> address = parse_ip_address(is_bracketed ? name.substr(1, name.size() - 2) : name);
  return address ? is_loopback(*address) : name == "localhost";
}

bool is_loopback_origin(std::string_view origin) { return is_loopback_host(host_of_origin(origin)); }

bool SitePolicy::allows_every_origin() const { return origins.empty() ? !is_restricted : is_listed(origins, kAnySite); }

bool SitePolicy::lists_origin(std::string_view origin) const {
  return origin != kAnySite && is_listed(origins, origin);
}

Failure SitePolicy::check_host(std::string_view host) const {
  if (!is_restricted || host.empty() || is_loopback_host(host) || is_listed(hosts, kAnySite)) return std::nullopt;
  const std::string name = host_name_of(host);
  const auto is_its_origin = [&](const std::string& origin) { return host_name_of(host_of_origin(origin)) == name; };
  if (is_listed(hosts, name) || (!name.empty() && std::any_of(origins.begin(), origins.end(), is_its_origin))) {
    return std::nullopt;
  }
  return Error{ErrorCode::forbidden, "this server does not answer to the host " + in_quotes(name) +
                                         "; if it should, list that with --allow-host"};
}

Failure SitePolicy::check_origin(std::string_view origin) const {
  if (origin.empty() || allows_every_origin() || lists_origin(origin)) return std::nullopt;
  const std::string name = host_name_of(host_of_origin(origin));
  if (origins.empty() && (is_loopback_origin(origin) || (name != kAnySite && is_listed(hosts, name))))
    return std::nullopt;
  return Error{ErrorCode::forbidden, "a page from " + in_quotes(origin) +
                                         " may not use this server; if it should, list that with --allow-origin"};
}

}  // namespace orrery::server
