#include "procedural/base/text.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "procedural/base/result.h"
#include "procedural/base/simd.h"

namespace orrery {
namespace {

TEST(Utf8, ReadsBackEveryCodePointButSurrogates) {
  for (char32_t point = 0; point <= 0x10ffff; ++point) {
    std::string text;
    append_utf8(text, point);
    std::size_t offset = 0;
    const bool surrogate = point >= 0xd800 && point <= 0xdfff;
    ASSERT_EQ(next_code_point(text, offset), surrogate ? std::nullopt : std::optional(point));
    ASSERT_EQ(offset, surrogate ? 1 : text.size());
  }
}

TEST(Utf8, FindsOverlongCutAndStrayBytes) {
  for (const char* bad : {"\xc0\xaf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xe2\x82", "\x80"}) {
    EXPECT_EQ(find_invalid_utf8(std::string("é") + bad), 2U);
  }
  EXPECT_EQ(find_invalid_utf8("é🌍"), std::nullopt);
}

TEST(Utf16, UnitsAreThoseOfJavaScript) {
  std::u16string units;
  for_each_utf16_unit("aé🌍\xff", [&](std::uint32_t unit) { units += static_cast<char16_t>(unit); });
  EXPECT_EQ(units, u"aé🌍\ufffd");
}

TEST(InQuotes, GivesOneShortLineOfUtf8WhateverTheBytes) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string shown = in_quotes(bytes, 20);
    RC_ASSERT(!find_invalid_utf8(shown).has_value());
    RC_ASSERT(std::none_of(shown.begin(), shown.end(), [](unsigned char c) { return c < 0x20 || c == 0x7f; }));
    RC_ASSERT(shown.size() <= 20 * 12 + 5U);
  }));
  EXPECT_EQ(in_quotes("é\033[2J"), "'é\\x1b[2J'");
  EXPECT_EQ(in_quotes("ééé", 2), "'éé...'");
}

TEST(NearestWord, FindsSlipsAndMissingUnitsButNotStrangers) {
  const std::array<std::string_view, 3> keys = {"mass_kg", "radius_m", "name"};
  EXPECT_EQ(nearest_word("raduis_m", keys), "radius_m");
  EXPECT_EQ(nearest_word("NAME", keys), "name");
  EXPECT_EQ(nearest_word("mass", keys), "mass_kg");
  EXPECT_EQ(nearest_word("population", keys), std::nullopt);
}

TEST(Names, OfErrorCodesAndSimdTargetsReadBack) {
  for (int i = 0; i <= static_cast<int>(ErrorCode::internal); ++i) {
    EXPECT_EQ(error_code_named(name_of(static_cast<ErrorCode>(i))), static_cast<ErrorCode>(i));
  }
  EXPECT_EQ(name_of(ErrorCode::stale_stamp), "stale_stamp");
  EXPECT_EQ(error_code_named("teapot"), std::nullopt);
  for (const Simd simd : supported_simd()) EXPECT_EQ(*simd_named(name_of(simd)), simd);
  EXPECT_EQ(*simd_named("auto"), supported_simd().back());
  EXPECT_EQ(simd_named("mmx").error().code, ErrorCode::bad_message);
}

}  // namespace
}  // namespace orrery
