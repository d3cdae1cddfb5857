// Tokens that another library signs, and the asymmetric algorithms, are tested in program/test_access.py.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "server/access/origins.h"
#include "server/access/tokens.h"

namespace orrery::server {
namespace {

TokenRules rules_with_keys(std::vector<TokenKey> keys) {
  TokenRules rules;
  rules.keys = std::move(keys);
  return rules;
}

const TokenKey kOldKey{"old", std::string(32, 'o')};
const TokenKey kNewKey{"new", std::string(32, 'n')};

TEST(Tokens, GrantTheirSubjectUntilTheMomentTheyExpire) {
  const TokenRules rules = rules_with_keys({kOldKey});
  const std::string token = *sign_token(rules, "ada \"é\"", 100, 200);
  const Result<Grant> grant = check_token(rules, token, 199'999);
  ASSERT_TRUE(grant) << grant.error().message;
  EXPECT_EQ(grant->subject, "ada \"é\"");
  EXPECT_EQ(grant->expires_unix_ms, 200'000);
  EXPECT_THAT(check_token(rules, token, 200'000).error().message, testing::HasSubstr("expired"));
}

TEST(Tokens, AreCheckedAgainstTheKeyThatTheirKidNames) {
  const auto passes = [](const TokenKey& signer) {
    return check_token(rules_with_keys({kOldKey, kNewKey}), *sign_token(rules_with_keys({signer}), "", 0, 9), 0).ok();
  };
  EXPECT_TRUE(passes(kOldKey));
  EXPECT_TRUE(passes(kNewKey));
  EXPECT_TRUE(passes({"", kNewKey.material}));
  EXPECT_FALSE(passes({"old", kNewKey.material}));
  EXPECT_FALSE(passes({"gone", kNewKey.material}));
}

RC_GTEST_PROP(Tokens, FailWithAnyByteChangedOrCutShort, (std::size_t at, char byte)) {
  const TokenRules rules = rules_with_keys({kOldKey});
  std::string token = *sign_token(rules, "ada", 0, 9);
  at %= token.size();
  RC_ASSERT(!check_token(rules, token.substr(0, at), 0).ok());
  RC_PRE(token[at] != byte);
  token[at] = byte;
  RC_ASSERT(!check_token(rules, token, 0).ok());
}

TEST(Keys, ThatAreWeakOrOfAnotherKindAreRefused) {
  const auto problem = [](const std::string& text, TokenAlgorithm algorithm) {
    const Result<std::string> material = key_material_from(text, algorithm, KeyUse::verifying);
    return material ? "" : material.error().message;
  };
  EXPECT_EQ(problem(std::string(32, 's'), TokenAlgorithm::hs256), "");
  EXPECT_THAT(problem(std::string(31, 's'), TokenAlgorithm::hs256), testing::HasSubstr("32 bytes"));
  EXPECT_THAT(problem("-----BEGIN PUBLIC KEY----- and so forth", TokenAlgorithm::hs256), testing::HasSubstr("RS256"));
  EXPECT_THAT(problem(std::string(32, 's'), TokenAlgorithm::rs256), testing::HasSubstr("PEM"));
}

TEST(PrivateSeed, MustBeLongAndVaried) {
  EXPECT_FALSE(check_private_seed("f3a1c59e7b20d84466e0b7c1a9d25f38"));
  EXPECT_TRUE(check_private_seed("orrery"));
  EXPECT_TRUE(check_private_seed(std::string(64, 'a')));
}

TEST(Origins, AreSpelledAsBrowsersSpellThem) {
  EXPECT_EQ(*normalize_origin("HTTPS://Game.Example:443/"), "https://game.example");
  EXPECT_EQ(*normalize_origin("http://[::1]:5173"), "http://[::1]:5173");
  for (const char* wrong : {"game.example", "https://game.example/play", "https://*.example", "https://a\r\nb", ""}) {
    EXPECT_FALSE(normalize_origin(wrong)) << wrong;
  }
}

}  // namespace
}  // namespace orrery::server
