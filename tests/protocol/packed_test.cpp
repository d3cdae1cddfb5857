#include "protocol/packed.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cstring>
#include <limits>
#include <vector>

#include "procedural/base/random.h"

namespace orrery {
namespace {

// Slopes with noise of up to 2^roughness steps, and cover that is flat, graded or speckled by channel.
Patch made_up_patch(std::uint32_t seed, int roughness) {
  Stream stream(Seed::root(std::to_string(seed)));
  Patch patch;
  for (std::size_t i = 0; i < kPatchElevations; ++i) {
    const int steps = static_cast<int>(i % kElevationSide) * 37 + stream.between(-(1 << roughness), 1 << roughness);
    patch.elevation_m[i] = static_cast<float>(std::min(steps, 1 << 24)) / kElevationStepsPerMetre;
  }
  for (std::size_t i = 0; i < kPatchCovers; ++i) {
    const auto noise = [&](std::uint32_t bound) { return static_cast<std::uint8_t>(stream.below(bound)); };
    const auto grade = static_cast<std::uint8_t>(i / 9);
    patch.cover[i] = {0, 255, grade, noise(2), i > 3000 ? noise(256) : grade, noise(1 + seed % 256), noise(3), grade};
  }
  return patch;
}

// From a buffer of exactly this size, so that the address sanitizer sees any read past it.
Failure unpack_copy(std::string_view bytes, Patch& patch) {
  const std::vector<char> copy(bytes.begin(), bytes.end());
  return unpack_patch({copy.data(), copy.size()}, patch);
}

bool survives_packing(const Patch& patch) {
  const std::string packed = pack_patch(patch);
  Patch unpacked;
  return packed.size() <= kMaxPackedBytes && !unpack_copy(packed, unpacked) &&
         std::memcmp(static_cast<const void*>(&patch), &unpacked, kPatchBytes) == 0;
}

TEST(Packed, LosesNothingAtAnyRoughness) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed) { RC_ASSERT(survives_packing(made_up_patch(seed, seed % 25))); }));
}

TEST(Packed, CodesTheSteepestPossibleGround) {
  Patch patch{};
  for (std::size_t i = 0; i < kPatchElevations; ++i) patch.elevation_m[i] = i % 2 == 0 ? 32768 : -32768;
  EXPECT_TRUE(survives_packing(patch));
  EXPECT_LT(pack_patch(patch).size(), kPatchBytes / 2);
  // The widest jump between neighbouring blocks.
  patch = {};
  for (std::size_t i = 0; i < 16; ++i) patch.elevation_m[kElevationSide * 16 + i] = i % 2 == 0 ? 32768 : -32768;
  EXPECT_TRUE(survives_packing(patch));
}

TEST(Packed, StoresWhatItCannotCode) {
  for (const float odd : {-0.0F, 0.001F, 32769.0F, std::numeric_limits<float>::quiet_NaN()}) {
    Patch patch = made_up_patch(1, 3);
    patch.elevation_m.back() = odd;
    EXPECT_EQ(pack_patch(patch).size(), kMaxPackedBytes);
    EXPECT_TRUE(survives_packing(patch));
  }
  Patch noise = made_up_patch(2, 24);
  Stream stream(Seed::root("noise"));
  for (Cover& cover : noise.cover) cover = std::bit_cast<Cover>(std::array{stream.next(), stream.next()});
  EXPECT_TRUE(survives_packing(noise));
}

TEST(Packed, RefusesEveryTruncationAndAnyByteMore) {
  Patch odd{};
  odd.elevation_m[0] = 0.001F;
  Patch scratch;
  for (const Patch& patch : {Patch{}, made_up_patch(3, 4), odd}) {
    const std::string packed = pack_patch(patch);
    for (std::size_t size = 0; size < packed.size(); ++size) {
      ASSERT_TRUE(unpack_copy(std::string_view(packed).substr(0, size), scratch)) << size << " of " << packed.size();
    }
    EXPECT_TRUE(unpack_copy(packed + '\0', scratch));
  }
}

TEST(Packed, GivesAnErrorOrElevationsInRangeWhateverIsDamaged) {
  const std::string packed = pack_patch(made_up_patch(4, 20));
  Stream stream(Seed::root("damage"));
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string damaged = packed;
    const std::size_t place = stream.below(static_cast<std::uint32_t>(packed.size()));
    damaged.replace(place, 1 + i % 9, 1 + i % 9, static_cast<char>(i % 3 == 0 ? 0 : stream.next()));
    Patch patch;
    if (unpack_copy(damaged, patch)) {
      ++refused;
      continue;
    }
    for (const float elevation_m : patch.elevation_m) ASSERT_LE(std::abs(elevation_m), kMaxElevationM);
  }
  EXPECT_GT(refused, 500);
}

TEST(Packed, NamesAVersionThatItCannotRead) {
  std::string packed = pack_patch(Patch{});
  packed[0] = 9;
  Patch patch;
  EXPECT_THAT(unpack_patch(packed, patch)->message, testing::HasSubstr("version 9"));
}

}  // namespace
}  // namespace orrery
