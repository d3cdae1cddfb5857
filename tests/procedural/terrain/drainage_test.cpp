// Land drains as real land does, and water stays where it belongs.
#include <png.h>

#include <cstdio>
#include <map>

#include "procedural/terrain/drainage/drainage.h"
#include "procedural/terrain/kernel/kernel.h"
#include "procedural/terrain/sketch/sketch.h"
#include "tests/procedural/terrain/hollows.h"
#include "tests/shared_data.h"

namespace orrery {
namespace {

bool is_land(const GroundSample& sample) { return sample.water.kind != WaterKind::sea; }
bool is_river(const GroundSample& sample) { return sample.water.kind == WaterKind::river; }
bool is_lake(const GroundSample& sample) { return sample.water.kind == WaterKind::lake; }

// It prints the figures that docs/drainage.md quotes.
void expect_it_drains(const std::string& name, const Hollows& hollows) {
  SCOPED_TRACE(name);
  std::printf("%s: %.2f%% in hollows, %.2f%% deep, %.2f pits to a peak, median slope %.1f\n", name.c_str(),
              100 * hollows.share, 100 * hollows.deep_share, hollows.pits_per_peak, hollows.median_slope_deg);
  EXPECT_LE(hollows.share, 0.02);
  EXPECT_LE(hollows.deep_share, 0.005);
  EXPECT_LE(hollows.pits_per_peak, 0.75);
}

TEST(Hollows, TheMeasureFindsABowlAndAPeak) {
  HeightGrid grid = {7, 1, std::vector<int>(49, 20), std::vector<bool>(49)};
  grid.heights_m[2 * 7 + 2] = 5;
  grid.heights_m[4 * 7 + 4] = 30;
  const Hollows hollows = hollows_of(grid);
  EXPECT_DOUBLE_EQ(hollows.share, 1.0 / 25);
  EXPECT_DOUBLE_EQ(hollows.deep_share, 1.0 / 25);
  EXPECT_EQ(hollows.pits_per_peak, 1);
}

TEST(Hollows, RealRangesMeetTheLimitsThatOursMust) {
  const std::map<std::string, double> metres_per_step = {{"montblanc_93m.png", (4810 - 454) / 65535.0},
                                                         {"colorado_90m_feet.png", 0.3048},
                                                         {"appalachians_90m_feet.png", 0.3048}};
  for (const auto& [name, step_m] : metres_per_step) {
    ORRERY_SHARED_DATA_OR_SKIP(file, "elevation/" + name);
    png_image header{};
    header.version = PNG_IMAGE_VERSION;
    ASSERT_NE(png_image_begin_read_from_memory(&header, file.data(), file.size()), 0);
    header.format = PNG_FORMAT_LINEAR_Y;
    std::vector<std::uint16_t> pixels(std::size_t{header.width} * header.height);
    ASSERT_NE(png_image_finish_read(&header, nullptr, pixels.data(), 0, nullptr), 0);
    const std::size_t side = std::min({header.width, header.height, 648U});
    HeightGrid grid = {static_cast<int>(side), 92.6, {}, std::vector<bool>(side * side)};
    for (std::size_t n = 0; n < side * side; ++n)
      grid.heights_m.push_back(static_cast<int>(std::lround(pixels[n / side * header.width + n % side] * step_m)));
    const Hollows hollows = hollows_of(grid);
    expect_it_drains(name, hollows);
    EXPECT_GT(hollows.share, 0.003);
  }
}

TEST(Hollows, WetRangesAndPlainsDrain) {
  for (const std::string seed : {"a", "b"}) {
    const std::unique_ptr<Terrain> earth = another_earth(seed);
    const auto wet = [](const GroundSample& s) { return rain_mm_yr_of(s) > 700 && s.cover.ice == 0; };
    const Hollows range = hollows_of(grid_around(
        *earth, places_where(*earth, 1, [&](const GroundSample& s) { return wet(s) && s.elevation_m > 2800; }).at(0)));
    expect_it_drains("a range of seed " + seed, range);
    EXPECT_NEAR(range.median_slope_deg, 23, 9);
    const Vec3 plain = places_where(*earth, 1, [&](const GroundSample& s) {
                         return wet(s) && std::abs(s.elevation_m - 150) < 50;
                       }).at(0);
    expect_it_drains("a plain of seed " + seed, hollows_of(grid_around(*earth, plain)));
  }
}

// Gives how many end in the sea.
int expect_rivers_run_down(const Terrain& terrain, const std::vector<Vec3>& places) {
  int to_sea = 0;
  for (const Vec3 place : places) {
    const River river = *terrain.river(place);
    to_sea += river.end == RiverEnd::sea ? 1 : 0;
    std::vector<Vec3> course;
    for (const RiverPoint& point : river.points) course.push_back(point.direction);
    const std::vector<GroundSample> samples = samples_at(terrain, course);
    EXPECT_GT(river.points[0].catchment_km2, 0);
    if (samples[0].water.kind == WaterKind::none) {
      EXPECT_TRUE(course.size() == 1 && river.end == RiverEnd::dry);
      continue;
    }
    for (std::size_t i = 1; i < course.size(); ++i) {
      const bool falls = samples[i].water_m <= samples[i - 1].water_m;
      const bool wet = samples[i].water_m > samples[i].elevation_m && samples[i].water_m == river.points[i].water_m;
      const bool grows = river.points[i].catchment_km2 >= river.points[i - 1].catchment_km2;
      const bool near =
          length(course[i] - course[i - 1]) < 4.0 * terrain.sketch().relief.node_spacing_m / terrain.facts().radii_m.x;
      if (!(falls && wet && grows && near)) {
        ADD_FAILURE() << "point " << i << ": falls " << falls << ", wet " << wet << ", grows " << grows << ", near "
                      << near;
        break;
      }
    }
    if (river.end == RiverEnd::dry) {
      const std::vector<GroundSample> around =
          samples_at(terrain, square_around(terrain, course.back(), 48, terrain.sketch().relief.node_spacing_m / 6));
      EXPECT_TRUE(std::ranges::any_of(
          around, [](const GroundSample& s) { return s.climate.biome == Biome::salt_flat || s.cover.ice > 200; }))
          << "a river ends in the open, at " << samples.back().water_m << " m";
    } else {
      EXPECT_EQ(samples.back().water.kind, river.end == RiverEnd::sea ? WaterKind::sea : WaterKind::lake);
    }
  }
  return to_sea;
}

TEST(Rivers, OnEarthMostReachTheSeaAndLakesAndDesertsHaveTheirShares) {
  for (const std::string seed : {"", "a", "b"}) {
    SCOPED_TRACE(seed);
    const std::shared_ptr<const Terrain> earth = seed.empty() ? terrain_at(sol_body("2")) : another_earth(seed);
    std::vector<Vec3> land = places_where(*earth, 20'000, is_land);
    const std::vector<GroundSample> samples = samples_at(*earth, land);
    const auto share = [&](auto passes) {
      return static_cast<double>(std::ranges::count_if(samples, passes)) / static_cast<double>(samples.size());
    };
    EXPECT_NEAR(share(is_lake), 0.03, 0.02);
    EXPECT_NEAR(share([](const GroundSample& s) { return rain_mm_yr_of(s) < 250; }), 0.3, 0.1);
    land.resize(150);
    EXPECT_NEAR(expect_rivers_run_down(*earth, land) / 150.0, 0.8, 0.1);
  }
}

TEST(Rivers, RunDownOnTitanAndOnWorldsThatAreLockedOrHaveNoSea) {
  const std::shared_ptr<const Terrain> titan = terrain_at(sol_body("5.5"));
  EXPECT_GT(expect_rivers_run_down(*titan, places_where(*titan, 30, is_river)), 0);
  const std::unique_ptr<Terrain> locked = another_earth("a", [](GroundFacts& facts) { facts.faces_star = true; });
  EXPECT_GT(expect_rivers_run_down(*locked, places_where(*locked, 60, is_land)), 20);
  const std::unique_ptr<Terrain> landlocked = another_earth("a", [](GroundFacts& facts) { facts.sea_share = 0; });
  expect_rivers_run_down(*landlocked, places_where(*landlocked, 30, is_land));
}

TEST(Rivers, LandWithNoStreamsDrainsToTheNearestWaterAndOnFromThere) {
  const std::shared_ptr<const Terrain> earth = terrain_at(sol_body("2"));
  const std::vector<Vec3> land = places_where(*earth, 20'000, is_land);
  std::vector<GroundProbe> probes(land.size());
  run_kernel(Simd::scalar, earth->sketch(), {.directions = land, .probes = probes, .drainage = earth->drainage()});
  std::vector<Vec3> streamless;
  for (std::size_t i = 0; i < land.size(); ++i) {
    if (earth->drainage()->cells[probes[i].cell].pattern == Cell::kNoPattern) streamless.push_back(land[i]);
  }
  ASSERT_GT(streamless.size(), 10U);
  EXPECT_GT(expect_rivers_run_down(*earth, streamless), 0.9 * static_cast<double>(streamless.size()));
}

TEST(Rivers, MarsHasDryValleysAndTheMoonNone) {
  const std::shared_ptr<const Terrain> mars = terrain_at(sol_body("3"));
  EXPECT_TRUE(places_where(*mars, 1, [](const GroundSample& s) { return s.water.kind != WaterKind::none; }).empty());
  double largest_km2 = 0;
  for (const Vec3 place : random_directions(20)) {
    const River river = *mars->river(place);
    EXPECT_EQ(river.end, RiverEnd::dry);
    EXPECT_GT(river.points.back().catchment_km2, 0);
    largest_km2 = std::max(largest_km2, river.points.back().catchment_km2);
  }
  EXPECT_GT(largest_km2, 1e5);
  EXPECT_EQ(terrain_at(sol_body("2.0"))->river({1, 0, 0}).error().code, ErrorCode::not_found);
}

// The least width of the water through a point, over several headings, up to 4 km.
double width_m_at(const Terrain& terrain, Vec3 place) {
  double least_m = 4000;
  for (int heading = 0; heading < 8; ++heading) {
    const Vec3 east = east_of(place) / terrain.facts().radii_m.x;
    const Vec3 way = east * std::cos(heading * math::kPi / 8) + cross(place, east) * std::sin(heading * math::kPi / 8);
    double width_m = 0;
    for (const double side : {-1, 1}) {
      std::vector<Vec3> line;
      for (int step = 0; step < 112; ++step) line.push_back(place + way * (side * 0.05 * std::pow(1.1, step)));
      const std::vector<GroundSample> samples = samples_at(terrain, line);
      width_m += 0.05 * std::pow(1.1, std::ranges::find_if_not(samples, is_river) - samples.begin());
    }
    least_m = std::min(least_m, width_m);
  }
  return least_m;
}

TEST(Rivers, BeginAsBrooksGrowWideAndFlowDownstream) {
  const std::shared_ptr<const Terrain> earth = terrain_at(sol_body("2"));
  const auto rainy = [](const GroundSample& s) {
    return s.water.kind == WaterKind::none && rain_mm_yr_of(s) > 900 && temperature_k_of(s) > 280;
  };
  std::vector<double> first_widths_m;
  double widest_m = 0;
  int downstream = 0;
  int flowing = 0;
  for (const Vec3 place : places_where(*earth, 30, rainy)) {
    const std::vector<RiverPoint> points = earth->river(place)->points;
    first_widths_m.push_back(width_m_at(*earth, points[0].direction));
    for (std::size_t i = 1; i + 1 < points.size(); i += 20) {
      const Vec3 at = points[i].direction;
      const GroundSample sample = samples_at(*earth, {at})[0];
      if (!is_river(sample) || sample.water.frozen != 0) continue;
      if (i + 21 >= points.size()) widest_m = std::max(widest_m, width_m_at(*earth, at));
      const Vec3 flow = east_of(at) * sample.water.flow_east + cross(at, east_of(at)) * sample.water.flow_north;
      downstream += dot(flow, points[i + 1].direction - points[i - 1].direction) > 0 ? 1 : 0;
      ++flowing;
    }
  }
  EXPECT_LT(quantile_of(first_widths_m, 0.1), 2);
  EXPECT_GT(widest_m, 200);
  EXPECT_GT(flowing, 100);
  EXPECT_GT(downstream, 0.97 * flowing);
}

// Halves the way from water to somewhere beyond it until it is at the edge, where the ground must meet the surface.
TEST(Lakes, AreLevelAndNeitherTheyNorRiversEndInAWallOfWater) {
  const std::unique_ptr<Terrain> cold = another_earth("b", [](GroundFacts& facts) { facts.temperature_k = 276; });
  std::vector<Vec3> inside = places_where(
      *cold, 2000, [](const GroundSample& s) { return is_lake(s) || is_river(s); }, 60'000);
  ASSERT_GT(inside.size(), 200U);
  const std::vector<GroundSample> start = samples_at(*cold, inside);
  std::vector<Vec3> outside = random_directions(inside.size(), "ways");
  for (std::size_t i = 0; i < inside.size(); ++i)
    outside[i] = inside[i] + outside[i] * std::ldexp(1.0, -5 - static_cast<int>(i % 6));
  for (int round = 0; round < 26; ++round) {
    std::vector<Vec3> middles;
    for (std::size_t i = 0; i < inside.size(); ++i) middles.push_back((inside[i] + outside[i]) / 2);
    const std::vector<GroundSample> samples = samples_at(*cold, middles);
    for (std::size_t i = 0; i < inside.size(); ++i) {
      const bool same =
          samples[i].water.kind != WaterKind::none && (is_river(start[i]) || samples[i].water_m == start[i].water_m);
      (same ? inside[i] : outside[i]) = middles[i];
    }
  }
  const std::vector<GroundSample> water = samples_at(*cold, inside);
  const std::vector<GroundSample> shore = samples_at(*cold, outside);
  for (std::size_t i = 0; i < inside.size(); ++i) {
    ASSERT_NEAR(std::max(shore[i].elevation_m, shore[i].water_m), water[i].water_m, 0.1) << i;
    if (is_lake(start[i]) && is_lake(shore[i])) {
      ASSERT_NEAR(shore[i].water_m, start[i].water_m, 0.1) << i;
    }
  }
}

// Six cells meet at a divide, and so do the edges that rivers cross and those that none does.
TEST(Divides, HaveNoStepAroundThemOnPlateausOrVolcanoes) {
  const std::unique_ptr<Terrain> earth = another_earth("c");
  const Drainage& drainage = *earth->drainage();
  int circled = 0;
  for (const Divide& divide : drainage.divides) {
    if (divide.slopes >> 24 == 0 || (divide.ground >> 24 == 0 && circled > 8) || circled > 40) continue;
    ++circled;
    const Vec3 summit = normalized(Vec3{divide.summit.x, divide.summit.y, divide.summit.z});
    std::vector<Vec3> ring;
    for (int step = 0; step <= 6000; ++step) {
      const math::SinCos turn = math::sin_cos(math::kTau * step / 6000);
      ring.push_back(summit + (east_of(summit) * turn.cos + cross(summit, east_of(summit)) * turn.sin) *
                                  (0.5 * drainage.spacing_m / earth->facts().radii_m.x));
    }
    const std::vector<GroundSample> ground = samples_at(*earth, ring);
    for (std::size_t i = 1; i < ring.size(); ++i) ASSERT_NEAR(ground[i].elevation_m, ground[i - 1].elevation_m, 3);
  }
  EXPECT_GT(circled, 8);
}

}  // namespace
}  // namespace orrery
