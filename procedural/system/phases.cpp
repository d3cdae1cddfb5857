#include "procedural/system/phases.h"

#include <cassert>
#include <limits>

#include "procedural/base/units.h"

namespace orrery {
namespace {

struct PhasePoint {
  double temperature_k;
  double pressure_pa;
};

struct Substance {
  PhasePoint triple;
  PhasePoint between;  // On the boiling curve, which is not quite straight from the triple point to the critical.
  PhasePoint critical;
  double sublimation_k;  // The heat of sublimation over the gas constant.
};

// Triple points, critical points and heats of sublimation follow Pierrehumbert's tables for Principles of Planetary
// Climate. The points between are boiling points at one atmosphere, or for carbon dioxide at 0 C.
constexpr Substance kHydrogen = {{13.95, 7200}, {20.3, 101325}, {33.2, 1.298e6}, 124};
constexpr Substance kNitrogen = {{63.14, 12530}, {77.36, 101325}, {126.2, 3.4e6}, 821};
constexpr Substance kCarbonDioxide = {{216.54, 518500}, {273.15, 3.485e6}, {304.2, 7.3825e6}, 3138};
constexpr Substance kWater = {{273.15, 611}, {373.15, 101325}, {647.1, 2.21e7}, 6148};
constexpr Substance kMethane = {{90.67, 11700}, {111.67, 101325}, {190.44, 4.596e6}, 1145};

// A rough fit for molten rock like Earth's mantle.
constexpr PhasePoint kMoltenRock = {2000, 22};
constexpr double kRockVaporizationK = 38000;

constexpr double kSunlightAtEarthWM2 = 1361;
constexpr double kSunAbsoluteMag = 4.82;

// Clausius and Clapeyron.
double pressure_pa_from(PhasePoint known, double heat_k, double temperature_k) {
  return known.pressure_pa * math::exp(heat_k * (1 / known.temperature_k - 1 / temperature_k));
}

double vapor_pressure_pa_of(const Substance& substance, double temperature_k) {
  if (temperature_k > substance.critical.temperature_k) return std::numeric_limits<double>::infinity();
  if (temperature_k < substance.triple.temperature_k)
    return pressure_pa_from(substance.triple, substance.sublimation_k, temperature_k);
  const PhasePoint near = substance.between;
  const PhasePoint end = temperature_k < near.temperature_k ? substance.triple : substance.critical;
  const double heat_k =
      math::log(end.pressure_pa / near.pressure_pa) / (1 / near.temperature_k - 1 / end.temperature_k);
  return pressure_pa_from(near, heat_k, temperature_k);
}

}  // namespace

double vapor_pressure_pa(Gas gas, double temperature_k) {
  assert(temperature_k > 0);
  if (gas == Gas::rock_vapor) return pressure_pa_from(kMoltenRock, kRockVaporizationK, temperature_k);
  if (gas == Gas::hydrogen) return vapor_pressure_pa_of(kHydrogen, temperature_k);
  if (gas == Gas::carbon_dioxide) return vapor_pressure_pa_of(kCarbonDioxide, temperature_k);
  return vapor_pressure_pa_of(gas == Gas::steam ? kWater : kNitrogen, temperature_k);
}

Phase phase_of_sea(const Body& body) {
  assert(body.liquid != Liquid::none);
  const double kelvins = body.temperature_k;
  // Lava lasts in a vacuum: it evaporates from its surface, and the weight of a little of it stops it from boiling.
  if (body.liquid == Liquid::lava)
    return kelvins > kRockMeltsK || body.tidal_heat_w_m2 > kLavaLakesAboveWM2 ? Phase::liquid : Phase::solid;
  const Substance& substance = body.liquid == Liquid::water ? kWater : kMethane;
  if (kelvins < substance.triple.temperature_k) return Phase::solid;
  return body.air.pressure_pa > vapor_pressure_pa_of(substance, kelvins) ? Phase::liquid : Phase::gas;
}

double daylight_at_one_au_w_m2(const System& system) {
  double suns = 0;
  for (std::size_t i = 0; i < system.stars.size(); ++i) {
    if ((system.hosts >> i & 1) != 0)
      suns += math::exp(0.4 * math::kLn10 * (kSunAbsoluteMag - system.stars[i].absolute_mag));
  }
  return kSunlightAtEarthWM2 * suns;
}

double daylight_w_m2(double at_one_au_w_m2, double distance_m) {
  return at_one_au_w_m2 / math::square(distance_m / kAuM);
}

}  // namespace orrery
