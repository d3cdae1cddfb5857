#include "cli/token_flags.h"

#include <cstdlib>
#include <filesystem>

#include "cli/settings_file.h"
#include "procedural/base/text.h"

namespace orrery::cli {
namespace {

// It has no flag, since anyone on the machine can read a command line.
constexpr const char* kSecretVariable = "ORRERY_JWT_SECRET";

// `typed` is FILE or KID=FILE.
Result<server::TokenKey> read_token_key(const std::string& typed, server::TokenAlgorithm algorithm,
                                        server::KeyUse use) {
  std::error_code ignored;
  const std::size_t equals = std::filesystem::exists(typed, ignored) ? std::string::npos : typed.find('=');
  const std::string path = equals == std::string::npos ? typed : typed.substr(equals + 1);
  const Result<std::string> text = read_secret_file(path);
  if (!text) return Error{text.error().code, "--jwt-key: " + text.error().message};
  const Result<std::string> material = server::key_material_from(*text, algorithm, use);
  if (!material) return Error{material.error().code, "--jwt-key " + in_quotes(path) + ": " + material.error().message};
  return server::TokenKey{equals == std::string::npos ? "" : typed.substr(0, equals), *material};
}

}  // namespace

void TokenFlags::declare(Command& command) {
  command
      .option("--jwt-key", keys_,
              "A file with an HS256 secret or a PEM key; a server takes several. ORRERY_JWT_SECRET may hold a secret")
      .value_name("[KID=]FILE");
  command.option("--jwt-algorithm", algorithm_, "How tokens are signed; by default HS256")
      .one_of({"HS256", "RS256", "ES256"});
  command.option("--jwt-audience", audience_, "A token's 'aud'; by default 'orrery'");
  command.option("--jwt-issuer", issuer_, "A token's 'iss'; by default 'orrery'");
}

Result<server::TokenRules> TokenFlags::read(server::KeyUse use) const {
  server::TokenRules rules;
  rules.algorithm = server::token_algorithm_named(algorithm_.value_or("")).value_or(rules.algorithm);
  rules.audience = audience_.value_or(rules.audience);
  rules.issuer = issuer_.value_or(rules.issuer);
  for (const std::string& typed : keys_) {
    Result<server::TokenKey> key = read_token_key(typed, rules.algorithm, use);
    if (!key) return key.error();
    rules.keys.push_back(*std::move(key));
  }
  // An empty secret is refused and not passed over: a deployment that lost its secret must not start open to all.
  if (const char* secret = std::getenv(kSecretVariable)) {
    const Result<std::string> material = server::key_material_from(secret, rules.algorithm, use);
    if (!material) return Error{material.error().code, std::string(kSecretVariable) + ": " + material.error().message};
    rules.keys.push_back({"", *material});
  }
  if (rules.keys.empty() && (use == server::KeyUse::signing || algorithm_ || audience_ || issuer_)) {
    return Error{ErrorCode::bad_message, "tokens need a key: give --jwt-key FILE, or set ORRERY_JWT_SECRET"};
  }
  return rules;
}

}  // namespace orrery::cli
