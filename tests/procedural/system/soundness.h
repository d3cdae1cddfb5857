// What must hold in every system whose bodies were drawn.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "procedural/base/json.h"
#include "procedural/system/system_records.h"

namespace orrery {

inline std::vector<const Body*> bodies_of_kind(const System& system, BodyKind kind) {
  std::vector<const Body*> found;
  for (const Body& body : system.bodies) {
    if (body.kind == kind) found.push_back(&body);
  }
  return found;
}

// A NaN or an infinity is written as null, which only these keys may be.
inline bool has_stray_null(std::string_view record) {
  for (std::size_t at = record.find("null"); at != std::string_view::npos; at = record.find("null", at + 1)) {
    const std::string_view before = record.substr(0, at);
    const bool allowed = before.ends_with(R"("air":)") || before.ends_with(R"("liquid":)") ||
                         before.ends_with(R"("rings":)") || before.ends_with(R"("sea_level_m":)");
    if (!allowed && (before.back() == ':' || before.back() == ',' || before.back() == '[')) return true;
  }
  return false;
}

inline std::string flaw_in_stars(const System& system) {
  constexpr std::array<std::string_view, 6> kClassesOfKinds = {"OBAFGKM", "OBAFGKMWCS", "D", "LTY", "", ""};
  for (const Star& star : system.stars) {
    const std::string_view classes = kClassesOfKinds[static_cast<std::size_t>(star.kind)];
    if (classes.empty() ? !star.spectral_type.empty() : classes.find(star.spectral_type[0]) == std::string_view::npos)
      return "a star has the type " + star.spectral_type;
    if (!(star.mass_kg > 0 && star.radius_m > 0 && star.temperature_k > 0)) return "a star has no size";
  }
  return "";
}

inline std::string flaw_in_moon(const System& system, const Body& moon) {
  const Body& planet = *system.find(moon.id.parent());
  const double roche_m = 2.44 * moon.radius_m() * std::cbrt(planet.mass_kg / moon.mass_kg);
  const double hill_m = planet.orbit.nearest_m() * std::cbrt(planet.mass_kg / (3 * system.mass_kg(system.hosts)));
  if (moon.orbit.nearest_m() <= roche_m) return moon.name + " is inside the Roche limit";
  if (planet.rings && moon.orbit.nearest_m() <= planet.rings->outer_m) return moon.name + " is in the rings";
  return moon.orbit.farthest_m() >= hill_m / 2 ? moon.name + " strays past half the Hill radius" : "";
}

inline std::string flaw_around_stars(const System& system, const Body& body) {
  for (std::size_t i = 0; i < system.stars.size(); ++i) {
    if ((system.hosts >> i & 1) != 0 && body.orbit.nearest_m() < 3 * system.stars[i].radius_m)
      return body.name + " grazes its star";
  }
  for (const StarPair& pair : system.pairs) {
    if ((pair.first | pair.second) == system.hosts && body.orbit.nearest_m() < 2.4 * pair.orbit.a_m)
      return body.name + " is too near its two suns";
    if (pair.first == system.hosts && body.orbit.farthest_m() > 0.4 * pair.orbit.nearest_m())
      return body.name + " is too near a companion";
  }
  for (const Body* planet : bodies_of_kind(system, BodyKind::planet)) {
    if (planet != &body && planet->orbit.nearest_m() <= body.orbit.farthest_m() &&
        body.orbit.nearest_m() <= planet->orbit.farthest_m())
      return body.name + " crosses " + planet->name;
  }
  return "";
}

// Empty where there is none.
inline std::string flaw_in(const System& system) {
  if (has_stray_null(system_record(system))) return "a number is not finite";
  const std::vector<const Body*> belt = bodies_of_kind(system, BodyKind::small_body);
  if (belt.size() < 6 || belt.size() > 18) return "the belt has " + std::to_string(belt.size()) + " bodies";
  if (belt.front()->id.indices[0] != bodies_of_kind(system, BodyKind::planet).size())
    return "the belt is not numbered last";
  for (const Body& body : system.bodies) {
    if (!(body.orbit.e >= 0 && body.orbit.e < 1 && body.temperature_k > 2.7)) return body.name + " is impossible";
    if (body.liquid == Liquid::lava && body.makeup == Makeup::ice && body.temperature_k < 1000)
      return body.name + " has lava on its ice";
    std::string flaw = body.kind == BodyKind::moon ? flaw_in_moon(system, body) : flaw_around_stars(system, body);
    if (!flaw.empty()) return flaw;
  }
  return flaw_in_stars(system);
}

}  // namespace orrery
