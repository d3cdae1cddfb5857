// The keys that sign and verify tokens, and the seed where it is a secret. No error repeats a secret.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "procedural/base/result.h"

namespace orrery::server {

enum class TokenAlgorithm : std::uint8_t { hs256, rs256, es256 };

// "HS256", "RS256" or "ES256".
const char* name_of(TokenAlgorithm algorithm);
std::optional<TokenAlgorithm> token_algorithm_named(std::string_view name);

struct TokenKey {
  std::string id;        // The `kid`, if it has one.
  std::string material;  // A secret, or a key as PEM.
};

enum class KeyUse : std::uint8_t { verifying, signing };

// For HS256, `text` is the secret. Otherwise it is PEM: a private key or, for verifying, also a public key or a
// certificate. A key that is weak or does not fit the algorithm is refused.
Result<std::string> key_material_from(std::string_view text, TokenAlgorithm algorithm, KeyUse use);

// Anyone can test a guess at the seed against the stamp, so a private one must be beyond guessing.
Failure check_private_seed(std::string_view seed);

}  // namespace orrery::server
