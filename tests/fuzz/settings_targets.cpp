// What sets a server up and lets clients in: its configuration file, its keys, and tokens.
#include "cli/commands/serve/settings.h"
#include "client/cpp/url.h"
#include "server/access/base64url.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"

namespace orrery::fuzz {
namespace {

constexpr std::int64_t kNowUnixS = 1'800'000'000;

Result<server::Grant> checked_token(const server::TokenRules& token_rules, std::string_view text) {
  server::TokenVerifier verifier;
  verifier.set_rules(token_rules);
  Result<server::Grant> grant = verifier.check(text, 1000 * kNowUnixS);
  if (!accepted(grant)) EXPECT_EQ(grant.error().code, ErrorCode::unauthorized);
  return grant;
}

}  // namespace

// The settings are read and checked, but not resolved, which would open the files and servers that they name.
void config(std::string_view input) {
  const Result<std::vector<cli::FileSetting>> file = cli::read_config_file(InputFile(input).path);
  if (!accepted(file)) return;
  for (const cli::FileSetting& setting : *file) {
    for (const std::string& value : setting.values) accepted(client::parse_url(value));
  }
  cli::ServeSettings settings;
  const auto declare = [&](cli::Command& program) {
    cli::Command serve = program.subcommand("serve", "Serves");
    settings.declare(serve);
    serve.on_run([&, serve]() mutable { return accepted(cli::apply_settings(serve, *file)), cli::Exit::done; });
  };
  constexpr std::array kArguments = {"orrery", "serve"};
  const auto go_on = [](const cli::Command&, const cli::Command&) { return cli::Exit::done; };
  EXPECT_EQ(cli::Command::run_program(kArguments.size(), kArguments.data(), declare, go_on), cli::Exit::done);
}

// The input is read as a token, as a file of keys, and as a line of header and a line of claims that are then signed.
void token(std::string_view input) {
  static const server::TokenRules kOurs = {*server::read_token_keys(
      "a secret that no input of the fuzzer will hold, 0123456789", nullptr, server::KeyUse::signing)};
  EXPECT_FALSE(checked_token(kOurs, input));

  std::vector<std::string_view> lines = lines_of(input);
  lines.resize(2);
  const server::TokenKey& key = kOurs.keys.front();
  const std::string body = server::to_base64url(lines[0]) + "." + server::to_base64url(lines[1]);
  const std::string signature = server::to_base64url(*server::make_signature(*key.handle, *key.algorithm, body));
  if (const Result<server::Grant> grant = checked_token(kOurs, body + "." + signature))
    EXPECT_GE(grant->expires_unix_ms, 1000 * kNowUnixS);

  if (const auto keys = server::read_token_keys(input, nullptr, server::KeyUse::verifying); accepted(keys))
    EXPECT_FALSE(checked_token({*keys}, body + "." + signature));
  if (const auto keys = server::read_token_keys(input, nullptr, server::KeyUse::signing); accepted(keys)) {
    const Result<std::string> made = server::sign_token({*keys}, "ada", kNowUnixS, kNowUnixS + 1);
    EXPECT_TRUE(made && checked_token({*keys}, *made));
  }
}

}  // namespace orrery::fuzz
