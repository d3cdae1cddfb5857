#include "server/access/origins.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cctype>

#include "procedural/base/text.h"

namespace orrery::server {

Result<std::string> normalize_origin(std::string_view typed) {
  std::string origin(typed.ends_with('/') ? typed.substr(0, typed.size() - 1) : typed);
  for (char& c : origin) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const bool has_default_port = (origin.starts_with("http://") && origin.ends_with(":80")) ||
                                (origin.starts_with("https://") && origin.ends_with(":443"));
  if (has_default_port) origin.resize(origin.rfind(':'));

  const auto is_plain = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-+_:[]") == std::string::npos;
  };
  const std::size_t scheme_end = origin.find("://");
  if (scheme_end == std::string::npos || !is_plain(origin.substr(0, scheme_end)) ||
      !is_plain(origin.substr(scheme_end + 3))) {
    return Error{ErrorCode::bad_message,
                 in_quotes(typed) + " is not an origin such as https://game.example or http://localhost:5173"};
  }
  return origin;
}

bool is_loopback_origin(std::string_view origin) {
  if (!origin.starts_with("http://") && !origin.starts_with("https://")) return false;
  std::string host(origin.substr(origin.find("//") + 2));
  if (const std::size_t colon = host.find_last_not_of("0123456789"); colon != std::string::npos && host[colon] == ':') {
    host.resize(colon);
  }
  in_addr v4{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

}  // namespace orrery::server
