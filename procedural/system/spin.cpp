#include "procedural/base/random.h"
#include "procedural/base/rounding.h"
#include "procedural/base/units.h"
#include "procedural/system/aspects.h"

namespace orrery {
namespace {

constexpr double kSlowestBreakUpMargin = 2.2;  // A period is at least this many of an orbit that grazes the ground.
constexpr double kRoundAboveM = 300e3;         // Smaller bodies are too light to pull themselves round.
constexpr double kPotatoBelowM = 60e3;
constexpr double kMaxFlattening = 0.2;
constexpr double kMostLean = 0.7;  // The sine of the greatest tilt of a planet that has not toppled.

// The usual day of a body that tides have not locked, and the standard deviation of its logarithm.
constexpr double kSmallBodyDayHours = 8;
constexpr double kSolidDayHours = 22;
constexpr double kGiantDayHours = 13;
constexpr double kSolidDaySpread = 0.6;
constexpr double kGiantDaySpread = 0.25;
// The odds that an impact has left a planet's pole pointing anywhere.
constexpr double kToppledChance = 0.12;
// The least and the most by which a lumpy body's middle and polar axes each fall short of the one before.
constexpr double kLeastAxisShortfall = 0.03;
constexpr double kMostMiddleShortfall = 0.3;
constexpr double kMostPolarShortfall = 0.22;

// Gladman and others 1996. Q / k2 is about 330 for Earth, 100,000 for giants, and grows as a solid body shrinks.
double locking_time_yr(const Body& body, double central_mass_kg, double period_s) {
  const double radius_m = body.radius_m();
  const double stiffness = body.solid() ? 330 * math::max(1, 0.5 * math::square(kEarthRadiusM / radius_m)) : 1e5;
  const double reach = math::cube(math::square(body.orbit.a_m) / radius_m);
  return math::kTau / period_s * 0.35 * body.mass_kg * stiffness * reach /
         (3 * kGravitation * math::square(central_mass_kg)) / kYearS;
}

constexpr int kFreeOrientationDraws = 5;

// Giant impacts leave most planets leaning a little, and some on their sides or upside down. Small bodies point
// anywhere.
Quat draw_free_orientation(Stream& stream, const Body& body) {
  const bool toppled = stream.chance(body.kind == BodyKind::small_body ? 1 : kToppledChance);
  const double lean = stream.uniform(0.02, kMostLean);
  const Vec3 anywhere = stream.direction();
  const Vec3 pole = toppled ? anywhere : normalized(orbit_normal(body.orbit) + anywhere * lean);
  return rotation_between({0, 1, 0}, pole) * turn_about_y(stream.uniform(0, 360));
}

// Keeps the mean radius.
Vec3 draw_shape(Stream& stream, const Body& body, double grazing_period_s) {
  const double radius_m = body.radius_m();
  // A body that is denser toward its centre bulges less: the ratios are Earth's and Jupiter's.
  const double spin_over_gravity = math::square(grazing_period_s / body.spin.period_s);
  const double flattening = math::min((body.solid() ? 0.97 : 0.75) * spin_over_gravity, kMaxFlattening);
  const double irregular = math::smoothstep(kRoundAboveM, kPotatoBelowM, radius_m);
  const double middle = 1 - irregular * stream.uniform(kLeastAxisShortfall, kMostMiddleShortfall);
  const double polar =
      middle * (1 - math::max(flattening, irregular * stream.uniform(kLeastAxisShortfall, kMostPolarShortfall)));
  const double longest_m = 3 * radius_m / (1 + middle + polar);
  return {significant(longest_m), significant(longest_m * polar), significant(longest_m * middle)};
}

}  // namespace

void draw_spin(Body& body, const Surroundings& surroundings, Seed seed) {
  Stream stream(seed);
  const double grazing_period_s = kepler_period_s(body.radius_m(), body.mass_kg);
  const double usual_s = (body.kind == BodyKind::small_body ? kSmallBodyDayHours
                          : body.solid()                    ? kSolidDayHours
                                                            : kGiantDayHours) *
                         kHourS;
  const double free_s =
      math::max(usual_s * math::exp(stream.gaussian(0, body.solid() ? kSolidDaySpread : kGiantDaySpread)),
                kSlowestBreakUpMargin * grazing_period_s);

  Spin& spin = body.spin;
  spin.locked = math::floor(locking_time_yr(body, surroundings.central_mass_kg, free_s)) < math::floor(body.age_yr);
  spin.period_s = spin.locked ? body.orbit.period_s : significant(free_s);
  if (spin.locked) skip_draws(stream, kFreeOrientationDraws);
  spin.orientation = spin.locked ? locked_orientation(body.orbit) : draw_free_orientation(stream, body);
  body.radii_m = draw_shape(stream, body, grazing_period_s);
}

}  // namespace orrery
