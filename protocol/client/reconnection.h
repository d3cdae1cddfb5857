// When a client connects again, and after how long.
#pragma once

#include <algorithm>
#include <chrono>

#include "procedural/base/json.h"

namespace orrery::client {

using Duration = std::chrono::steady_clock::duration;

// Whether connecting again would only meet the same refusal. A new token is one that the hello did not have.
inline bool is_final(ErrorCode code, bool has_new_token) {
  if (code == ErrorCode::unauthorized) return !has_new_token;
  return code != ErrorCode::unreachable && code != ErrorCode::internal && code != ErrorCode::overloaded &&
         code != ErrorCode::too_many_requests && code != ErrorCode::shutting_down && code != ErrorCode::cancelled;
}

// A wait is drawn from zero up to this, so that the clients of a server that fell do not all return at once.
inline Duration backoff_bound(int retries, Duration first, Duration longest) {
  return std::min(first * (1 << std::min(retries, 20)), longest);
}

// What no reload changes, from a welcome. A server that comes back with another is another universe for good.
inline Json origin_of(const Json& welcome) { return Json::Array{welcome["seed"], welcome["generation"]}; }

}  // namespace orrery::client
