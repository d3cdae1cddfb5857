#include "procedural/star/evolution.h"
#include "procedural/star/photometry.h"
#include "procedural/star/spectral_type.h"
#include "tests/universes.h"

namespace orrery {
namespace {

TEST(Evolution, AStarOfTheSunsMassAndAgeIsTheSun) {
  const StarState star = evolved_star(1, 4.6e9, 0);
  EXPECT_NEAR(star.luminosity_w / kSunLuminosityW, 1, 0.02);
  EXPECT_NEAR(star.radius_m / kSunRadiusM, 1, 0.02);
  EXPECT_NEAR(star.absolute_mag, 4.82, 0.03);
  EXPECT_NEAR(color_index_of(star.temperature_k), 0.65, 0.01);
  EXPECT_EQ(spectral_type_of(star), "G2V");
}

TEST(Evolution, MassAndAgeDecideAStarsFate) {
  EXPECT_EQ(evolved_star(0.04, 3e9, 0).kind, StarKind::brown_dwarf);
  EXPECT_EQ(evolved_star(0.3, 13e9, 0).kind, StarKind::main_sequence);
  EXPECT_EQ(evolved_star(1, 11.9e9, 0).kind, StarKind::giant);
  EXPECT_EQ(evolved_star(2, 5e9, 0).kind, StarKind::white_dwarf);
  EXPECT_EQ(evolved_star(12, 1e8, 0).kind, StarKind::neutron_star);
  EXPECT_EQ(evolved_star(40, 1e8, 0).kind, StarKind::black_hole);
}

TEST(Evolution, EveryTrackCoversAllAgesWithoutAGap) {
  for (double mass = kLightestBodySuns; mass < kHeaviestStarSuns; mass *= 1.03) {
    double age_yr = 0;
    for (const Stage& stage : track_of(mass)) {
      ASSERT_EQ(stage.from_yr, age_yr) << mass;
      ASSERT_GT(stage.to_yr, stage.from_yr) << mass;
      age_yr = stage.to_yr;
    }
    EXPECT_GE(age_yr, kOldestStarYr) << mass;
  }
}

TEST(Photometry, DistanceAndDustDimAndDustReddens) {
  EXPECT_NEAR(apparent_mag(4.82, kAuM / kLightYearM, 0), -26.75, 0.01);
  EXPECT_NEAR(apparent_mag(1, 100 * kParsecLy, 0.5), 6.5, 1e-9);
  EXPECT_NEAR(reach_ly(1, 6), 100 * kParsecLy, 1e-9);
  EXPECT_NEAR(color_index_of(9700, 3.1), 1, 1e-9);
  EXPECT_NEAR(absolute_mag_of(luminosity_w_at(12.3, 3200), 3200), 12.3, 1e-9);
}

TEST(SpectralType, ItIsReadAsCatalogsWriteIt) {
  const auto type_of = [](const char* text) {
    return read_spectral_type(text).value_or(SpectralReading{"none", 0, {}});
  };
  EXPECT_EQ(type_of("gK0").type, "K0III");
  EXPECT_EQ(type_of("gK0").kind, StarKind::giant);
  EXPECT_EQ(type_of("dF5").type, "F5V");
  EXPECT_EQ(type_of("sdM1").type, "M1VI");
  EXPECT_EQ(type_of("k-m").type, "K-m");
  EXPECT_EQ(type_of("F5IV-V").kind, StarKind::main_sequence);
  EXPECT_EQ(type_of("M2Ib+B3V").kind, StarKind::giant);
  EXPECT_EQ(type_of("A0m...").kind, std::nullopt);
  EXPECT_EQ(type_of("L1V").kind, StarKind::brown_dwarf);
  EXPECT_EQ(type_of("N0").type, "C-N0");
  EXPECT_NEAR(type_of("DA1.9").temperature_k, 26500, 100);
  EXPECT_NEAR(type_of("M5.5V").temperature_k, 2900, 100);
  EXPECT_EQ(type_of("Pec").type, "none");
  EXPECT_EQ(type_of("").type, "none");
}

}  // namespace
}  // namespace orrery
