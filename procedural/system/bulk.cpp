#include "procedural/base/random.h"
#include "procedural/base/rounding.h"
#include "procedural/base/units.h"
#include "procedural/system/aspects.h"

namespace orrery {
namespace {

// Without the squeeze of a body's own weight, in the order of `Makeup`.
constexpr std::array<double, 4> kLooseDensitiesKgM3 = {4900, 3200, 2200, 1450};
constexpr double kRubbleBelowKg = 1e19;  // Lighter bodies are a third empty.
constexpr double kJovianAboveEarths = 50;
// Of starlight. A star that has brightened since its planets formed has boiled their ice and water away.
constexpr double kIceLastsBelowEarths = 0.3;
constexpr double kWaterLastsBelowEarths = 6;

// The mass above which a core keeps its hydrogen, which doubles between these two levels of starlight, in Earths.
constexpr double kLeastGasCoreEarths = 2.2;
constexpr double kMostGasCoreEarths = 6.5;
constexpr double kGasStartsEscapingStarlight = 10;
constexpr double kGasEscapesStarlight = 1000;
// The odds of ice and of water, each of which rises from nothing between two distances.
constexpr double kIcyChance = 0.9;
constexpr double kIceStartsSnowLines = 0.8;
constexpr double kIceUsualSnowLines = 1.3;
constexpr double kWateryChance = 0.22;
constexpr double kWaterStartsSnowLines = 0.1;
constexpr double kWaterUsualSnowLines = 0.4;
constexpr double kLightestOceanWorldEarths = 0.1;
// The odds that an impact has left only the iron core.
constexpr double kStrippedChance = 0.08;
// The share of a rubble pile that is solid.
constexpr double kRubblePacking = 0.67;
// How far a draw moves a solid body's density and a giant's radius, either way.
constexpr double kDensityScatter = 0.14;
constexpr double kGiantRadiusScatter = 0.1;
// The most that starlight swells a giant, and the starlight, in Earths, over which it does.
constexpr double kMostInflation = 0.3;
constexpr double kInflationStartsStarlight = 100;
constexpr double kFullInflationStarlight = 1500;

// The odds of rings in the cold, and the share of that which is left in the warmth.
constexpr double kSolidRingChance = 0.04;
constexpr double kGiantRingChance = 0.45;
constexpr double kWarmRingShare = 0.25;
constexpr double kRingsWarmSnowLines = 0.5;
constexpr double kRingsColdSnowLines = 1.2;
// Rings start so many radii out, and end near the Roche limit of loose ice. Narrower ones are dropped.
constexpr double kNearestRingRadii = 1.15;
constexpr double kFarthestRingStartRadii = 1.5;
constexpr double kLeastRingRocheShare = 0.8;
constexpr double kRingDensityKgM3 = 700;
constexpr double kLeastRingRatio = 1.1;
constexpr double kLeastRingOpacity = 0.1;
constexpr double kMostRingOpacity = 0.95;

// Fitted to the Moon, Mars, Earth and Chen and Kipping's rocky planets. The power of the mass is 7/16.
double squeeze(double mass_kg) {
  const double root = math::sqrt(mass_kg / kEarthMassKg);
  return 1 + 0.72 * root / math::sqrt(math::sqrt(math::sqrt(root)));
}

double sphere_radius_m(double mass_kg, double density_kg_m3) {
  return math::cbrt(mass_kg / (4.0 / 3 * math::kPi * density_kg_m3));
}

Makeup draw_makeup(Stream& stream, const Body& body, const Surroundings& surroundings) {
  // A core holds on to hydrogen from a few Earths up, and needs more where starlight drives it off.
  const double gas_above_earths =
      stream.uniform(kLeastGasCoreEarths, kMostGasCoreEarths) *
      (1 + math::smoothstep(kGasStartsEscapingStarlight, kGasEscapesStarlight, surroundings.starlight));
  const bool icy =
      stream.chance(kIcyChance * math::smoothstep(kIceStartsSnowLines, kIceUsualSnowLines, surroundings.snow_lines));
  const bool watery = stream.chance(
      kWateryChance * math::smoothstep(kWaterStartsSnowLines, kWaterUsualSnowLines, surroundings.snow_lines));
  const bool stripped = stream.chance(kStrippedChance);
  const double earths = body.mass_kg / kEarthMassKg;
  if (earths > kJovianAboveEarths) return Makeup::jovian;
  if (earths > gas_above_earths) return Makeup::neptunian;
  if (icy && surroundings.starlight < kIceLastsBelowEarths) return Makeup::ice;
  if ((icy || watery) && earths > kLightestOceanWorldEarths && surroundings.starlight < kWaterLastsBelowEarths)
    return Makeup::ocean;
  return stripped ? Makeup::iron : Makeup::rock;
}

// After Chen and Kipping 2017, with the giants brought down to Jupiter's size unless starlight puffs them up.
double gas_radius_m(double mass_kg, double starlight) {
  const double earths = mass_kg / kEarthMassKg;
  const double neptunian = math::max(1.23 * math::pow(earths / 2.04, 0.56), 1.9 * math::min(math::cbrt(earths / 2), 1));
  const double jovian =
      11 * math::pow(mass_kg / kJupiterMassKg, -0.02) *
      (1 + kMostInflation * math::smoothstep(kInflationStartsStarlight, kFullInflationStarlight, starlight));
  return math::min(neptunian, jovian) * kEarthRadiusM;
}

}  // namespace

double usual_mass_kg(double radius_m) {
  const double earths = radius_m / kEarthRadiusM;
  if (earths > 1.9) return 2.04 * math::pow(math::min(earths, 20) / 1.23, 1 / 0.56) * kEarthMassKg;
  const double loose_kg = 4.0 / 3 * math::kPi * math::cube(radius_m) * kLooseDensitiesKgM3[1];
  double mass_kg = loose_kg;
  for (int step = 0; step < 8; ++step) mass_kg = loose_kg * squeeze(mass_kg);
  return mass_kg;
}

void draw_bulk(Body& body, const BodyPlan& plan, const Surroundings& surroundings, Seed seed) {
  Stream stream(seed);
  body.makeup = plan.makeup.value_or(draw_makeup(stream, body, surroundings));
  const double scatter = stream.uniform(-1, 1);
  double radius_m = 0;
  if (body.solid()) {
    const double packing = body.mass_kg < kRubbleBelowKg ? kRubblePacking : 1;
    const double loose = kLooseDensitiesKgM3[static_cast<std::size_t>(body.makeup)];
    radius_m = sphere_radius_m(body.mass_kg, loose * packing * squeeze(body.mass_kg) * (1 + kDensityScatter * scatter));
  } else {
    radius_m = gas_radius_m(body.mass_kg, surroundings.starlight) * (1 + kGiantRadiusScatter * scatter);
  }
  radius_m = plan.radius_m.value_or(significant(radius_m));
  body.radii_m = {radius_m, radius_m, radius_m};
}

void draw_rings(Body& body, const Surroundings& surroundings, Seed seed) {
  Stream stream(seed);
  // Bright rings are ice, so they are rarer where it is warm.
  const double cold = math::lerp(kWarmRingShare, 1,
                                 math::smoothstep(kRingsWarmSnowLines, kRingsColdSnowLines, surroundings.snow_lines));
  const bool ringed = stream.chance(cold * (body.solid() ? kSolidRingChance : kGiantRingChance));
  if (!ringed || body.spin.locked) return;
  const double inner_m = stream.uniform(kNearestRingRadii, kFarthestRingStartRadii) * body.radii_m.x;
  const double outer_m = stream.uniform(kLeastRingRocheShare, 1) * roche_limit_m(body.mass_kg, kRingDensityKgM3);
  const double opacity = stream.uniform(kLeastRingOpacity, kMostRingOpacity);
  if (outer_m > kLeastRingRatio * inner_m)
    body.rings = Rings{significant(inner_m, 4), significant(outer_m, 4), to_places(opacity, 2)};
}

}  // namespace orrery
