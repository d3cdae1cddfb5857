#include "procedural/system/motion.h"

namespace orrery {
namespace {

void add_scaled(Motion& sum, const Motion& part, double scale) {
  sum.position_m = sum.position_m + part.position_m * scale;
  sum.velocity_m_s = sum.velocity_m_s + part.velocity_m_s * scale;
}

}  // namespace

Motion motion_of(const System& system, StarSet stars, double time_s) {
  Motion sum;
  for (const StarPair& pair : system.pairs) {
    const double second_share = system.mass_kg(pair.second) / system.mass_kg(pair.first | pair.second);
    if ((pair.first & stars) == stars) add_scaled(sum, motion_on(pair.orbit, time_s), -second_share);
    if ((pair.second & stars) == stars) add_scaled(sum, motion_on(pair.orbit, time_s), 1 - second_share);
  }
  return sum;
}

Motion motion_of(const System& system, const Body& body, double time_s) {
  Motion sum = motion_of(system, system.hosts, time_s);
  for (BodyId id = body.id; id.depth > 0; id = id.parent())
    add_scaled(sum, motion_on(system.find(id)->orbit, time_s), 1);
  return sum;
}

Quat orientation_of(const Body& body, double time_s) {
  const double turns = time_s / body.spin.period_s;
  return body.spin.orientation * rotation_about({0, 1, 0}, math::kTau * (turns - math::floor(turns)));
}

Vec3 angular_velocity_rad_s(const Body& body) {
  return rotated(body.spin.orientation, {0, math::kTau / body.spin.period_s, 0});
}

}  // namespace orrery
