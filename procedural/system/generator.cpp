#include "procedural/system/generator.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "procedural/base/merge_sort.h"
#include "procedural/base/random.h"
#include "procedural/base/seed_children.h"
#include "procedural/base/speed_hints.h"
#include "procedural/base/units.h"
#include "procedural/star/spectral_type.h"
#include "procedural/system/aspects.h"
#include "procedural/system/companions.h"
#include "procedural/system/phases.h"
#include "procedural/system/real_planets.h"

namespace orrery {
namespace {

Seed body_seed(Seed parent_seed, int index) {
  ChildSeeder seeder(parent_seed);
  seeder.add('b');
  seeder.add(':');
  for (const char digit : std::to_string(index)) seeder.add(static_cast<std::uint8_t>(digit));
  return seeder.child();
}

Quat draw_orientation(Seed seed) {
  Stream stream(seed);
  const Vec3 pole = stream.direction();
  return rotation_between({0, 1, 0}, pole) * turn_about_y(stream.uniform(0, 360));
}

// What all of a system's bodies have from the stars that they go round.
struct Hosts {
  Hosts(const System& system, double snow_line_at_m)
      : mass_kg(system.mass_kg(system.hosts)),
        luminosity_suns(system.luminosity_w(system.hosts) / kSunLuminosityW),
        daylight_at_one_au(daylight_at_one_au_w_m2(system)),
        snow_line_m(snow_line_at_m) {}

