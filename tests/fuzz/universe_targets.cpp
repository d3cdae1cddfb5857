// What a universe is made from. One that is accepted must also generate.
#include "formats/catalog/catalog_file.h"
#include "formats/catalog/planets_file.h"
#include "formats/input/document_file.h"
#include "formats/input/place_list.h"
#include "formats/input/text_file.h"
#include "procedural/atlas.h"
#include "procedural/document/document.h"
#include "procedural/published.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"

namespace orrery::fuzz {
namespace {

void generate_system(const Universe& universe, const Address& system, bool with_ground) {
  const Json record = checked_record(universe, system);
  if (!with_ground) return;
  for (const Json& body : items_of(record["bodies"])) {
    if (body["solid"] != Json(true)) continue;
    const Address address = *parse_address(*body["address"].as_string());
    if (one_in(2, body.canonical())) EXPECT_TRUE(universe.bytes(address.with_patch({4, 9, 189, 312})));
  }
}

void generate_from(UniverseInputs inputs, std::string_view input) {
  const Result<std::shared_ptr<const Universe>> made = Universe::create(std::move(inputs));
  if (!accepted(made)) return;
  const Universe& universe = **made;
  // A heightmap's ground needs tiles, which the target `raster` gives.
  const bool thorough = one_in(32, input) && input.find("heightmap") == std::string_view::npos;
  checked_record(universe, Address());
  for (const NamedSystem& system : universe.atlas().galaxy().named()) {
    if (!universe.atlas().real_systems().stars_of(system.id).empty())
      generate_system(universe, Address::of_system(SystemId::named(std::string(system.id))), false);
  }
  for (const Json::Member& system : members_of(universe.inputs().document["systems"]))
    generate_system(universe, Address::of_system(SystemId::named(system.key)), thorough);
  for (const Json::Member& changed : members_of(universe.inputs().document["overrides"])) {
    if (const Result<Address> address = parse_address(changed.key)) checked_record(universe, *address);
  }
  if (thorough) EXPECT_TRUE(Universe::from_published(universe.published()));
}

void read_places(std::string_view text) {
  PlaceReader reader;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    if (!accepted(reader.read(line, ++number))) break;
  }
  accepted(reader.finish());
}

}  // namespace

// Lists of places are tables too.
void catalog(std::string_view input) {
  constexpr std::string_view kGzipMark = "\x1f\x8b";
  if (input.starts_with(kGzipMark)) accepted(read_catalog_file(InputFile(input).path));
  const Result<std::string> text = decode_text(input);
  if (!accepted(text)) return;
  read_places(*text);
  Result<CatalogFile> file = read_catalog(*text, "stars.csv");
  if (accepted(file)) generate_from({.catalog = std::move(file->stars)}, input);
}

// A host may join the catalog's star, and may be added.
void planets(std::string_view input) {
  static const Catalog kStars =
      read_catalog("id,name,ra_deg,dec_deg,distance_pc,mag\nHIP7,Joined,30,40,20,6\n", "stars.csv")->stars;
  const Result<std::string> text = decode_text(input);
  if (!accepted(text)) return;
  Result<PlanetsFile> file = read_planets(*text, "planets.csv");
  if (accepted(file)) generate_from({.catalog = kStars, .planets = std::move(file->hosts)}, input);
}

void document(std::string_view input) {
  Result<std::string> text = decode_text(input);
  if (!accepted(text)) return;
  Result<Json> json = read_document(*std::move(text), "universe.json");
  if (accepted(json)) generate_from({.document = *std::move(json)}, input);
}

void published(std::string_view input) {
  Result<Published> read = read_published(input);
  if (!accepted(read)) return;
  if (one_in(32, input)) accepted(Universe::from_published(input));
  generate_from(std::move(read->inputs), input);
}

}  // namespace orrery::fuzz
