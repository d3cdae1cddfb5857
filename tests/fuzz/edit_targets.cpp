// Edits of the ground, which a document and a player write alike. Those that are accepted must generate where they lie.
#include "procedural/base/json_access.h"
#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/edits/edit_fields.h"
#include "procedural/terrain/terrain.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"

namespace orrery::fuzz {
namespace {

constexpr std::string_view kEditedMoon = "g:milky-way/s:SOL/b:2.0";
constexpr std::string_view kEditedEarth = "g:milky-way/s:SOL/b:2";

// Its centre, or its first point.
Json site_of(const Json& edit) {
  const Json& site = items_of(edit["points"]).empty() ? edit : items_of(edit["points"]).front();
  return Json::object({{"latitude_deg", site["latitude_deg"]}, {"longitude_deg", site["longitude_deg"]}});
}

void expect_patch_in_bounds(const Universe& universe, const Terrain& terrain, const Address& address) {
  const auto patch = std::make_unique<Patch>();
  terrain.generate(address.patch, *patch);
  const auto [lowest_m, highest_m] = std::ranges::minmax(patch->elevation_m);
  EXPECT_GE(lowest_m, terrain.bounds().low_m);
  EXPECT_LE(highest_m, terrain.bounds().high_m);
  EXPECT_LE(terrain.bounds(address.patch).low_m, terrain.bounds(address.patch).high_m);
  for (const Layer layer : {Layer::water, Layer::smooth}) EXPECT_TRUE(universe.bytes(address.with_layer(layer)));
}

void edit_in_a_document(const Json::Array& list, std::string_view input) {
  // Only Earth has rivers to meet, and its drainage takes as long as hundreds of inputs. A lake needs a liquid.
  const bool is_wet = one_in(1024, input);
  const std::string body(is_wet ? kEditedEarth : kEditedMoon);
  Json changes = Json().set("edits", list);
  if (!is_wet) changes.set("liquid", "lava").set("sea_level_m", -2000);
  const auto universe =
      default_universe()->with_document(Json().set("version", 1).set("overrides", Json().set(body, changes)));
  if (!accepted(universe)) return;
  const Address address = *parse_address(body);
  const Result<std::shared_ptr<const Terrain>> terrain = (*universe)->terrain(address);
  if (!accepted(terrain)) return;

  std::vector<Vec3> directions;
  for (const Json& edit : list) {
    const Json site = site_of(edit);
    directions.push_back(
        direction_at_deg(number_in(site["latitude_deg"]).value_or(0), number_in(site["longitude_deg"]).value_or(0)));
  }
  std::vector<GroundSample> samples(directions.size());
  ASSERT_FALSE((*terrain)->sample(directions, samples));
  for (const GroundSample& sample : samples) {
    EXPECT_GE(sample.elevation_m, (*terrain)->bounds().low_m);
    EXPECT_LE(sample.elevation_m, (*terrain)->bounds().high_m);
  }
  if (!one_in(16, input)) return;
  const auto level = static_cast<int>(input.size() % (kMaxPatchLevel + 1));
  expect_patch_in_bounds(**universe, **terrain, address.with_patch(patch_holding(directions.back(), level)));
}

// A walker stands on the first, and the world is checked as any log's is.
void edit_in_a_world(const Json::Array& list) {
  const std::string_view frame = list.front()["type"] == "lake" ? kEditedEarth : kEditedMoon;
  const Json common = Json().set("tick", 0).set("frame", frame).set("entity", "walker.ada");
  Json spawn = site_of(list.front());
  for (const Json::Member& member : members_of(common)) spawn.set(member.key, member.value);
  std::string text = spawn.set("type", "spawn").canonical() + "\n";
  for (const Json& edit : list) text += Json(common).set("type", "edit").set("edit", edit).canonical() + "\n";
  log(text);
}

}  // namespace

// One edit a line.
void edits(std::string_view input) {
  Json::Array list;
  for (const std::string_view line : lines_of(input)) {
    Result<Json> edit = parse_json(line);
    // The target `raster` has the tiles that a heightmap needs.
    if (edit && (*edit)["type"] != "heightmap") list.push_back(*std::move(edit));
  }
  if (list.empty()) return;
  edit_in_a_document(list, input);
  edit_in_a_world(list);
}

}  // namespace orrery::fuzz
