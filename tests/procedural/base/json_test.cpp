#include "procedural/base/json.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <bit>
#include <charconv>

#include "procedural/base/json_writer.h"
#include "procedural/base/random.h"
#include "procedural/base/rounding.h"
#include "procedural/base/text.h"
#include "tests/shared_data.h"

namespace orrery {
namespace {

double double_from_hex(const std::string& hex) { return std::bit_cast<double>(std::stoull(hex, nullptr, 16)); }

std::string random_text(Stream& stream) {
  constexpr std::array<char32_t, 10> kPoints = {0, U'\n', U'"', U'\\', U'a', 0x7f, 0xe9, 0xd7ff, 0xfb33, 0x1f602};
  std::string text;
  for (std::uint32_t n = stream.below(4); n > 0; --n) append_utf8(text, kPoints[stream.below(kPoints.size())]);
  return text;
}

Json random_json(Stream& stream, int depth) {
  const std::uint32_t type = stream.below(depth == 0 ? 4 : 6);
  if (type == 0) return {};
  if (type == 1) return stream.chance(0.5);
  if (type == 2) return stream.log_uniform(1e-30, 1e30) - 1;
  if (type == 3) return random_text(stream);
  Json::Array items;
  Json object = Json::object();
  for (std::uint32_t n = stream.below(5); n > 0; --n) {
    items.push_back(random_json(stream, depth - 1));
    object.set(random_text(stream), items.back());
  }
  return type == 4 ? Json(items) : object;
}

// The numbers are from appendix B of RFC 8785, and the document from the test data of its reference implementation,
// cyberphone/json-canonicalization.
TEST(CanonicalJson, MatchesADocumentAndTheEdgeNumbersOfRfc8785) {
  EXPECT_EQ(parse_json(R"({"numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
                           "literals": [null, true, false]})")
                ->canonical(),
            R"({"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27]})");
  EXPECT_EQ(number_text(double_from_hex("7fefffffffffffff")), "1.7976931348623157e+308");
  EXPECT_EQ(number_text(double_from_hex("4430000000000000")), "295147905179352830000");
  EXPECT_EQ(number_text(double_from_hex("44b52d02c7e14af5")), "9.999999999999997e+22");
  EXPECT_EQ(number_text(double_from_hex("44b52d02c7e14af6")), "1e+23");
  EXPECT_EQ(number_text(double_from_hex("3eb0c6f7a0b5ed8c")), "9.999999999999997e-7");
  EXPECT_EQ(number_text(double_from_hex("43143ff3c1cb0959")), "1424953923781206.2");
}

// From the number file of cyberphone/json-canonicalization.
TEST(CanonicalJson, PrintsAndReadsAFewPublishedNumbers) {
  for (const auto& [hex, expected] : {std::pair{"c46696695dbd1cc3", "-3.3333333333333335e+21"},
                                      {"c3fce97ca0f21056", "-33333333333333336000"},
                                      {"0010000000000021", "2.2250738585072177e-308"},
                                      {"722efe90e41c730e", "1.0333554780848162e+242"},
                                      {"3fba25c6ec3a3693", "0.10213893191595451"}}) {
    EXPECT_EQ(number_text(double_from_hex(hex)), expected);
    EXPECT_EQ(parse_decimal(expected), double_from_hex(hex));
  }
}

TEST(CanonicalJson, MatchesAllTheDocumentsAndNumbersOfRfc8785) {
  ORRERY_SHARED_DATA_OR_SKIP(text, "vectors/jcs.json");
  const Json vectors = *parse_json(text);
  for (const Json& document : *vectors["documents"].as_array()) {
    const Result<Json> json = parse_json(*document["input_text"].as_string());
    ASSERT_TRUE(json) << json.error().message;
    EXPECT_EQ(json->canonical(), *document["output_text"].as_string());
  }
  for (const Json& number : *vectors["appendix_b"].as_array()) {
    const std::string* expected = number["text"].as_string();
    EXPECT_EQ(number_text(double_from_hex(*number["ieee754_hex"].as_string())),
              expected != nullptr ? *expected : "null");
  }
}

TEST(CanonicalJson, PrintsAndReadsTenThousandPublishedNumbers) {
  ORRERY_SHARED_DATA_OR_SKIP(text, "vectors/jcs_numbers_10k.txt");
  std::istringstream lines(text);
  int count = 0;
  for (std::string hex, expected; std::getline(lines, hex, ',') && std::getline(lines, expected); ++count) {
    ASSERT_EQ(number_text(double_from_hex(hex)), expected);
    ASSERT_EQ(parse_decimal(expected), double_from_hex(hex));
  }
  EXPECT_EQ(count, 10000);
}

TEST(CanonicalJson, SwitchesToExponentsWhereJavaScriptDoes) {
  EXPECT_EQ(Json(Json::Array{1e21, 1e20, 1e-6, 1e-7, -0.0, -1.5, 5e-324}).canonical(),
            "[1e+21,100000000000000000000,0.000001,1e-7,0,-1.5,5e-324]");
}

