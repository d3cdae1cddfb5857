// JSON Web Tokens, signed and verified by libjwt.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/access/keys.h"
#include "server/core/service.h"

namespace orrery::server {

inline constexpr std::size_t kMaxTokenBytes = 8192;
inline constexpr std::string_view kDefaultAudience = "orrery";
inline constexpr std::string_view kDefaultIssuer = "orrery";

struct TokenRules {
  TokenAlgorithm algorithm = TokenAlgorithm::hs256;  // The only one taken, whatever a token's header says.
  std::vector<TokenKey> keys;
  std::string audience{kDefaultAudience};
  std::string issuer{kDefaultIssuer};
};

// A token with a `kid` is checked against the key of that id and those with none, and one without against all. Any
// fault is `unauthorized`, and its message repeats nothing of the token.
Result<Grant> check_token(const TokenRules& rules, std::string_view token, std::int64_t now_unix_ms);

// Signs with the first key. With no `rooms`, the token opens every room.
Result<std::string> sign_token(const TokenRules& rules, const std::string& subject, std::int64_t issued_unix_s,
                               std::int64_t expires_unix_s, const std::vector<std::string>& rooms = {});

}  // namespace orrery::server
