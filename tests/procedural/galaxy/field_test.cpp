#include "procedural/document/document.h"
#include "procedural/galaxy/luminosity_function.h"
#include "tests/universes.h"

namespace orrery {
namespace {

const GalaxyField& plain_field() { return plain_universe().atlas().galaxy().field(); }

TEST(GalaxyField, TheGalaxyHoldsSomeSeventyBillionSystems) {
  const Json galaxy = record_at(plain_universe(), Address());
  EXPECT_NEAR(*galaxy["systems"].as_number(), 70e9, 7e9);
  EXPECT_EQ(items_of(galaxy["bands"]).size(), std::size_t{kBandCount});
  for (const Population population : kPopulations) {
    double sum = 0;
    for (int band = 0; band < kBandCount; ++band) sum += band_share(population, band);
    EXPECT_NEAR(sum, 1, 1e-12);
  }
}

TEST(GalaxyField, NoPlaceInACellIsDenserThanTheCellsEnvelope) {
  Stream stream(Seed::root("envelope"));
  for (int trial = 0; trial < 20000; ++trial) {
    const Vec3 direction = stream.direction();
    const Vec3 place = direction * stream.log_uniform(10, 90000);
    const CellId cell = cell_holding(stream.between(0, kBandCount - 1), place);
    for (const Population population : kPopulations) {
      const Envelope envelope = plain_field().envelope(population, cell);
      ASSERT_LE(envelope.peak > 0 ? plain_field().keep_chance(population, envelope, place) : 0, 1 + 1e-12)
          << to_string(cell);
    }
  }
}

TEST(GalaxyField, CellsFollowItEvenWhereTheyAreLargerThanItsFeatures) {
  for (const Vec3 place : {Vec3{-22100, 0, 300}, Vec3{500, 300, 0}, Vec3{-26000, 2500, 0}}) {
    for (const int band : {2, 5}) {
      const Sphere sphere = {place, 3 * cell_size_ly(band)};
      double count = 0;
      const ShouldStop never;
      Sweep(plain_universe().atlas().galaxy(), never).visit(band, sphere, [&](const Listing&) { ++count; });
      const double expected = estimate_systems(plain_field(), band, sphere);
      EXPECT_NEAR(count, expected, 0.06 * expected + 3 * math::sqrt(expected));
    }
  }
}

TEST(GalaxyField, YoungStarsAndDustLieInFourArms) {
  constexpr int kSteps = 720;
  int arms = 0;
  bool in_arm = false;
  const double floor = plain_field().density(Population::arms, {kSolPositionLy.x, 0, 0});
  for (int step = 0; step < kSteps; ++step) {
    const Vec3 place = direction_at(0, math::kPi + math::kTau * step / kSteps) * -kSolPositionLy.x;
    const bool now = plain_field().density(Population::arms, place) > 1.01 * floor;
    arms += now && !in_arm ? 1 : 0;
    in_arm = now;
  }
  EXPECT_EQ(arms, 4);
  EXPECT_GT(plain_field().extinction_mag(kSolPositionLy, {0, 0, 0}), 15);
  EXPECT_LT(plain_field().extinction_mag(kSolPositionLy, kSolPositionLy + Vec3{0, 30000, 0}), 0.15);
}

TEST(GalaxyField, TheBulgeIsABarWithAFlatCore) {
  const Vec3 along = plain_field().bar_direction();
  const Vec3 across = cross(along, {0, 1, 0});
  EXPECT_GT(plain_field().density(Population::bulge, along * 5000),
            5 * plain_field().density(Population::bulge, across * 5000));
  EXPECT_NEAR(plain_field().density(across * 100) / plain_field().density({0, 0, 0}), 1, 0.01);
  EXPECT_GT(longitude_rad_of(along * 5000 - kSolPositionLy), 0);
}

TEST(GalaxyField, AgeAndMetalsFollowPlace) {
  const auto mean_at = [](const Sphere& sphere, double CellEntry::*fact) {
    const std::vector<SystemId> ids = systems_within(plain_universe(), sphere);
    double sum = 0;
    for (const SystemId& id : ids) sum += value_of(plain_universe().atlas().galaxy().generated(id)).*fact;
    return sum / static_cast<double>(ids.size());
  };
  const Sphere arm = {{-22100, 0, 300}, 40};
  const Sphere outskirts = {{-45000, 0, 0}, 100};
  const Sphere halo = {{0, 20000, 0}, 400};
  EXPECT_LT(mean_at(arm, &CellEntry::age_yr), 5e9);
  EXPECT_GT(mean_at(halo, &CellEntry::age_yr), 11e9);
  EXPECT_GT(mean_at(arm, &CellEntry::metallicity), mean_at(outskirts, &CellEntry::metallicity) + 0.2);
  EXPECT_LT(mean_at(halo, &CellEntry::metallicity), -1);
}

}  // namespace
}  // namespace orrery
