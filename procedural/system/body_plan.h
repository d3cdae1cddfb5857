// Bodies are made in two steps. A plan says how heavy each is and where it goes, which depends on its neighbours. The
// rest follows from the plan and the body's own seed.
#pragma once

#include <optional>
#include <vector>

#include "procedural/base/random.h"
#include "procedural/system/hierarchy.h"

namespace orrery {

struct BodyPlan {
  BodyKind kind = BodyKind::planet;
  double mass_kg = 0;
  double a_m = 0;
  double e = 0;
  double inclination_spread_deg = 0;  // About the system's plane, or for a moon its parent's equator.

  // What a document already knows of a body that it adds, so that the rest can suit it.
  std::optional<Makeup> makeup = {};
  std::optional<double> radius_m = {};
  std::optional<double> temperature_k = {};
  std::optional<double> pressure_pa = {};

  // What is known of a real exoplanet.
  std::string name = {};
  std::optional<double> period_s = {};
  std::optional<Measured> measured = {};
};

// For draws whose values would go unused. They are still taken, so that no later value moves.
inline void skip_draws(Stream& stream, int draws) {
  while (draws-- > 0) stream.next();
}

// The share of an eccentricity that tides leave to a planet at this distance.
double share_left_by_tides(double a_m);

// Each list runs from the inside out.
std::vector<BodyPlan> plan_planets(const System& system, const Zone& zone, Seed system_seed);
std::vector<BodyPlan> plan_belt(const System& system, const Zone& zone, const std::vector<BodyPlan>& planets,
                                Seed system_seed);
std::vector<BodyPlan> plan_moons(const System& system, const Body& planet, Seed planet_seed);

}  // namespace orrery
