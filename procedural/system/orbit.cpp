#include "procedural/system/orbit.h"

#include "procedural/rounding.h"
#include "procedural/units.h"

namespace orrery {
namespace {

constexpr int kAnglePlaces = 5;

// Newton's method from Danby's start, which converges for every ellipse. `mean` lies within half a turn of 0.
double eccentric_anomaly(double mean, double e) {
  double anomaly = mean + (mean < 0 ? -0.85 : 0.85) * e;
  for (int step = 0; step < 32; ++step) {
    const math::SinCos at = math::sin_cos(anomaly);
    const double change = (anomaly - e * at.sin - mean) / (1 - e * at.cos);
    anomaly -= change;
    if (math::abs(change) < 1e-12) break;
  }
  return anomaly;
}

}  // namespace

double kepler_period_s(double a_m, double total_mass_kg) {
  return math::kTau * math::sqrt(math::cube(a_m) / (kGravitation * total_mass_kg));
}

double hill_radius_m(double distance_m, double mass_kg, double central_mass_kg) {
  return distance_m * math::cbrt(mass_kg / (3 * central_mass_kg));
}

double roche_limit_m(double central_mass_kg, double density_kg_m3) {
  return 2.455 * math::cbrt(central_mass_kg / (4.0 / 3 * math::kPi * density_kg_m3));
}

Quat turn_about_x(double angle_deg) { return rotation_about({1, 0, 0}, angle_deg * math::kRadiansPerDegree); }
Quat turn_about_y(double angle_deg) { return rotation_about({0, 1, 0}, angle_deg * math::kRadiansPerDegree); }

double record_angle_deg(double angle_deg) {
  const double rounded = to_places(angle_deg - 360 * math::floor(angle_deg / 360), kAnglePlaces);
  return rounded < 360 ? rounded : 0;
}

Quat orbit_axes(const Orbit& orbit) {
  return turn_about_y(orbit.node_deg) * turn_about_x(orbit.inclination_deg) * turn_about_y(orbit.periapsis_deg);
}

Vec3 orbit_normal(const Orbit& orbit) {
  const math::SinCos inclination = math::sin_cos(orbit.inclination_deg * math::kRadiansPerDegree);
  const math::SinCos node = math::sin_cos(orbit.node_deg * math::kRadiansPerDegree);
  return {node.sin * inclination.sin, inclination.cos, node.cos * inclination.sin};
}

// The product in `orbit_axes` holds half the sum of the node and the periapsis in y and w, and half their difference in
// x and z.
void set_orbit_axes(Orbit& orbit, Quat axes) {
  const double half_sum = math::atan2(axes.y, axes.w);
  const double half_difference = math::atan2(-axes.z, axes.x);
  const double half_inclination =
      math::atan2(math::sqrt(axes.x * axes.x + axes.z * axes.z), math::sqrt(axes.y * axes.y + axes.w * axes.w));
  orbit.inclination_deg = record_angle_deg(2 * half_inclination / math::kRadiansPerDegree);
  orbit.node_deg = record_angle_deg((half_sum + half_difference) / math::kRadiansPerDegree);
  orbit.periapsis_deg = record_angle_deg((half_sum - half_difference) / math::kRadiansPerDegree);
}

Motion motion_on(const Orbit& orbit, double time_s) {
  const double turns = orbit.mean_anomaly_deg / 360 + time_s / orbit.period_s;
  const math::SinCos at = math::sin_cos(eccentric_anomaly(math::kTau * (turns - math::floor(turns + 0.5)), orbit.e));
  const double b_m = orbit.a_m * math::sqrt(1 - orbit.e * orbit.e);
  const double rate = math::kTau / orbit.period_s / (1 - orbit.e * at.cos);
  const Quat axes = orbit_axes(orbit);
  return {rotated(axes, {orbit.a_m * (at.cos - orbit.e), 0, -b_m * at.sin}),
          rotated(axes, {-orbit.a_m * at.sin * rate, 0, -b_m * at.cos * rate})};
}

}  // namespace orrery