// Of any length and size, and often at or beside a power of ten or a tie.
double draw_decimal(Stream& stream) {
  const std::array<std::string, 4> kinds = {
      "99999999999999999", "10000000000000001", "12345650000000000",
      std::to_string(stream.next()) + std::to_string(1'000'000'000U + stream.next() / 2)};
  const std::string& digits = kinds[stream.below(4)];
  const std::string kept = digits.substr(0, 1 + stream.below(17));
  const double size = std::stod("0." + kept + "e" + std::to_string(stream.between(-14, 34)));
  const double beside = std::bit_cast<double>(std::bit_cast<std::int64_t>(size) + stream.between(-1, 1));
  return stream.chance(0.2) ? -beside : beside;
}

// Without sign, point, exponent, or zeros at either end.
std::string digits_of(std::string number) {
  number.erase(std::min(number.find('e'), number.size()));
  std::erase_if(number, [](char c) { return c == '.' || c == '-'; });
  number.erase(0, number.find_first_not_of('0'));
  return number.erase(number.find_last_not_of('0') + 1);
}

TEST(CanonicalJson, PrintsTheStandardLibrarysShortestDigitsInJavaScriptsLayout) {
  Stream stream(Seed::root("shortest"));
  for (int i = 0; i < 40000; ++i) {
    const double number = draw_decimal(stream);
    const std::string text = number_text(number);
    std::array<char, 32> shortest{};
    std::to_chars(shortest.data(), &shortest.back(), number, std::chars_format::scientific);
    ASSERT_EQ(std::stod(text), number) << text;
    ASSERT_EQ(digits_of(text), digits_of(shortest.data())) << text;
    ASSERT_EQ(text.find('e') == std::string::npos, std::abs(number) >= 1e-6 && std::abs(number) < 1e21) << text;
    const std::string front = text.substr(number < 0 ? 1 : 0, text.find('e') - (number < 0 ? 1 : 0));
    ASSERT_TRUE(front[0] != '.' && (front[0] != '0' || front[1] == '.')) << text;
    ASSERT_TRUE(front.find('.') == std::string::npos || (front.back() != '0' && front.back() != '.')) << text;
  }
}

TEST(Rounding, KeepsTheDigitsThatTheStandardLibraryDoesAndTakesATieUpward) {
  Stream stream(Seed::root("significant"));
  for (int i = 0; i < 40000; ++i) {
    const double number = draw_decimal(stream);
    const int digits = stream.between(1, 8);
    const auto rounded = [&](double nudge) {
      std::array<char, 32> text{};
      std::snprintf(text.data(), text.size(), "%.*e", digits - 1, number * nudge);
      return std::stod(text.data());
    };
    // The two differ only at a tie.
    ASSERT_THAT(significant(number, digits), testing::AnyOf(rounded(1 - 1e-14), rounded(1 + 1e-14))) << number;
  }
  EXPECT_EQ(significant(1234565), 1234570);
  EXPECT_EQ(significant(-1234565), -1234560);
  EXPECT_EQ(to_places(2.5, 0), 3);
  EXPECT_EQ(to_places(-0.125, 2), -0.12);
  EXPECT_FALSE(std::signbit(significant(-0.0)) || std::signbit(to_places(-0.001, 2)));
}

TEST(CanonicalJson, SortsKeysByUtf16AndKeepsTheLastOfTwo) {
  EXPECT_EQ(Json::object({{"\uFB33", 1}, {"😂", 2}, {"a", 3}, {"a", 4}}).canonical(), "{\"a\":4,\"😂\":2,\"\uFB33\":1}");
}

TEST(Json, ReadsBackWhatItWritesInEitherLayout) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed) {
    Stream stream(Seed::root(std::to_string(seed)));
    const Json json = random_json(stream, 4);
    RC_ASSERT(*parse_json(json.canonical()) == json);
    RC_ASSERT(*parse_json(json.indented()) == json);
  }));
}

TEST(Json, RefusesEveryTruncationOfADocument) {
  const std::string text = R"({"a":[1.5e3,true,null,"\ud83d\ude02é"],"b":{}})";
  ASSERT_TRUE(parse_json(text));
  for (std::size_t size = 0; size < text.size(); ++size) {
    const std::vector<char> cut(text.data(), text.data() + size);
    EXPECT_FALSE(parse_json({cut.data(), size})) << size;
  }
}

TEST(Json, NamesTheCauseAndThePlaceOfAFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\n  \"é\": x}", "line 2, column 8: expected a value"},
      {"\xef\xbb\xbf{}", "byte-order mark"},
      {"[1,]", "trailing comma"},
      {"{\"a\":1,}", "trailing comma"},
      {"{// note\n}", "no comments"},
      {R"({"a":1,"a":2})", "column 8: the key 'a' is given twice"},
      {"{'a':1}", "double quotes"},
      {"01", "not a JSON number"},
      {"1.", "not a JSON number"},
      {"1e999", "past the range"},
      {R"("\ud800")", "surrogate"},
      {R"("\udc00\ud800")", "surrogate"},
      {"\"\xc0\xaf\"", "not UTF-8"},
      {"\"a\tb\"", "must be escaped"},
      {"1 2", "expected the end"},
      {std::string(100000, '['), "deeper than the limit of 32"},
  };
  for (const auto& [text, cause] : cases) {
    const Result<Json> json = parse_json(text);
    ASSERT_FALSE(json) << text;
    EXPECT_THAT(json.error().message, testing::HasSubstr(cause));
  }
  EXPECT_TRUE(parse_json(std::string(kMaxJsonDepth, '[') + std::string(kMaxJsonDepth, ']')));
}

TEST(Decimals, AreRoundedAsTheCLibraryRoundsThem) {
  Stream stream(Seed::root("decimals"));
  for (int i = 0; i < 20000; ++i) {
    std::string text = std::to_string(stream.next() >> (i % 32)) + ".";
    text += std::to_string(stream.next() >> (i % 29)) + "e";
    text += std::to_string(stream.between(-30, 30));
    ASSERT_EQ(parse_decimal(text), std::stod(text)) << text;
  }
  for (const char* text : {"", ".", "-", "1e", "0x10", "nan", "inf", "1,5", " 1", "1e400"}) {
    EXPECT_EQ(parse_decimal(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace orrery
