// One direction has one elevation and one cover, however it is asked for.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <tuple>

#include "procedural/terrain/noise.h"
#include "tests/procedural/terrain/bodies.h"

namespace orrery {
namespace {

// Remembers each cube point's sample, and counts how often one came again.
class SeenSamples {
 public:
  void add(const Terrain& terrain, PatchId id) {
    const std::unique_ptr<Patch> patch = patch_at(terrain, id);
    for (int row = 0; row <= kPatchCells; ++row) {
      for (int column = 0; column <= kPatchCells; ++column) {
        const Vec3 point = cube_point(id, column / 64.0, row / 64.0);
        const GroundSample sample = {elevation_in(*patch, column, row), cover_in(*patch, column, row)};
        const auto [place, fresh] = seen_.emplace(std::tuple(point.x, point.y, point.z), sample);
        if (fresh) continue;
        ++repeats;
        const bool same = std::bit_cast<std::uint32_t>(sample.elevation_m) ==
                              std::bit_cast<std::uint32_t>(place->second.elevation_m) &&
                          sample.cover == place->second.cover;
        ASSERT_TRUE(same) << to_string(id) << " column " << column << " row " << row;
      }
    }
  }

  int repeats = 0;

 private:
  std::map<std::tuple<double, double, double>, GroundSample> seen_;
};

bool same_bytes(const Patch& a, const Patch& b) {
  return std::bit_cast<std::array<char, kPatchBytes>>(a) == std::bit_cast<std::array<char, kPatchBytes>>(b);
}

TEST(OneField, TheSixFacesAgreeAlongAllTwelveEdgesAndAtAllEightCorners) {
  for (const Address& body : landing_bodies()) {
    SeenSamples seen;
    for (int face = 0; face < 6; ++face) seen.add(*terrain_at(body), {face, 0, 0, 0});
    EXPECT_EQ(seen.repeats, 12 * 63 + 8 * 2);
  }
}

TEST(OneField, TheThreePatchesAtEachCornerAgreeAtFineLevels) {
  for (const int level : {9, 24}) {
    SeenSamples seen;
    const int last = (1 << level) - 1;
    for (int n = 0; n < 24; ++n) seen.add(*terrain_at(sol_body("3")), {n / 4, level, n % 2 * last, n / 2 % 2 * last});
    EXPECT_EQ(seen.repeats, 8 * (3 * 64 + 2));
  }
}

TEST(OneField, NeighboursAgreeAlongTheirSharedEdges) {
  Stream stream(Seed::root("edges"));
  for (const Address& body : landing_bodies()) {
    const PatchId id = patch_holding(stream.direction(), 3 + static_cast<int>(stream.below(22)));
    SeenSamples seen;
    seen.add(*terrain_at(body), id);
    for (const Side side : kSides) seen.add(*terrain_at(body), neighbor_of(id, side));
    EXPECT_EQ(seen.repeats, 4 * 65);
  }
}

TEST(OneField, ABorderHoldsItsNeighboursSamples) {
  const std::shared_ptr<const Terrain> moon = terrain_at(sol_body("2.0"));
  const std::unique_ptr<Patch> left = patch_at(*moon, {4, 7, 40, 90});
  const std::unique_ptr<Patch> right = patch_at(*moon, {4, 7, 41, 90});
  for (int row = -2; row <= 66; ++row) {
    for (int column = -2; column <= 2; ++column)
      ASSERT_EQ(elevation_in(*left, 64 + column, row), elevation_in(*right, column, row));
  }
}

TEST(OneField, AParentAgreesWithItsChildDownToLevel24) {
  const std::vector<Vec3> places = random_directions(6, "descent");
  for (std::size_t i = 0; i < places.size(); ++i) {
    SeenSamples seen;
    for (int level = 0; level <= kMaxPatchLevel; ++level)
      seen.add(*terrain_at(landing_bodies()[i]), patch_holding(places[i], level));
    EXPECT_EQ(seen.repeats, kMaxPatchLevel * 33 * 33);
  }
}

TEST(OneField, PointQueriesInAnyOrderEqualThePatchBorderIncluded) {
  std::mt19937 random(1);
  for (const Address& body : landing_bodies()) {
    for (const PatchId id : {PatchId{1, 0, 0, 0}, PatchId{2, 11, 700, 2047}, PatchId{5, 24, 1234567, 7654321}}) {
      const std::unique_ptr<Patch> patch = patch_at(*terrain_at(body), id);
      std::vector<int> order(kPatchElevations);
      std::iota(order.begin(), order.end(), 0);
      std::shuffle(order.begin(), order.end(), random);
      std::vector<Vec3> directions;
      directions.reserve(order.size());
      for (const int n : order)
        directions.push_back(patch_direction(id, (n % 69 - 2) / 64.0, (std::floor(n / 69.0) - 2) / 64.0));
      const std::vector<GroundSample> samples = samples_at(*terrain_at(body), directions);
      for (std::size_t i = 0; i < order.size(); ++i) {
        const int column = order[i] % 69 - 2;
        const int row = order[i] / 69 - 2;
        ASSERT_EQ(samples[i].elevation_m, elevation_in(*patch, column, row));
        if (column < 0 || column > 64 || row < 0 || row > 64) continue;
        ASSERT_EQ(samples[i].cover, cover_in(*patch, column, row));
      }
    }
  }
}

TEST(OneField, OnePointAloneEqualsItInABatchAtAnyLength) {
  const std::shared_ptr<const Terrain> mars = terrain_at(sol_body("3"));
  const std::vector<Vec3> directions = random_directions(100);
  const std::vector<GroundSample> batch = samples_at(*mars, directions);
  for (std::size_t i = 0; i < directions.size(); ++i) {
    for (const double scale : {1.0, 0x1p-900, 0x1p900}) {
      const GroundSample alone = samples_at(*mars, {directions[i] * scale})[0];
      ASSERT_EQ(alone.elevation_m, batch[i].elevation_m);
      ASSERT_EQ(alone.cover, batch[i].cover);
    }
  }
}

TEST(OneField, NoiseAt200PointsIsTheSameInOrderAndShuffled) {
  const std::vector<Vec3> points = random_directions(200);
  const auto fbm = [&](std::size_t i) {
    return fbm_at(Seed::root("noise"), 0.3, 6, points[i], supported_simd().back());
  };
  std::vector<float> in_order;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < points.size(); ++i) {
    in_order.push_back(fbm(i));
    order.push_back(i);
  }
  std::shuffle(order.begin(), order.end(), std::mt19937(2));
  for (const std::size_t i : order) ASSERT_EQ(fbm(i), in_order[i]);
  EXPECT_GT(*std::max_element(in_order.begin(), in_order.end()), 0.5);
  EXPECT_LT(*std::min_element(in_order.begin(), in_order.end()), -0.5);
}

// A universe with no memo and no shortcuts works everything out afresh for every patch.
void expect_shortcuts_change_nothing(const std::vector<Address>& bodies, int patches_each) {
  const std::shared_ptr<const Universe> plain =
      *Universe::create({}, {.simd = {}, .memoized_bodies = 0, .shortcuts = false});
  Stream stream(Seed::root("shortcuts"));
  for (const Address& body : bodies) {
    for (int n = 0; n < patches_each; ++n) {
      const Vec3 direction = stream.direction();
      const Address patch = body.with_patch(patch_holding(direction, stream.between(0, n % 2 == 0 ? 12 : 24)));
      ASSERT_TRUE(*plain->bytes(patch) == *default_universe().bytes(patch)) << to_string(patch);
    }
  }
}

TEST(Shortcuts, ChangeNoByteOnTheLandingBodies) { expect_shortcuts_change_nothing(landing_bodies(), 30); }
TEST(Shortcuts, ChangeNoByteOnAnyOfSolsBodies) {
  expect_shortcuts_change_nothing(solid_bodies_of(sol_body("0").system_address()), 3);
}
TEST(Shortcuts, ChangeNoByteOn300GeneratedBodies) { expect_shortcuts_change_nothing(generated_bodies(300), 1); }

TEST(Simd, EveryTargetGivesTheSameSketchAndPatches) {
  std::vector<Address> bodies = generated_bodies(14);
  for (const Address& body : landing_bodies()) bodies.push_back(body);
  Stream stream(Seed::root("targets"));
  for (const Address& body : bodies) {
    const Vec3 direction = stream.direction();
    const PatchId id = patch_holding(direction, stream.between(0, 16));
    const std::unique_ptr<Patch> best = patch_at(*terrain_at(body), id);
    for (const Simd simd : supported_simd()) {
      EXPECT_TRUE(same_bytes(*best, *patch_at(Terrain(terrain_at(body)->facts(), seed_at(body), simd), id)))
          << to_string(body.with_patch(id)) << " on " << name_of(simd);
    }
  }
}

TEST(PointQueries, ADirectionThatIsZeroOrNotFiniteIsRefusedByItsIndex) {
  const std::shared_ptr<const Terrain> moon = terrain_at(sol_body("2.0"));
  const auto message_for = [&](Vec3 bad) {
    std::vector<GroundSample> samples(2);
    return moon->sample(std::vector<Vec3>{{1, 0, 0}, bad}, samples).value_or(Error{}).message;
  };
  EXPECT_THAT(message_for({0, -0.0, 0}), testing::HasSubstr("direction 1 is zero"));
  EXPECT_THAT(message_for({1, std::nan(""), 0}), testing::HasSubstr("direction 1 is not finite"));
  EXPECT_THAT(message_for({1, 0, HUGE_VAL}), testing::HasSubstr("direction 1 is not finite"));
  EXPECT_EQ(message_for({5e-324, 0, 0}), "");
}

TEST(PointQueries, ANormalLeansAwayFromTheRisingGround) {
  const std::shared_ptr<const Terrain> moon = terrain_at(sol_body("2.0"));
  const std::vector<Vec3> directions = random_directions(200);
  std::vector<Vec3> normals(directions.size());
  ASSERT_FALSE(moon->normals(directions, normals, 20));
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const Vec3 east = east_of(directions[i]);
    const Vec3 step = east * (10 / moon->facts().radii_m.x);
    const std::vector<GroundSample> ends = samples_at(*moon, {directions[i] - step, directions[i] + step});
    EXPECT_NEAR(length(normals[i]), 1, 1e-12);
    EXPECT_NEAR(-dot(normals[i], east) / dot(normals[i], directions[i]),
                (ends[1].elevation_m - ends[0].elevation_m) / 20, 0.01);
  }
}

}  // namespace
}  // namespace orrery
