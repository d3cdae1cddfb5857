#include "procedural/system/system_records.h"

#include "procedural/base/json_writer.h"
#include "procedural/galaxy/galaxy.h"
#include "procedural/rounding.h"
#include "procedural/star/photometry.h"
#include "procedural/terrain/props.h"

namespace orrery {
namespace {

constexpr std::size_t kUsualBodyBytes = 1000;

void write_star_set(JsonWriter& json, StarSet set) {
  json.begin_array();
  for (std::size_t i = 0; i < kMaxStars; ++i) {
    if ((set >> i & 1) != 0) json.value(i);
  }
  json.end_array();
}

void write_orbit(JsonWriter& json, const Orbit& orbit) {
  json.key("orbit").begin_object().member("a_m", orbit.a_m).member("e", orbit.e);
  json.member("inclination_deg", orbit.inclination_deg).member("mean_anomaly_deg", orbit.mean_anomaly_deg);
  json.member("node_deg", orbit.node_deg).member("periapsis_deg", orbit.periapsis_deg);
  json.member("period_s", orbit.period_s).end_object();
}

void write_air(JsonWriter& json, const Air& air) {
  json.key("air");
  if (air.pressure_pa == 0) {
    json.value(nullptr);
    return;
  }
  json.begin_object().member("density_kg_m3", air.density_kg_m3).member("gas", name_of(air.gas));
  json.member("pressure_pa", air.pressure_pa).member("scale_height_m", air.scale_height_m).end_object();
}

void write_rings(JsonWriter& json, const std::optional<Rings>& rings) {
  json.key("rings");
  if (!rings) {
    json.value(nullptr);
    return;
  }
  json.begin_object().member("inner_m", rings->inner_m).member("opacity", rings->opacity);
  json.member("outer_m", rings->outer_m).end_object();
}

void write_prop_levels(JsonWriter& json, const Body& body) {
  json.key("prop_levels").begin_object();
  if (body.solid()) {
    for (const PropLevel& prop : prop_levels(ground_facts_of(body))) json.member(prop.kind, prop.level);
  }
  json.end_object();
}

void write_body(JsonWriter& json, const System& system, const std::string& system_address, const Body& body) {
  const auto address_of = [&](BodyId id) {
    return id.depth == 0 ? system_address : system_address + "/b:" + to_string(id);
  };
  json.begin_object().member("address", address_of(body.id)).member("age_yr", body.age_yr);
  write_air(json, body.air);
  json.member("albedo", body.albedo).member("crust_ice_share", body.crust_ice_share);
  json.member("gravity_m_s2", gravity_m_s2(body));
  if (body.id.depth == 1) write_star_set(json.key("host_stars"), system.hosts);
  json.member("kind", name_of(body.kind)).member("life", body.life);
  json.member("liquid", body.wet() ? std::optional(liquid_name(body.liquid)) : std::nullopt);
  json.member("makeup", name_of(body.makeup)).member("mass_kg", body.mass_kg).member("name", body.name);
  write_orbit(json, body.orbit);
  json.member("parent", address_of(body.id.parent()));
  write_prop_levels(json, body);
  json.member("radii_m", body.radii_m).member("radius_m", body.radius_m());
  write_rings(json, body.rings);
  json.member("sea_level_m", body.wet() ? std::optional(body.sea_level_m) : std::nullopt);
  json.member("sea_share", body.sea_share).member("solid", body.solid());
  json.member("sphere_of_influence_m", body.sphere_of_influence_m);
  json.key("spin").begin_object().member("locked", body.spin.locked).member("orientation", body.spin.orientation);
  json.member("period_s", body.spin.period_s).member("tilt_deg", body.spin.tilt_deg).end_object();
  if (body.traits != SurfaceTraits()) to_json(body.traits).write(json.key("surface"));
  json.member("temperature_k", body.temperature_k).member("tidal_heat_w_m2", body.tidal_heat_w_m2).end_object();
}

void write_star(JsonWriter& json, const Star& star) {
  json.begin_object().member("absolute_mag", star.absolute_mag);
  json.member("color_index", to_places(color_index_of(star.temperature_k), 3)).member("kind", name_of(star.kind));
  json.member("luminosity_w", star.luminosity_w).member("mass_kg", star.mass_kg).member("name", star.name);
  json.member("radius_m", star.radius_m).member("spectral_type", star.spectral_type);
  json.member("temperature_k", star.temperature_k).end_object();
}

}  // namespace

std::string system_record(const System& system) {
  const std::string address = to_string(Address::of_system(system.id));
  JsonWriter json;
  json.reserve((system.bodies.size() + 2) * kUsualBodyBytes);
  json.begin_object().member("address", address).member("age_yr", system.age_yr).key("bodies").begin_array();
  for (const Body& body : system.bodies) write_body(json, system, address, body);
  json.end_array().member("cell", to_string(Address::of_cell(cell_of(system.position_ly, system.stars.front()))));
  json.member("metallicity", system.metallicity).member("name", system.name).member("orientation", system.orientation);
  json.member("population", facts_of(system.population).name).member("position_ly", system.position_ly);
  json.key("star_pairs").begin_array();
  for (const StarPair& pair : system.pairs) {
    write_star_set(json.begin_object().key("first"), pair.first);
    write_orbit(json, pair.orbit);
    write_star_set(json.key("second"), pair.second);
    json.end_object();
  }
  json.end_array().key("stars").begin_array();
  for (const Star& star : system.stars) write_star(json, star);
  return json.end_array().end_object().take();
}

std::string body_record(const System& system, const Body& body) {
  JsonWriter json;
  write_body(json, system, to_string(Address::of_system(system.id)), body);
  return json.take();
}

}  // namespace orrery
