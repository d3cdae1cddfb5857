#include "procedural/system/orbit.h"

#include "procedural/base/rounding.h"
#include "procedural/base/units.h"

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

// `turns` is how far the mean anomaly has gone since time 0.
Motion motion_on_ellipse(const Orbit& orbit, Quat axes, double turns, double anomaly_rad_s) {
  const double mean = orbit.mean_anomaly_deg / 360 + turns;
  const math::SinCos at = math::sin_cos(eccentric_anomaly(math::kTau * (mean - math::floor(mean + 0.5)), orbit.e));
  const double b_m = orbit.a_m * math::sqrt(1 - orbit.e * orbit.e);
  const double rate = anomaly_rad_s / (1 - orbit.e * at.cos);
  return {rotated(axes, {orbit.a_m * (at.cos - orbit.e), 0, -b_m * at.sin}),
          rotated(axes, {-orbit.a_m * at.sin * rate, 0, -b_m * at.cos * rate})};
}

Motion motion_on_fixed(const Orbit& orbit, double time_s) {
  return motion_on_ellipse(orbit, orbit_axes(orbit), time_s / orbit.period_s, math::kTau / orbit.period_s);
}

double rad_s_of(double deg_yr) { return deg_yr * math::kRadiansPerDegree / kYearS; }

// Less the whole turns.
double turns_after(double deg_yr, double epoch_s, double later_s) {
  if (deg_yr == 0) return 0;
  const double period_s = 360 * kYearS / deg_yr;
  return (std::fmod(epoch_s, period_s) + later_s) / period_s;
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
  if (angle_deg < 0 || angle_deg >= 360) angle_deg -= 360 * math::floor(angle_deg / 360);
  const double rounded = to_places(angle_deg, kAnglePlaces);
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
  return orbit.precession ? motion_on(orbit, time_s, 0) : motion_on_fixed(orbit, time_s);
}

Motion motion_on(const Orbit& orbit, double epoch_s, double later_s) {
  const double within_s = std::fmod(epoch_s, orbit.period_s) + later_s;
  if (!orbit.precession) return motion_on_fixed(orbit, within_s);

  const Precession& precession = *orbit.precession;
  const double node_turns = turns_after(precession.node_deg_yr, epoch_s, later_s);
  const double periapsis_turns = turns_after(precession.periapsis_deg_yr, epoch_s, later_s);
  const Quat axes = rotation_about(precession.pole, math::kTau * node_turns) * orbit_axes(orbit) *
                    rotation_about({0, 1, 0}, math::kTau * periapsis_turns);
  // The period is sidereal, so the anomaly gives up what the ellipse's own turning adds.
  const double node_rad_s = rad_s_of(precession.node_deg_yr);
  const double periapsis_rad_s = rad_s_of(precession.periapsis_deg_yr);
  const Motion along = motion_on_ellipse(orbit, axes, within_s / orbit.period_s - node_turns - periapsis_turns,
                                         math::kTau / orbit.period_s - node_rad_s - periapsis_rad_s);
  const Vec3 turning_rad_s = precession.pole * node_rad_s + rotated(axes, {0, periapsis_rad_s, 0});
  return {along.position_m, along.velocity_m_s + cross(turning_rad_s, along.position_m)};
}

double top_speed_m_s(const Orbit& orbit) {
  const Precession precession = orbit.precession.value_or(Precession());
  const double turning_rad_s = rad_s_of(math::abs(precession.node_deg_yr) + math::abs(precession.periapsis_deg_yr));
  const double mean_speed_m_s = (math::kTau / orbit.period_s + turning_rad_s) * orbit.a_m;
  return mean_speed_m_s * math::sqrt((1 + orbit.e) / (1 - orbit.e)) + turning_rad_s * orbit.farthest_m();
}

}  // namespace orrery
