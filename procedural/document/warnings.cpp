#include "procedural/document/warnings.h"

#include "procedural/base/json_writer.h"
#include "procedural/base/rounding.h"
#include "procedural/base/text.h"
#include "procedural/document/document.h"
#include "procedural/system/phases.h"

namespace orrery {
namespace {

using Problem = std::optional<std::string>;

std::string rough(double value, const char* unit) { return number_text(significant(value, 3)) + " " + unit; }

Problem problem_with_sea(const Body& body) {
  if (!body.wet() || phase_of_sea(body) == Phase::liquid) return std::nullopt;
  const std::string start = "has a sea of " + std::string(liquid_name(body.liquid)) + ", which would ";
  const std::string warmth = "at " + rough(body.temperature_k, "K");
  if (phase_of_sea(body) == Phase::solid) return start + "freeze " + warmth + "; raise 'temperature_k'";
  if (body.air.pressure_pa == 0) return start + "boil away in a vacuum " + warmth + "; give it 'air'";
  return start + "boil away under " + rough(body.air.pressure_pa, "Pa") + " " + warmth +
         "; lower 'temperature_k' or raise 'air.pressure_pa'";
}

Problem problem_with_air(const Body& body) {
  const double most_pa = vapor_pressure_pa(body.air.gas, body.temperature_k);
  if (body.air.pressure_pa <= most_pa) return std::nullopt;
  return "has " + rough(body.air.pressure_pa, "Pa") + " of " + std::string(name_of(body.air.gas)) + ", which at " +
         rough(body.temperature_k, "K") + " would condense down to " +
         (most_pa < kThinnestAirPa ? "a vacuum" : rough(most_pa, "Pa")) + "; raise 'temperature_k' or change its 'air'";
}

Problem problem_with_life(const System& system, const Body& body, const Body& planet) {
  if (body.life == 0) return std::nullopt;
  if (body.air.pressure_pa == 0) return "has plants in a vacuum; give it 'air', or set 'life' to 0";
  const double light_w_m2 = daylight_w_m2(daylight_at_one_au_w_m2(system), planet.orbit.a_m);
  if (light_w_m2 >= kLeastDaylightForPlantsWM2) return std::nullopt;
  return "has plants on " + rough(light_w_m2, "W/m2") + " of daylight, and they need " +
         rough(kLeastDaylightForPlantsWM2, "W/m2") + "; bring it nearer to its star, or set 'life' to 0";
}

Problem problem_with_moon(const Body& moon, const Body& planet) {
  if (moon.mass_kg > planet.mass_kg)
    return "is heavier than " + in_quotes(planet.name) + ", which it goes round; lower its 'mass_kg'";
  if (moon.orbit.farthest_m() <= planet.own_sphere_m) return std::nullopt;
  return "goes out to " + rough(moon.orbit.farthest_m(), "m") + ", outside the sphere of influence of " +
         in_quotes(planet.name) + " (" + rough(planet.own_sphere_m, "m") + "), which is widened to " +
         rough(planet.sphere_of_influence_m, "m") + " to hold it; a real moon would need a smaller 'orbit.a_m'";
}

Problem problem_with_stations(const Body& body) {
  for (const Station& station : body.stations) {
    if (station.orbit.farthest_m() <= body.sphere_of_influence_m) continue;
    return "has the station " + in_quotes(station.id) + " outside its sphere of influence (" +
           rough(body.sphere_of_influence_m, "m") + "), where no ship can share its orbit; lower its 'orbit.a_m'";
  }
  return std::nullopt;
}

}  // namespace

void DocumentWarnings::check_system(const System& system) {
  const Body* planet = nullptr;
  for (const Body& body : system.bodies) {
    if (body.id.depth == 1) planet = &body;
    if (planet == nullptr) continue;
    // An override of a planet can strand its moons, or take their light.
    const std::string& place = body.document_place.empty() ? planet->document_place : body.document_place;
    if (place.empty()) continue;
    for (const Problem& problem :
         {problem_with_sea(body), problem_with_air(body), problem_with_stations(body),
          problem_with_life(system, body, *planet), &body == planet ? Problem() : problem_with_moon(body, *planet)}) {
      if (problem) add(place, in_quotes(body.name) + " " + *problem);
    }
  }
}

void DocumentWarnings::check_avoided_words(const Json& document) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::size_t index = 0;
  for (const std::string_view word : avoided_words_of(document)) {
    // The word is left out, since it is likely to offend.
    if (word.empty() || word.find_first_not_of(kLetters) != std::string_view::npos) {
      add("names.avoid[" + std::to_string(index) + "]",
          "no generated name can hold this word, since names have only the letters a to z; spell it with those");
    }
    ++index;
  }
}

std::vector<std::string> DocumentWarnings::lines() const {
  std::vector<std::string> all = shown_;
  if (hidden_ > 0) all.push_back("the document has " + std::to_string(hidden_) + " more warnings");
  return all;
}

void DocumentWarnings::add(const std::string& place, const std::string& problem) {
  if (shown_.size() < kMaxShown) {
    shown_.push_back(document_error(place, problem).message);
  } else {
    ++hidden_;
  }
}

}  // namespace orrery
