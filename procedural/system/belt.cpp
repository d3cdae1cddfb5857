// A belt fills room that the planets have left, so it moves none of them.
#include "procedural/base/random.h"
#include "procedural/base/rounding.h"
#include "procedural/base/speed_hints.h"
#include "procedural/system/body_plan.h"

namespace orrery {
namespace {

constexpr int kFewestSmallBodies = 6;
constexpr int kMostSmallBodies = 18;
constexpr double kClearedHillRadii = 3;
constexpr double kLeastBeltRatio = 1.5;  // Of a gap's outer edge to its inner one.
constexpr double kWidestBeltRatio = 2;
constexpr double kLightestSmallBodyKg = 1e14;  // About 2 km in radius.
constexpr double kBeltInnerMargin = 1.1;       // Times the nearest orbit that the stars allow.
constexpr double kBeltInclinationSpreadDeg = 7;

// The ranges of the draws.
struct BeltRange {
  double low;
  double high;
};
constexpr BeltRange kBeltInSnowLines = {0.5, 8};          // Where a belt would lie if no planet were in the way.
constexpr BeltRange kHeaviestSmallBodyKg = {5e19, 1e22};  // From a large asteroid to about Pluto.
constexpr BeltRange kAcrossBeltShare = {0.1, 0.9};     // Where a body's orbit lies, from the inner edge to the outer.
constexpr BeltRange kEccentricityShare = {0.1, 0.95};  // Of the most that keeps that orbit inside the belt.

struct Rubble {
  double mass_kg;
  double a_m;
  double e;
};

struct Gap {
  double inner_m;
  double outer_m;
};

// The first wide gap that reaches past `wanted_m`, or else what lies beyond the last planet.
Gap find_gap(const System& system, const Zone& zone, const std::vector<BodyPlan>& planets, double wanted_m) {
  double inner_m = kBeltInnerMargin * zone.inner_m;
  for (const BodyPlan& planet : planets) {
    const double cleared_m =
        kClearedHillRadii * hill_radius_m(planet.a_m, planet.mass_kg, system.mass_kg(system.hosts));
    const double outer_m = planet.a_m * (1 - planet.e) - cleared_m;
    if (outer_m > wanted_m && outer_m > kLeastBeltRatio * inner_m) return {inner_m, outer_m};
    inner_m = planet.a_m * (1 + planet.e) + cleared_m;
  }
  return {inner_m, zone.outer_m};
}

}  // namespace

ORRERY_INLINE_CALLS std::vector<BodyPlan> plan_belt(const System& system, const Zone& zone,
                                                    const std::vector<BodyPlan>& planets, Seed system_seed) {
  Stream stream(system_seed.child("belt"));
  const double wanted_m = stream.log_uniform(kBeltInSnowLines.low, kBeltInSnowLines.high) * zone.snow_line_m;
  const Gap gap = find_gap(system, zone, planets, wanted_m);
  const double inner_m = math::max(math::min(wanted_m, gap.outer_m / kWidestBeltRatio), gap.inner_m);
  const double outer_m = math::min(inner_m * kWidestBeltRatio, gap.outer_m);
  const double heaviest_kg = stream.log_uniform(kHeaviestSmallBodyKg.low, kHeaviestSmallBodyKg.high);
  const double mass_e_folds = math::log(heaviest_kg / kLightestSmallBodyKg);

  std::vector<Rubble> pieces(static_cast<std::size_t>(stream.between(kFewestSmallBodies, kMostSmallBodies)));
  for (Rubble& piece : pieces) {
    piece.mass_kg = significant(kLightestSmallBodyKg * math::exp(stream.unit() * mass_e_folds));
    piece.a_m = significant(math::lerp(inner_m, outer_m, stream.uniform(kAcrossBeltShare.low, kAcrossBeltShare.high)));
    const double room = math::min(1 - inner_m / piece.a_m, outer_m / piece.a_m - 1);
    piece.e = to_places(stream.uniform(kEccentricityShare.low, kEccentricityShare.high) * room, 5);
  }
  // Each goes straight to its place, which takes no branch and moves no plan. Of two at one distance, the first drawn
  // comes first.
  std::vector<BodyPlan> plans(pieces.size());
  for (const Rubble& piece : pieces) {
    std::size_t place = 0;
    for (const Rubble& other : pieces) place += &other < &piece ? other.a_m <= piece.a_m : other.a_m < piece.a_m;
    plans[place] = {BodyKind::small_body, piece.mass_kg, piece.a_m, piece.e, kBeltInclinationSpreadDeg};
  }
  return plans;
}

}  // namespace orrery
