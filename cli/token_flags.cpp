#include "cli/token_flags.h"

#include <cstdlib>
#include <filesystem>

#include "cli/settings_file.h"
#include "procedural/base/text.h"

namespace orrery::cli {
namespace {

struct KeyFile {
  std::string id;
  std::string path;
};

bool is_existing_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// `typed` is FILE or KID=FILE.
KeyFile key_file_from(const std::string& typed) {
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos || is_existing_path(typed)) return {"", typed};
  return {typed.substr(0, equals), typed.substr(equals + 1)};
}

// Each setting is one key or a list of them. A file's own name may hold a comma.
std::vector<KeyFile> key_files_from(const std::vector<std::string>& settings) {
  std::vector<KeyFile> files;
  for (const std::string& typed : settings) {
    const KeyFile whole = key_file_from(typed);
    if (is_existing_path(whole.path) && whole.id.find(',') == std::string::npos) {
      files.push_back(whole);
    } else {
      for (const std::string& item : comma_separated(typed)) files.push_back(key_file_from(item));
    }
  }
  return files;
}

Result<server::TokenKey> read_token_key(const KeyFile& file, server::TokenAlgorithm algorithm, server::KeyUse use) {
  const Result<std::string> text = read_secret_file(file.path);
  if (!text) return text.error();
  const Result<std::string> material = server::key_material_from(*text, algorithm, use);
  if (!material) return Error{material.error().code, in_quotes(file.path) + ": " + material.error().message};
  return server::TokenKey{file.id, *material};
}

}  // namespace

void TokenFlags::declare(Command& command) {
  command
      .option("--jwt-key", keys_,
              "A file with an HS256 secret or a PEM key; a server takes several, with commas between. "
              "ORRERY_JWT_SECRET may hold a secret")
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
  const std::vector<KeyFile> files = key_files_from(keys_);
  for (const KeyFile& file : files) {
    Result<server::TokenKey> key = read_token_key(file, rules.algorithm, use);
    if (!key) {
      const std::string which = files.size() > 1 ? ", key " + std::to_string(rules.keys.size() + 1) : "";
      return Error{key.error().code, "--jwt-key" + which + ": " + key.error().message};
    }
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
