// Planets are laid down from the star outward: a chain of alike ones inside the snow line, as Kepler found them (Weiss
// and others 2018), and giants or ice worlds beyond it.
#include "procedural/base/random.h"
#include "procedural/base/rounding.h"
#include "procedural/base/speed_hints.h"
#include "procedural/base/units.h"
#include "procedural/system/body_plan.h"

namespace orrery {
namespace {

constexpr std::size_t kMaxPlanets = 10;
// In mutual Hill radii.
constexpr double kUsualSpacing = 21;
constexpr double kLeastSpacing = 10.5;
constexpr double kLeastAxisRatio = 1.25;
// Of its host's mass. Two heavier neighbours could not keep the least spacing at any distance.
constexpr double kHeaviestPlanetShare = 0.004;
// The outermost part of the zone is left to a belt.
constexpr double kPlanetsShareOfZone = 0.5;

// The odds of a compact chain for stars lighter than the first mass and heavier than the second, in Suns.
constexpr double kDwarfCompactChance = 0.75;
constexpr double kSunCompactChance = 0.3;
constexpr double kDwarfBelowSuns = 0.4;
constexpr double kSunlikeAboveSuns = 0.9;
// Where the first planet lies: in a compact chain around a Sun, in an open one, as a hot Jupiter, and at the nearest.
constexpr double kNearestCompactAu = 0.03;
constexpr double kFarthestCompactAu = 0.15;
constexpr double kNearestOpenSnowLines = 0.08;
constexpr double kFarthestOpenSnowLines = 0.35;
constexpr double kNearestHotJupiterAu = 0.03;
constexpr double kFarthestHotJupiterAu = 0.07;
constexpr double kLeastInnerEdges = 1.3;
constexpr double kMostInnerEdges = 2;
// The odds of giants around a star like the Sun.
constexpr double kHotJupiterChance = 0.012;
constexpr double kGiantChance = 0.28;
constexpr double kMostGiantChance = 0.8;
// A chain's usual mass around a Sun, the power of the star's mass that it follows, and the most that metals add.
constexpr double kCompactChainEarths = 4;
constexpr double kOpenChainEarths = 0.6;
constexpr double kChainMassPower = 0.6;
constexpr double kMostMetalMassFactor = 1.3;
// Standard deviations of the logarithm: of that mass between systems and within one, and of the spacing.
constexpr double kChainMassSpread = 0.7;
constexpr double kSiblingMassSpread = 0.45;
constexpr double kSpacingSpread = 0.35;
constexpr int kMostChainPlanets = 6;
constexpr int kMostOuterPlanets = 4;
// The odds of no planets: after a supernova, around any star, and added as [Fe/H] falls from the first to the second.
constexpr double kSupernovaBarrenChance = 0.9;
constexpr double kBarrenChance = 0.04;
constexpr double kMetalPoorBarrenChance = 0.7;
constexpr double kMetalPoorBelow = -0.6;
constexpr double kMetalFreeBelow = -2;
// The masses beyond the chain.
constexpr double kLightestGiantJupiters = 0.2;
constexpr double kHeaviestGiantJupiters = 4;
constexpr double kLightestOuterEarths = 0.05;
constexpr double kHeaviestOuterEarths = 30;
// The least ratio of two neighbours' axes is drawn up to the first. The second caps their gap over the sum of the axes.
constexpr double kLoosestLeastAxisRatio = 1.7;
constexpr double kWidestUsualGap = 0.4;
// Eccentricities are Rayleigh-distributed, with the larger scale in systems of one or two planets.
constexpr double kSparseEccentricityScale = 0.13;
constexpr double kCrowdedEccentricityScale = 0.04;
// Tides leave this share of an eccentricity inside the first distance, and all of it outside the second.
constexpr double kLeastShareLeftByTides = 0.03;
constexpr double kTidesStrongInsideAu = 0.02;
constexpr double kTidesSpentOutsideAu = 0.12;
// Where a planet beyond the chain may lie at the nearest.
constexpr double kNearestGiantSnowLines = 0.4;
constexpr double kFarthestFirstOuterSnowLines = 2.5;

struct Architecture {
  double first_m;
  double chain_mass_kg;
  int chain_planets;  // Inside the snow line.
  int outer_planets;
  int giants;
  bool hot_jupiter;
};

Architecture draw_architecture(const System& system, const Zone& zone, Seed seed) {
  Stream stream(seed);
  const double suns = system.mass_kg(system.hosts) / kSunMassKg;
  const double metals = math::exp(system.metallicity * math::kLn10);
  // Giants grow common as the square of the metals (Fischer and Valenti 2005), and with the star's mass.
  const double giant_odds = metals * metals * math::min(suns, 2);
  // Most M dwarfs have a compact chain (Dressing and Charbonneau 2015), and 30% of stars like the Sun (Zhu 2018).
  const bool compact = stream.chance(
      math::lerp(kDwarfCompactChance, kSunCompactChance, math::smoothstep(kDwarfBelowSuns, kSunlikeAboveSuns, suns)));
  const double compact_m = stream.log_uniform(kNearestCompactAu, kFarthestCompactAu) * kAuM * math::cbrt(suns);
  const double open_m = stream.log_uniform(kNearestOpenSnowLines, kFarthestOpenSnowLines) * zone.snow_line_m;
  const double scatter = math::exp(stream.gaussian(0, kChainMassSpread));

  Architecture drawn{};
  drawn.hot_jupiter = stream.chance(kHotJupiterChance * giant_odds);
  const double hot_m = stream.log_uniform(kNearestHotJupiterAu, kFarthestHotJupiterAu) * kAuM;
  const double edge_m = stream.uniform(kLeastInnerEdges, kMostInnerEdges) * zone.inner_m;
  drawn.first_m = math::max(drawn.hot_jupiter ? hot_m : compact ? compact_m : open_m, edge_m);
  drawn.chain_mass_kg = (compact ? kCompactChainEarths : kOpenChainEarths) * kEarthMassKg *
                        math::pow(math::min(suns, 2), kChainMassPower) * scatter *
                        math::min(math::sqrt(metals), kMostMetalMassFactor);
  drawn.chain_planets = stream.between(1, kMostChainPlanets);
  drawn.outer_planets = stream.between(0, kMostOuterPlanets);
  const bool has_giants = stream.chance(math::min(kGiantChance * giant_odds, kMostGiantChance));
  const int giants = stream.between(1, 2);
  drawn.giants = has_giants ? giants : 0;
  if (drawn.hot_jupiter) drawn.chain_planets = 1;
  // Few planets form without metals, and few outlast a supernova.
  const double barren =
      system.stars.front().kind >= StarKind::neutron_star
          ? kSupernovaBarrenChance
          : kBarrenChance +
                kMetalPoorBarrenChance * math::smoothstep(kMetalPoorBelow, kMetalFreeBelow, system.metallicity);
  if (stream.chance(barren)) drawn.chain_planets = drawn.outer_planets = drawn.giants = 0;
  return drawn;
}

double draw_mass_kg(Stream& stream, const Architecture& architecture, bool in_chain, bool giant) {
  // Each kind of planet has its own among the four draws.
  Stream own = stream;
  skip_draws(stream, 4);
  if (in_chain && !giant) return architecture.chain_mass_kg * math::exp(own.gaussian(0, kSiblingMassSpread));
  skip_draws(own, giant ? 2 : 3);
  if (giant) return own.log_uniform(kLightestGiantJupiters, kHeaviestGiantJupiters) * kJupiterMassKg;
  return own.log_uniform(kLightestOuterEarths, kHeaviestOuterEarths) * kEarthMassKg;
}

// How much farther out a planet lies than the one before it.
double draw_axis_ratio(Stream& stream, double pair_mass_kg, double host_mass_kg) {
  const double half_hill = hill_radius_m(1, pair_mass_kg, host_mass_kg) / 2;
  const double spacing = kUsualSpacing * math::exp(stream.gaussian(0, kSpacingSpread));
  const double least_ratio = stream.uniform(kLeastAxisRatio, kLoosestLeastAxisRatio);
  // The gap over the sum of the two axes. Giants keep nearer to the least spacing, as Jupiter and Saturn do.
  const double gap = math::max(math::min(spacing * half_hill, kWidestUsualGap), kLeastSpacing * half_hill);
  return math::max((1 + gap) / (1 - gap), least_ratio);
}

// Each may use less than half of the room to a neighbour, so no two orbits cross.
void draw_eccentricities(std::vector<BodyPlan>& plans, const Zone& zone, Seed seed) {
  Stream stream(seed);
  const auto room = [](double inner_m, double outer_m) { return 0.6 * (outer_m - inner_m) / (outer_m + inner_m); };
  for (std::size_t i = 0; i < plans.size(); ++i) {
    BodyPlan& plan = plans[i];
    const double spread = plans.size() <= 2 ? kSparseEccentricityScale : kCrowdedEccentricityScale;
    const double rayleigh = spread * math::sqrt(-2 * math::log(1 - stream.unit()));
    const double inward = room(i == 0 ? zone.inner_m : plans[i - 1].a_m, plan.a_m);
    const double outward = room(plan.a_m, i + 1 == plans.size() ? zone.outer_m : plans[i + 1].a_m);
    plan.e = to_places(math::min(rayleigh * share_left_by_tides(plan.a_m), math::min(inward, outward)), 5);
  }
}

}  // namespace

double share_left_by_tides(double a_m) {
  return math::lerp(kLeastShareLeftByTides, 1,
                    math::smoothstep(kTidesStrongInsideAu * kAuM, kTidesSpentOutsideAu * kAuM, a_m));
}

ORRERY_INLINE_CALLS std::vector<BodyPlan> plan_planets(const System& system, const Zone& zone, Seed system_seed) {
  const Seed seed = system_seed.child("planets");
  const Architecture architecture = draw_architecture(system, zone, seed);
  const double host_kg = system.mass_kg(system.hosts);
  const int outer_planets =
      architecture.outer_planets < architecture.giants ? architecture.giants : architecture.outer_planets;
  std::vector<BodyPlan> plans;
  plans.reserve(kMaxPlanets);
  int beyond = 0;
  while (plans.size() < kMaxPlanets) {
    Stream stream(seed.child(std::to_string(plans.size())));
    const bool room_in_chain =
        plans.empty() ? architecture.first_m < zone.snow_line_m : kLeastAxisRatio * plans.back().a_m < zone.snow_line_m;
    const bool in_chain = beyond == 0 && room_in_chain && static_cast<int>(plans.size()) < architecture.chain_planets;
    if (!in_chain && ++beyond > outer_planets) break;
    const bool giant = in_chain ? architecture.hot_jupiter : beyond <= architecture.giants;

    BodyPlan plan;
    plan.mass_kg = math::min(draw_mass_kg(stream, architecture, in_chain, giant), kHeaviestPlanetShare * host_kg);
    plan.mass_kg = significant(plan.mass_kg);
    double line_m = 0;
    if (in_chain) {
      skip_draws(stream, 1);
    } else {
      // A third of giants have migrated inside the snow line.
      line_m = stream.log_uniform(giant ? kNearestGiantSnowLines : 1, kFarthestFirstOuterSnowLines) * zone.snow_line_m;
    }
    plan.a_m = plans.empty() ? architecture.first_m
                             : plans.back().a_m * draw_axis_ratio(stream, plans.back().mass_kg + plan.mass_kg, host_kg);
    plan.a_m = significant(math::max(plan.a_m, line_m));
    if (plan.a_m > kPlanetsShareOfZone * zone.outer_m) break;
    plan.inclination_spread_deg = 1.3;  // Over 85% lie within 3 degrees of the plane (Fang and Margot 2012).
    plans.push_back(plan);
  }
  draw_eccentricities(plans, zone, seed.child("eccentricities"));
  return plans;
}

}  // namespace orrery
