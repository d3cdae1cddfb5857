#include "server/access/tokens.h"

#include <jwt.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "procedural/base/text.h"

namespace orrery::server {
namespace {

using Jwt = std::unique_ptr<jwt_t, decltype(&jwt_free)>;

// An issuer's clock may be a little ahead of ours.
constexpr double kNotBeforeLeewayS = 30;
// The year 9999. Later times would overflow in milliseconds.
constexpr double kLatestExpiryS = 253'402'300'799;

Error refused_token(const std::string& problem) { return {ErrorCode::unauthorized, "the token " + problem}; }

std::string take_c_string(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text ? text : "";
}

const unsigned char* key_bytes(const TokenKey& key) {
  return reinterpret_cast<const unsigned char*>(key.material.c_str());
}

bool is_compact_token(std::string_view token) {
  const auto is_allowed = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || c == '-' || c == '_' || c == '.';
  };
  return token.size() <= kMaxTokenBytes && std::count(token.begin(), token.end(), '.') == 2 &&
         std::all_of(token.begin(), token.end(), is_allowed);
}

// libjwt takes the key before it shows the header, so the header is read here to choose one. Null if it is unreadable.
Json unverified_header(std::string_view token) {
  std::string base64(token.substr(0, token.find('.')));
  std::replace(base64.begin(), base64.end(), '-', '+');
  std::replace(base64.begin(), base64.end(), '_', '/');
  const std::size_t size = base64.size() * 3 / 4;
  base64.resize((base64.size() + 3) / 4 * 4, '=');
  std::string text(base64.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<unsigned char*>(base64.data()),
                      static_cast<int>(base64.size())) < 0) {
    return {};
  }
  const Result<Json> header = parse_json(text.substr(0, size));
  return header ? *header : Json();
}

Jwt verify_signature(const TokenRules& rules, const std::string& token, const std::string* key_id) {
  for (const TokenKey& key : rules.keys) {
    if (key_id && !key.id.empty() && key.id != *key_id) continue;
    jwt_t* decoded = nullptr;
    const int status = jwt_decode(&decoded, token.c_str(), key_bytes(key), static_cast<int>(key.material.size()));
    Jwt jwt(decoded, jwt_free);
    // What a failed check leaves in this thread's queue would be taken for the next TLS error.
    ERR_clear_error();
    if (status == 0 && jwt_get_alg(decoded) == jwt_str_alg(name_of(rules.algorithm))) return jwt;
  }
  return {nullptr, jwt_free};
}

bool names_audience(const Json& claim, const std::string& audience) {
  const Json::Array* list = claim.as_array();
  return list ? std::find(list->begin(), list->end(), Json(audience)) != list->end() : claim == Json(audience);
}

std::optional<std::vector<std::string>> strings_in(const Json& claim) {
  if (!claim.as_array()) return std::nullopt;
  std::vector<std::string> strings;
  for (const Json& item : *claim.as_array()) {
    if (!item.as_string()) return std::nullopt;
    strings.push_back(*item.as_string());
  }
  return strings;
}

Result<Grant> grant_of(const TokenRules& rules, const Json& claims, std::int64_t now_unix_ms) {
  const double now_s = static_cast<double>(now_unix_ms) / 1000;
  const double* expires_s = claims["exp"].as_number();
  const double* not_before_s = claims["nbf"].as_number();
  const std::string* subject = claims["sub"].as_string();
  if (!expires_s) return refused_token("must have 'exp', in seconds since 1970");
  if (*expires_s <= now_s) return refused_token("has expired; get a new one");
  if (not_before_s && *not_before_s > now_s + kNotBeforeLeewayS) return refused_token("is not valid yet");
  if (!names_audience(claims["aud"], rules.audience)) {
    return refused_token("must have the 'aud' " + in_quotes(rules.audience));
  }
  if (claims["iss"] != Json(rules.issuer)) return refused_token("must have the 'iss' " + in_quotes(rules.issuer));
  if (!subject && !claims["sub"].is_null()) return refused_token("must have a string for 'sub'");
  Grant grant{subject ? *subject : "", static_cast<std::int64_t>(std::min(*expires_s, kLatestExpiryS) * 1000)};
  if (const Json* rooms = claims.find("rooms")) {
    grant.rooms = strings_in(*rooms);
    if (!grant.rooms) return refused_token("must have a list of names for 'rooms'");
  }
  return grant;
}

}  // namespace

Result<Grant> check_token(const TokenRules& rules, std::string_view token, std::int64_t now_unix_ms) {
  const Json header = is_compact_token(token) ? unverified_header(token) : Json();
  if (!header.as_object()) return refused_token("is not a JWT of at most " + std::to_string(kMaxTokenBytes) + " bytes");
  if (header["alg"] != Json(name_of(rules.algorithm))) {
    return refused_token(std::string("must be signed with ") + name_of(rules.algorithm));
  }
  // libjwt refuses any other type, and would not say why.
  if (const std::string* type = header["typ"].as_string(); type && strcasecmp(type->c_str(), "JWT") != 0) {
    return refused_token("must have the 'typ' JWT, or none");
  }
  const Jwt jwt = verify_signature(rules, std::string(token), header["kid"].as_string());
  if (!jwt) return refused_token("is not signed by a key that this server has under its 'kid'");
  const Result<Json> claims = parse_json(take_c_string(jwt_get_grants_json(jwt.get(), nullptr)));
  if (!claims) return refused_token("has claims that cannot be read");
  return grant_of(rules, *claims, now_unix_ms);
}

Result<std::string> sign_token(const TokenRules& rules, const std::string& subject, std::int64_t issued_unix_s,
                               std::int64_t expires_unix_s, const std::vector<std::string>& rooms) {
  Json claims =
      Json::object({{"aud", rules.audience}, {"exp", expires_unix_s}, {"iat", issued_unix_s}, {"iss", rules.issuer}});
  if (!subject.empty()) claims.set("sub", subject);
  if (!rooms.empty()) claims.set("rooms", Json::Array(rooms.begin(), rooms.end()));
  const TokenKey& key = rules.keys.at(0);
  jwt_t* made = nullptr;
  const int status = jwt_new(&made);
  const Jwt jwt(made, jwt_free);
  const bool is_ready = status == 0 && jwt_add_grants_json(made, claims.canonical().c_str()) == 0 &&
                        (key.id.empty() || jwt_add_header(made, "kid", key.id.c_str()) == 0) &&
                        jwt_set_alg(made, jwt_str_alg(name_of(rules.algorithm)), key_bytes(key),
                                    static_cast<int>(key.material.size())) == 0;
  std::string token = is_ready ? take_c_string(jwt_encode_str(made)) : "";
  if (token.empty()) return Error{ErrorCode::internal, "libjwt could not sign with this key"};
  return token;
}

}  // namespace orrery::server
