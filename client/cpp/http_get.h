// One HTTP or HTTPS GET, for a caller that can wait.
#pragma once

#include <string>
#include <string_view>

#include "client/cpp/network.h"

namespace orrery::client {

// The body of a 200 reply. Any other status gives the server's own error, where it sent one.
Result<std::string> http_get(std::string_view url, const ConnectOptions& options = {});

// What a reply other than 200 means. It may come from a proxy, and then has none of the protocol's codes.
Error error_from_reply(const Url& url, int status, std::string_view body);

// A server's words, fit to print: short, and free of control characters.
std::string printable(std::string_view text);

}  // namespace orrery::client