  double mass_kg;
  double luminosity_suns;
  double daylight_at_one_au;
  double snow_line_m;
};

Surroundings surroundings_of(const Hosts& hosts, const Body* parent, double a_m) {
  const double distance_m = parent != nullptr ? parent->orbit.a_m : a_m;
  Surroundings surroundings;
  surroundings.central_mass_kg = parent != nullptr ? parent->mass_kg : hosts.mass_kg;
  // Moons go round the way that their planet turns.
  if (parent != nullptr)
    surroundings.plane = parent->spin.orientation * turn_about_x(parent->spin.period_s < 0 ? 180 : 0);
  surroundings.starlight = hosts.luminosity_suns / math::square(distance_m / kAuM);
  surroundings.daylight_w_m2 = daylight_w_m2(hosts.daylight_at_one_au, distance_m);
  surroundings.snow_lines = distance_m / hosts.snow_line_m;
  return surroundings;
}

Orbit draw_orbit(const BodyPlan& plan, const Surroundings& surroundings, Seed seed) {
  Stream stream(seed);
  Orbit orbit;
  orbit.a_m = plan.a_m;
  orbit.e = plan.e;
  orbit.inclination_deg = record_angle_deg(plan.inclination_spread_deg * math::sqrt(-2 * math::log(1 - stream.unit())));
  orbit.node_deg = record_angle_deg(stream.uniform(0, 360));
  orbit.periapsis_deg = record_angle_deg(stream.uniform(0, 360));
  orbit.mean_anomaly_deg = record_angle_deg(stream.uniform(0, 360));
  orbit.period_s = kepler_period_s(plan.a_m, surroundings.central_mass_kg + plan.mass_kg);
  if (plan.kind == BodyKind::moon) set_orbit_axes(orbit, surroundings.plane * orbit_axes(orbit));
  return orbit;
}

// `body` has its id and nothing else yet. It is filled where it lies, since it is large.
ORRERY_INLINE_CALLS void draw_body(Body& body, const System& system, const BodyPlan& plan,
                                   const Surroundings& surroundings, Seed seed) {
  // Taken together, these are worked out side by side.
  const Seed orbit_seed = child_of(seed, "orbit");
  const Seed bulk_seed = child_of(seed, "bulk");
  const Seed spin_seed = child_of(seed, "spin");
  const Seed air_seed = child_of(seed, "air");
  body.kind = plan.kind;
  body.mass_kg = plan.mass_kg;
  body.age_yr = system.age_yr;
  body.orbit = draw_orbit(plan, surroundings, orbit_seed);
  if (!plan.name.empty()) body.name = plan.name;
  body.measured = plan.measured;
  if (plan.period_s) body.period_ratio = *plan.period_s / std::exchange(body.orbit.period_s, *plan.period_s);
  draw_bulk(body, plan, surroundings, bulk_seed);
  draw_spin(body, surroundings, spin_seed);
  draw_climate(body, plan, surroundings, air_seed);
  if (body.kind == BodyKind::planet) draw_rings(body, surroundings, child_of(seed, "rings"));
  derive_from_masses(body, surroundings.central_mass_kg);
  derive_facts(body);
}

void add_with_moons(System& system, const Hosts& hosts, int index, const BodyPlan& plan, Seed system_seed) {
  const Seed seed = body_seed(system_seed, index);
  const BodyId id = {{static_cast<std::uint16_t>(index)}, 1};
  Body& body = system.bodies.emplace_back();
  body.id = id;
  draw_body(body, system, plan, surroundings_of(hosts, nullptr, plan.a_m), seed);
  if (plan.kind != BodyKind::planet) return;
  const std::vector<BodyPlan> moon_plans = plan_moons(system, body, seed);
  if (moon_plans.empty()) return;
  const Surroundings around_planet = surroundings_of(hosts, &body, 0);
  int moon_index = 0;
  for (const BodyPlan& moon_plan : moon_plans) {
    Body& moon = system.bodies.emplace_back();
    moon.id = id.child(moon_index);
    draw_body(moon, system, moon_plan, around_planet, body_seed(seed, moon_index++));
  }
}

std::vector<BodyPlan> from_inside_out(std::vector<BodyPlan> plans) {
  merge_sort(plans.begin(), plans.end(), [](const BodyPlan& a, const BodyPlan& b) { return a.a_m < b.a_m; });
  return plans;
}

}  // namespace

System generate_system(SystemOutline outline, Seed system_seed) {
  System system = std::move(outline.known);
  system.orientation = draw_orientation(system_seed.child("plane"));
  if (outline.draw_companions) draw_companions(system, system_seed);
  for (Star& star : system.stars) {
    if (star.spectral_type.empty()) star.spectral_type = spectral_type_of(star);
  }
  std::vector<BodyPlan> plans = plan_real_planets(system, outline.real_planets, system_seed);
  const Zone zone = plans.empty() ? arrange_stars(system, system_seed, outline.separations_m)
                                  : arrange_stars_around(system, system_seed, outline.separations_m, plans);
  const std::size_t real_count = plans.size();
  const auto append = [&](std::vector<BodyPlan> drawn) {
    if (real_count > 0) keep_clear_of(std::span(plans).first(real_count), system, zone, drawn);
    plans.insert(plans.end(), drawn.begin(), drawn.end());
  };
  if (outline.draw_planets) append(plan_planets(system, zone, system_seed));
  if (outline.draw_belt) append(plan_belt(system, zone, real_count > 0 ? from_inside_out(plans) : plans, system_seed));
  system.bodies.reserve(2 * plans.size());
  const Hosts hosts(system, zone.snow_line_m);
  int index = 0;
  for (const BodyPlan& plan : plans) add_with_moons(system, hosts, index++, plan, system_seed);
  return system;
}

Body& add_body(System& system, BodyId id, const BodyPlan& plan, Seed system_seed) {
  assert(system.find(id) == nullptr);
  Seed seed = system_seed;
  for (std::size_t i = 0; i < id.depth; ++i) seed = body_seed(seed, id.indices[i]);
  const Surroundings surroundings =
      surroundings_of(Hosts(system, snow_line_m(system)), system.find(id.parent()), plan.a_m);
  const auto place = std::find_if(system.bodies.begin(), system.bodies.end(),
                                  [&](const Body& body) { return body.id.indices > id.indices; });
  Body body;
  body.id = id;
  draw_body(body, system, plan, surroundings, seed);
  return *system.bodies.insert(place, std::move(body));
}

}  // namespace orrery
