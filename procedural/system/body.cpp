#include "procedural/system/body.h"

#include "procedural/base/rounding.h"
#include "procedural/base/units.h"

namespace orrery {
namespace {

// In the order of `Gas`. Hydrogen comes with its share of helium, and rock's vapour is silicon monoxide.
constexpr std::array<double, kGasNames.size()> kMolarMassesKg = {0.0023, 0.028, 0.02897, 0.044, 0.018, 0.044};

constexpr int kPeriodDigits = 9;
constexpr int kOrientationPlaces = 12;

double pressure_per_density(Gas gas, double temperature_k) {
  return kGasConstant * temperature_k / kMolarMassesKg[static_cast<std::size_t>(gas)];
}

void derive_air(Body& body) {
  Air& air = body.air;
  const double per_mass = pressure_per_density(air.gas, body.temperature_k);
  air.density_kg_m3 = air.pressure_pa > 0 ? significant(air.pressure_pa / per_mass, 4) : 0;
  air.scale_height_m = air.pressure_pa > 0 ? significant(scale_height_m(body, air.gas), 4) : 0;
}

}  // namespace

double gravity_m_s2(const Body& body) {
  return significant(kGravitation * body.mass_kg / math::square(body.radius_m()));
}

double scale_height_m(const Body& body, Gas gas) {
  return pressure_per_density(gas, body.temperature_k) / gravity_m_s2(body);
}

double air_density_kg_m3(const Body& body, double altitude_m) {
  return body.air.pressure_pa > 0 ? body.air.density_kg_m3 * math::exp(-altitude_m / body.air.scale_height_m) : 0;
}

void derive_from_masses(Body& body, double central_mass_kg) {
  Orbit& orbit = body.orbit;
  orbit.period_s =
      significant(body.period_ratio * kepler_period_s(orbit.a_m, central_mass_kg + body.mass_kg), kPeriodDigits);
  const double laplace_m = orbit.a_m * math::exp(0.4 * math::log(body.mass_kg / central_mass_kg));
  body.own_sphere_m = significant(math::max(laplace_m, kLeastSphereRadii * body.widest_radius_m()));
  body.sphere_of_influence_m = body.own_sphere_m;
}

void derive_facts(Body& body) {
  const Orbit& orbit = body.orbit;
  Spin& spin = body.spin;
  const Quat exact = spin.orientation;
  spin.orientation = {to_places(exact.x, kOrientationPlaces), to_places(exact.y, kOrientationPlaces),
                      to_places(exact.z, kOrientationPlaces), to_places(exact.w, kOrientationPlaces)};
  const double alignment = dot(rotated(spin.orientation, {0, 1, 0}), orbit_normal(orbit));
  if (spin.locked) spin.period_s = alignment < 0 ? -orbit.period_s : orbit.period_s;
  spin.tilt_deg = to_places(math::acos(spin.period_s < 0 ? -alignment : alignment) / math::kRadiansPerDegree, 3);
  derive_air(body);
}

Quat locked_orientation(const Orbit& orbit) { return orbit_axes(orbit) * turn_about_y(orbit.mean_anomaly_deg + 180); }

GroundFacts ground_facts_of(const Body& body) {
  const bool is_moon = body.kind == BodyKind::moon;
  return {.mass_kg = body.mass_kg,
          .radii_m = body.radii_m,
          .temperature_k = body.temperature_k,
          .pressure_pa = body.air.pressure_pa,
          .tidal_heat_w_m2 = body.tidal_heat_w_m2,
          .age_yr = body.age_yr,
          .crust_ice_share = body.crust_ice_share,
          .life = body.life,
          .day_s = body.spin.period_s,
          // A moon's own orbit says little of its seasons, so it keeps the usual tilt.
          .tilt_deg = is_moon ? GroundFacts().tilt_deg : body.spin.tilt_deg,
          .faces_star = body.spin.locked && !is_moon,
          .liquid = body.liquid,
          .sea_share = body.sea_share,
          .sea_level_m = body.wet() ? std::optional(body.sea_level_m) : std::nullopt,
          .traits = body.traits,
          .design = body.design};
}

}  // namespace orrery
