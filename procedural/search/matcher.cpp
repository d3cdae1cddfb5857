#include "procedural/search/matcher.h"

#include <algorithm>

#include "procedural/base/json_access.h"
#include "procedural/search/name_key.h"
#include "procedural/system/sol.h"

namespace orrery {
namespace {

bool within(double value, std::optional<double> low, std::optional<double> high) {
  return value >= low.value_or(value) && value <= high.value_or(value);
}

Match match_of(const System& system, const Body& body) {
  const std::optional<std::string> liquid =
      body.wet() ? std::optional<std::string>(liquid_name(body.liquid)) : std::nullopt;
  return {Address::of_body(system.id, body.id), body.name, std::string(name_of(body.kind)), std::nullopt,
          Match::BodyFacts{body.solid(), liquid, body.temperature_k, gravity_m_s2(body)}};
}

}  // namespace

Matcher::Matcher(const Atlas& atlas, const FindQuery& query)
    : atlas_(atlas),
      query_(query),
      key_(name_key(query.name)),
      bodies_only_(query.solid || query.ocean || query.life || query.liquid || query.min_temperature_k ||
                   query.max_temperature_k || query.min_gravity_m_s2 || query.max_gravity_m_s2),
      written_{std::string(kSolId)} {
  const Json& document = atlas.inputs().document;
  for (const Json::Member& entry : members_of(document["systems"])) written_.push_back(entry.key);
  for (const Json::Member& entry : members_of(document["overrides"]))
    written_.push_back(to_string(parse_address(entry.key)->system));
  std::stable_sort(written_.begin(), written_.end());
}

Fit Matcher::fit_of(std::string_view name) const {
  const std::string key = name_key(name);
  const std::size_t at = key.find(key_);
  if (at == std::string::npos) return Fit::none;
  return at > 0 ? Fit::part : key.size() == key_.size() ? Fit::whole : Fit::start;
}

// A catalog's system also answers to the names and numbers of each of its stars.
Fit Matcher::system_fit(const SystemId& id, const std::string& name) const {
  if (key_.empty()) return Fit::whole;
  Fit fit = fit_of(name);
  if (id.is_generated()) return fit;
  const auto consider = [&](std::string_view other) { fit = other.empty() ? fit : std::min(fit, fit_of(other)); };
  consider(id.name);
  const Components* components = atlas_.catalog_system(id.name);
  if (components == nullptr) return fit;
  for (const std::uint32_t index : *components) {
    const CatalogStar& star = atlas_.inputs().catalog[index];
    consider(star.id);
    consider(star.name);
    consider(star.designation);
    for (std::string_view rest = star.other_ids; !rest.empty();) {
      const std::size_t end = std::min(rest.find(';'), rest.size() - 1);
      consider(rest.substr(0, end + 1));
      rest.remove_prefix(end + 1);
    }
  }
  return fit;
}

// A body that is named after its system is looked for only by more than the system's name. What follows that is a
// numeral, "Minor", or a star's letter.
bool Matcher::may_name_body(const std::string& system_name) const {
  const std::string key = name_key(system_name);
  return key_.size() > key.size() && key_.starts_with(key) &&
         std::string_view("ivxmabcd").find(key_[key.size()]) != std::string_view::npos;
}

Fit Matcher::fit_among_written(const SystemId& id) const {
  if (!std::binary_search(written_.begin(), written_.end(), to_string(id))) return Fit::none;
  const Result<System> system = atlas_.generate(id);
  Fit fit = Fit::none;
  for (const Star& star : system->stars) fit = std::min(fit, fit_of(star.name));
  for (const Body& body : system->bodies) fit = std::min(fit, fit_of(body.name));
  return fit;
}

Fit Matcher::best_fit(const SystemId& id, const std::string& name) const {
  if (key_.empty() || may_name_body(name)) return Fit::whole;
  return std::min(system_fit(id, name), fit_among_written(id));
}

bool Matcher::needs_bodies(const SystemId& id, const std::string& name) const {
  if (key_.empty()) return bodies_only_;
  return may_name_body(name) || (bodies_only_ && system_fit(id, name) != Fit::none) ||
         std::binary_search(written_.begin(), written_.end(), to_string(id));
}

bool Matcher::is_like(const Body& body) const {
  return query_.solid.value_or(body.solid()) == body.solid() && query_.ocean.value_or(body.wet()) == body.wet() &&
         query_.life.value_or(body.life > 0) == (body.life > 0) &&
         (!query_.liquid || (body.wet() && *query_.liquid == liquid_name(body.liquid))) &&
         within(body.temperature_k, query_.min_temperature_k, query_.max_temperature_k) &&
         within(gravity_m_s2(body), query_.min_gravity_m_s2, query_.max_gravity_m_s2);
}

std::vector<Match> Matcher::matches(const SystemId& id, const std::string& name) const {
  const bool system_fits = system_fit(id, name) != Fit::none;
  const Match itself = {Address::of_system(id), name, "system", std::nullopt, std::nullopt};
  if (!needs_bodies(id, name)) return system_fits && !bodies_only_ ? std::vector{itself} : std::vector<Match>();

  const Result<System> system = atlas_.generate(id);
  const bool star_fits = std::any_of(system->stars.begin(), system->stars.end(),
                                     [this](const Star& star) { return fit_of(star.name) != Fit::none; });
  std::vector<Match> found;
  if (!bodies_only_ && (system_fits || star_fits)) found.push_back(itself);
  for (const Body& body : system->bodies) {
    const bool named_after_it = system_fits && body.name.starts_with(name + ' ');
    const bool fits = (bodies_only_ && system_fits) || (!named_after_it && fit_of(body.name) != Fit::none);
    if (fits && is_like(body)) found.push_back(match_of(*system, body));
  }
  return found;
}

}  // namespace orrery
