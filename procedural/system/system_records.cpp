#include "procedural/system/system_records.h"

#include "procedural/base/record_text.h"
#include "procedural/base/rounding.h"
#include "procedural/base/speed_hints.h"
#include "procedural/galaxy/galaxy.h"
#include "procedural/star/photometry.h"
#include "procedural/terrain/design/design.h"
#include "procedural/terrain/props.h"

namespace orrery {
namespace {

constexpr std::size_t kUsualBodyBytes = 1000;
constexpr SurfaceTraits kNoTraits = {};

void write_flag(RecordText& out, bool flag) { flag ? out.put("true") : out.put("false"); }

void write_star_set(RecordText& out, StarSet set) {
  out.put("[");
  for (int i = 0; i < static_cast<int>(kMaxStars); ++i) {
    if ((set >> i & 1) != 0) out.count(i).put(",");
  }
  out.close("]");
}

// Of the body or, with a lesser depth, of what it goes round. An address has nothing in it to escape.
void write_address(RecordText& out, std::string_view system_address, const BodyId& id, std::size_t depth) {
  out.put("\"").put(system_address);
  for (std::size_t i = 0; i < depth; ++i) (i == 0 ? out.put("/b:") : out.put(".")).count(id.indices[i]);
  out.put("\"");
}

void write_orbit(RecordText& out, const Orbit& orbit) {
  out.put(R"(,"orbit":{"a_m":)").number(orbit.a_m);
  out.put(R"(,"e":)").number(orbit.e);
  out.put(R"(,"inclination_deg":)").number(orbit.inclination_deg);
  out.put(R"(,"mean_anomaly_deg":)").number(orbit.mean_anomaly_deg);
  out.put(R"(,"node_deg":)").number(orbit.node_deg);
  out.put(R"(,"periapsis_deg":)").number(orbit.periapsis_deg);
  out.put(R"(,"period_s":)").number(orbit.period_s);
  if (orbit.precession) {
    out.put(R"(,"precession":{"node_deg_yr":)").number(orbit.precession->node_deg_yr);
    out.put(R"(,"periapsis_deg_yr":)").number(orbit.precession->periapsis_deg_yr);
    out.put(R"(,"pole":)").vector(orbit.precession->pole).put("}");
  }
  out.put("}");
}

void write_air(RecordText& out, const Air& air) {
  if (air.pressure_pa == 0) {
    out.put(R"(,"air":null)");
    return;
  }
  out.put(R"(,"air":{"density_kg_m3":)").number(air.density_kg_m3);
  out.put(R"(,"gas":)").word(name_of(air.gas));
  out.put(R"(,"pressure_pa":)").number(air.pressure_pa);
  out.put(R"(,"scale_height_m":)").number(air.scale_height_m).put("}");
}

void write_rings(RecordText& out, const std::optional<Rings>& rings) {
  if (!rings) {
    out.put(R"(,"rings":null)");
    return;
  }
  out.put(R"(,"rings":{"inner_m":)").number(rings->inner_m);
  out.put(R"(,"opacity":)").number(rings->opacity);
  out.put(R"(,"outer_m":)").number(rings->outer_m).put("}");
}

void write_spin(RecordText& out, const Spin& spin) {
  write_flag(out.put(R"(,"spin":{"locked":)"), spin.locked);
  out.put(R"(,"orientation":)").quaternion(spin.orientation);
  out.put(R"(,"period_s":)").number(spin.period_s);
  out.put(R"(,"tilt_deg":)").number(spin.tilt_deg).put("}");
}

void write_prop_levels(RecordText& out, const Body& body) {
  out.put(R"(,"prop_levels":{)");
  if (body.solid()) {
    for (const PropLevel& prop : prop_levels(ground_facts_of(body)))
      out.word(prop.kind).put(":").count(prop.level).put(",");
  }
  out.close("}");
}

// The keys that stand around "mass_kg".
void write_mass(RecordText& out, double mass_kg, const std::optional<Measured>& measured) {
  if (measured && measured->mass_is_minimum) out.put(R"(,"mass_is_minimum":true)");
  out.put(R"(,"mass_kg":)").number(mass_kg);
  if (!measured) return;
  out.put(R"(,"measured":[)");
  for (std::size_t fact = 0; fact < kFactKeys.size(); ++fact) {
    if (measured->has(static_cast<Fact>(fact))) out.word(kFactKeys[fact]).put(",");
  }
  out.close("]");
}

void write_data(RecordText& out, const std::string& data) {
  if (!data.empty()) out.put(R"(,"data":)").put(data);
}

void write_place_address(RecordText& out, const System& system, const Body& body, const std::string& id) {
  out.put(R"({"address":)").string(to_string(Address::of_body(system.id, body.id).with_place(id)));
}

// What is known of each without the ground.
void write_places(RecordText& out, const System& system, const Body& body) {
  if (!body.design || body.design->places.empty()) return;
  out.put(R"(,"places":[)");
  for (const auto& place : body.design->places) {
    write_place_address(out, system, body, place->id);
    if (place->count > 0) {
      out.put(R"(,"count":)").number(place->count);
    } else {
      out.put(R"(,"latitude_deg":)").number(place->latitude_deg);
      out.put(R"(,"longitude_deg":)").number(place->longitude_deg);
    }
    out.put(R"(,"name":)").string(place->name).put("},");
  }
  out.close("]");
}

void write_station(RecordText& out, const System& system, const Body& body, const Station& station) {
  const Motion motion = motion_on(station.orbit, 0);
  const Quat to_frame = inverse(body.spin.orientation);
  write_place_address(out, system, body, station.id);
  write_data(out, station.data);
  out.put(R"(,"name":)").string(station.name);
  write_orbit(out, station.orbit);
  out.put(R"(,"position_m":)").vector(rotated(to_frame, motion.position_m));
  out.put(R"(,"velocity_m_s":)").vector(rotated(to_frame, motion.velocity_m_s)).put("}");
}

void write_stations(RecordText& out, const System& system, const Body& body) {
  if (body.stations.empty()) return;
  out.put(R"(,"stations":[)");
  for (const Station& station : body.stations) {
    write_station(out, system, body, station);
    out.put(",");
  }
  out.close("]");
}

ORRERY_INLINE_CALLS void write_body(RecordText& out, const System& system, std::string_view system_address,
                                    const Body& body) {
  write_address(out.put(R"({"address":)"), system_address, body.id, body.id.depth);
  out.put(R"(,"age_yr":)").number(body.age_yr);
  write_air(out, body.air);
  out.put(R"(,"albedo":)").number(body.albedo);
  out.put(R"(,"crust_ice_share":)").number(body.crust_ice_share);
  write_data(out, body.data);
  out.put(R"(,"gravity_m_s2":)").number(gravity_m_s2(body));
  if (body.design && body.design->ground_seed) out.put(R"(,"ground_seed":)").string(*body.design->ground_seed);
  if (body.id.depth == 1) write_star_set(out.put(R"(,"host_stars":)"), system.hosts);
  out.put(R"(,"kind":)").word(name_of(body.kind));
  out.put(R"(,"life":)").number(body.life);
  body.wet() ? out.put(R"(,"liquid":)").word(liquid_name(body.liquid)) : out.put(R"(,"liquid":null)");
  out.put(R"(,"makeup":)").word(name_of(body.makeup));
  write_mass(out, body.mass_kg, body.measured);
  out.put(R"(,"name":)").string(body.name);
  write_orbit(out, body.orbit);
  write_address(out.put(R"(,"parent":)"), system_address, body.id, body.id.depth - 1U);
  write_places(out, system, body);
  write_prop_levels(out, body);
  out.put(R"(,"radii_m":)").vector(body.radii_m);
  out.put(R"(,"radius_m":)").number(body.radius_m());
  write_rings(out, body.rings);
  body.wet() ? out.put(R"(,"sea_level_m":)").number(body.sea_level_m) : out.put(R"(,"sea_level_m":null)");
  out.put(R"(,"sea_share":)").number(body.sea_share);
  write_flag(out.put(R"(,"solid":)"), body.solid());
  out.put(R"(,"sphere_of_influence_m":)").number(body.sphere_of_influence_m);
  write_spin(out, body.spin);
  write_stations(out, system, body);
  if (body.traits != kNoTraits) out.put(R"(,"surface":)").put(to_json(body.traits).canonical());
  out.put(R"(,"temperature_k":)").number(body.temperature_k);
  out.put(R"(,"tidal_heat_w_m2":)").number(body.tidal_heat_w_m2).put("}");
}

void write_pair(RecordText& out, const StarPair& pair) {
  write_star_set(out.put(R"({"first":)"), pair.first);
  write_orbit(out, pair.orbit);
  write_star_set(out.put(R"(,"second":)"), pair.second);
  out.put("},");
}

void write_star(RecordText& out, const Star& star) {
  out.put(R"({"absolute_mag":)").number(star.absolute_mag);
  out.put(R"(,"color_index":)").number(to_places(color_index_of(star.temperature_k), 3));
  out.put(R"(,"kind":)").word(name_of(star.kind));
  out.put(R"(,"luminosity_w":)").number(star.luminosity_w);
  write_mass(out, star.mass_kg, star.measured);
  out.put(R"(,"name":)").string(star.name);
  out.put(R"(,"radius_m":)").number(star.radius_m);
  out.put(R"(,"spectral_type":)").string(star.spectral_type);
  out.put(R"(,"temperature_k":)").number(star.temperature_k).put("},");
}

}  // namespace

std::string system_record(const System& system) {
  const std::string address = to_string(Address::of_system(system.id));
  RecordText out((system.bodies.size() + 2) * kUsualBodyBytes);
  out.put(R"({"address":)").word(address);
  out.put(R"(,"age_yr":)").number(system.age_yr);
  out.put(R"(,"bodies":[)");
  for (const Body& body : system.bodies) {
    write_body(out, system, address, body);
    out.put(",");
  }
  out.close("]");
  out.put(R"(,"cell":)").string(to_string(Address::of_cell(cell_of(system.position_ly, system.stars.front()))));
  write_data(out, system.data);
  out.put(R"(,"metallicity":)").number(system.metallicity);
  out.put(R"(,"name":)").string(system.name);
  out.put(R"(,"orientation":)").quaternion(system.orientation);
  out.put(R"(,"population":)").word(facts_of(system.population).name);
  out.put(R"(,"position_ly":)").vector(system.position_ly);
  out.put(R"(,"star_pairs":[)");
  for (const StarPair& pair : system.pairs) write_pair(out, pair);
  out.close("]").put(R"(,"stars":[)");
  for (const Star& star : system.stars) write_star(out, star);
  return out.close("]").put("}").take();
}

std::string body_record(const System& system, const Body& body) {
  RecordText out(kUsualBodyBytes);
  write_body(out, system, to_string(Address::of_system(system.id)), body);
  return out.take();
}

std::string station_record(const System& system, const Body& body, const Station& station) {
  RecordText out(kUsualBodyBytes);
  write_station(out, system, body, station);
  return out.take();
}

}  // namespace orrery
