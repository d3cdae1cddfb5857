#include "procedural/universe.h"

#include <algorithm>
#include <cassert>

#include "procedural/atlas.h"
#include "procedural/base/memo.h"
#include "procedural/base/sha256.h"
#include "procedural/base/text.h"
#include "procedural/body_hashes.h"
#include "procedural/galaxy/galaxy_records.h"
#include "procedural/published.h"
#include "procedural/stamp.h"
#include "procedural/system/system_records.h"
#include "procedural/terrain/design/place_records.h"
#include "procedural/terrain/heightmaps/raster_tiles.h"
#include "procedural/terrain/props.h"
#include "procedural/terrain/terrain.h"

namespace orrery {
namespace {

// One part of a pass, which is made only if it is wanted.
template <typename Part>
class WantedPart {
 public:
  WantedPart(std::span<const Address> addresses, Layer layer) {
    const auto is_it = [layer](const Address& address) { return address.layer == layer; };
    if (std::any_of(addresses.begin(), addresses.end(), is_it)) part_.reset(new Part);  // Every byte is written.
  }

  Part* get() const { return part_.get(); }
  std::string bytes() const { return {reinterpret_cast<const char*>(part_.get()), sizeof(Part)}; }

 private:
  std::unique_ptr<Part> part_;
};

std::vector<std::string> run_pass(const Terrain& terrain, std::span<const Address> addresses) {
  const WantedPart<Patch> patch(addresses, Layer::none);
  const WantedPart<WaterLayer> water(addresses, Layer::water);
  const WantedPart<BiomeLayer> biome(addresses, Layer::biome);
  terrain.generate(addresses.front().patch, {patch.get(), water.get(), biome.get()});
  std::vector<std::string> bytes;
  for (const Address& address : addresses) {
    const Layer layer = address.layer;
    bytes.push_back(layer == Layer::none ? patch.bytes() : layer == Layer::water ? water.bytes() : biome.bytes());
  }
  return bytes;
}

std::string smooth_bytes(const Terrain& terrain, const Address& address) {
  const WantedPart<Patch> patch({&address, 1}, Layer::smooth);
  terrain.generate_smooth(address.patch, {patch.get()});
  return patch.bytes();
}

Result<std::string> place_bytes(const Universe& universe, const System& system, const Body& body,
                                const Address& address) {
  for (const Station& station : body.stations) {
    if (station.id == address.place_id && !address.place_ordinal) return station_record(system, body, station);
  }
  for (std::size_t i = 0; body.design && i < body.design->places.size(); ++i) {
    if (body.design->places[i]->id != address.place_id) continue;
    const Result<std::shared_ptr<const Terrain>> ground = universe.terrain(address);
    return ground ? place_record(**ground, address) : ground.error();
  }
  return Error{ErrorCode::not_found,
               "there is no place " + to_string(address) + "; the body's record lists its 'places' and 'stations'"};
}

Result<std::string> bytes_of(const Universe& universe, const Address& address) {
  if (address.kind == AddressKind::galaxy) return galaxy_record(universe.atlas().galaxy());
  if (address.kind == AddressKind::cell) return cell_record(universe.atlas().galaxy(), address.cell);
  if (address.kind >= AddressKind::patch) {
    const Result<std::shared_ptr<const Terrain>> ground = universe.terrain(address);
    if (!ground) return ground.error();
    if (address.kind >= AddressKind::prop_list) return props_record(**ground, universe.atlas().root(), address);
    if (address.layer == Layer::smooth) return smooth_bytes(**ground, address);
    return std::move(run_pass(**ground, {&address, 1}).front());
  }
  const Result<std::shared_ptr<const System>> found = universe.system(address);
  if (!found) return found.error();
  const Result<const Body*> body = body_at(**found, address);
  if (!body) return body.error();
  if (address.kind == AddressKind::place) return place_bytes(universe, **found, **body, address);
  return body_record(**found, **body);
}

}  // namespace

std::optional<Address> pass_of(const Address& address) {
  const bool shares =
      address.kind == AddressKind::patch || address.layer == Layer::water || address.layer == Layer::biome;
  return shares ? std::optional(address.with_patch(address.patch)) : std::nullopt;
}

struct Universe::State {
  struct Stamp {
    Json parts;
    std::string hex;
  };

  State(std::unique_ptr<const Atlas> made, const UniverseOptions& chosen)
      : atlas(std::move(made)),
        options(chosen),
        simd(options.simd.value_or(supported_simd().back())),
        systems(options.memoized_bodies),
        terrains(options.memoized_bodies, options.sketch_bytes) {}

  // The memo never lets its one entry go, so the reference lasts.
  const Stamp& stamp_of(const Universe& universe) {
    if (stamp.find("") == nullptr) {
      Json parts = compute_stamp_parts(universe);
      std::string hex = sha256_hex(parts.canonical());
      stamp.keep("", std::make_shared<const Stamp>(Stamp{std::move(parts), std::move(hex)}));
    }
    return *stamp.find("");
  }

  // It keeps no system. Most are asked for once, in passing, and would push out those whose bodies are in use.
  Result<std::string> record_of(const SystemId& id) {
    if (const std::shared_ptr<const System> kept = systems.find(to_string(id))) return system_record(*kept);
    const Result<System> made = atlas->generate(id);
    if (!made) return made.error();
    return system_record(*made);
  }

  std::unique_ptr<const Atlas> atlas;
  UniverseOptions options;
  Simd simd;
  Memo<System> systems;
  Memo<Terrain> terrains;
  Memo<Stamp> stamp{1};
  BodyHasher hasher{*atlas};
};

Universe::Universe(std::unique_ptr<State> state) : state_(std::move(state)) {}
Universe::~Universe() = default;

Result<std::shared_ptr<const Universe>> Universe::create(UniverseInputs inputs, UniverseOptions options) {
  if (options.simd) {
    if (const Result<Simd> simd = simd_named(name_of(*options.simd)); !simd) return simd.error();
  }
  if (!options.raster_tiles) options.raster_tiles = std::make_shared<RasterTiles>();
  Result<std::unique_ptr<const Atlas>> atlas = Atlas::create(std::move(inputs));
  if (!atlas) return atlas.error();
  return std::shared_ptr<const Universe>(new Universe(std::make_unique<State>(*std::move(atlas), options)));
}

Result<std::shared_ptr<const Universe>> Universe::from_published(std::string_view published, UniverseOptions options) {
  Result<Published> read = read_published(published);
  return read ? from_published(*std::move(read), options) : read.error();
}

Result<std::shared_ptr<const Universe>> Universe::from_published(Published published, UniverseOptions options) {
  if (published.generation != generation_json()) {
    return Error{
        ErrorCode::stale_stamp,
        "the published universe needs another release: " +
            describe_stamp_difference(Json().set("generation", generation_json()),
                                      Json().set("generation", published.generation)) +
            "; to carry a saved one over to this release, run 'orrery stamp --published --universe-from FILE'"};
  }
  Result<std::shared_ptr<const Universe>> universe = create(std::move(published.inputs), options);
  if (!universe || (*universe)->stamp() == published.stamp) return universe;
  return Error{ErrorCode::stale_stamp, "the published universe has the stamp " + in_quotes(published.stamp) +
                                           ", but its content gives " + in_quotes((*universe)->stamp()) +
                                           "; it was altered, or one build has drifted"};
}

Result<std::shared_ptr<const Universe>> Universe::with_document(Json document) const {
  Result<std::shared_ptr<const Universe>> next =
      create({inputs().seed, inputs().catalog, std::move(document), inputs().planets}, state_->options);
  if (!next) return next;
  for (const auto& [body, terrain] : state_->terrains.entries()) {
    const Result<std::shared_ptr<const BodyHashes>> theirs = (*next)->hashes(body);
    if (theirs && (*theirs)->content == (*hashes(body))->content)
      (*next)->state_->terrains.keep(body, terrain, terrain->bytes());
  }
  return next;
}

const UniverseInputs& Universe::inputs() const { return state_->atlas->inputs(); }
const Atlas& Universe::atlas() const { return *state_->atlas; }
Simd Universe::simd() const { return state_->simd; }
RasterTiles& Universe::raster_tiles() const { return *state_->options.raster_tiles; }
const std::string& Universe::stamp() const { return state_->stamp_of(*this).hex; }
const Json& Universe::stamp_parts() const { return state_->stamp_of(*this).parts; }
std::string Universe::published() const { return write_published(inputs(), stamp()); }

Result<std::shared_ptr<const System>> Universe::system(const Address& address) const {
  if (address.kind < AddressKind::system)
    return Error{ErrorCode::bad_address, to_string(address) + " names no system; one is like g:milky-way/s:SOL"};
  std::string key = to_string(address.system);
  if (std::shared_ptr<const System> kept = state_->systems.find(key)) return kept;
  Result<System> made = atlas().generate(address.system);
  if (!made) return made.error();
  return state_->systems.keep(std::move(key), std::make_shared<const System>(*std::move(made)));
}

Result<std::shared_ptr<const System>> Universe::system_holding(const Address& address) const {
  Result<std::shared_ptr<const System>> found = system(address);
  if (!found || address.kind == AddressKind::system) return found;
  if (const Result<const Body*> body = body_at(**found, address); !body) return body.error();
  return found;
}

Result<std::shared_ptr<const Terrain>> Universe::terrain(const Address& address) const {
  const Address body_address = address.kind < AddressKind::body ? address : address.body_address();
  std::string key = to_string(body_address);
  if (std::shared_ptr<const Terrain> kept = state_->terrains.find(key)) return kept;
  const Result<std::shared_ptr<const System>> holder = system(address);
  if (!holder) return holder.error();
  const Result<const Body*> body = body_at(**holder, address);
  if (!body) return body.error();
  if (!(*body)->solid()) {
    return Error{ErrorCode::no_surface,
                 in_quotes((*body)->name) + ", " + key +
                     ", is a giant planet with no surface; ask for a body whose record has \"solid\":true"};
  }
  const auto made =
      std::make_shared<const Terrain>(ground_facts_of(**body), seed_of(atlas().root(), body_address), state_->simd,
                                      state_->options.shortcuts, state_->options.raster_tiles);
  if (MissingTiles::any()) return made;
  return state_->terrains.keep(std::move(key), made, made->bytes());
}

Result<std::shared_ptr<const BodyHashes>> Universe::hashes(const Address& address) const {
  return hashes(to_string(address.kind > AddressKind::body ? address.body_address() : address));
}

Result<std::shared_ptr<const BodyHashes>> Universe::hashes(std::string_view address) const {
  if (std::shared_ptr<const BodyHashes> kept = state_->hasher.find(address)) return kept;
  const Result<Address> parsed = parse_address(address);
  const Result<std::shared_ptr<const System>> holder = parsed ? system_holding(*parsed) : parsed.error();
  if (!holder) return holder.error();
  return state_->hasher.compute(**holder, parsed->body);
}

bool Universe::keeps_terrain(const Address& address) const {
  return state_->terrains.contains(to_string(address.body_address()));
}

std::size_t Universe::kept_terrain_bytes() const { return state_->terrains.size_bytes(); }

Result<std::vector<std::string>> Universe::bytes_in_one_pass(std::span<const Address> addresses) const {
  assert(!addresses.empty());
  if (addresses.size() == 1) {
    Result<std::string> alone = bytes(addresses.front());
    if (!alone) return alone.error();
    std::vector<std::string> all;
    all.push_back(*std::move(alone));
    return all;
  }
  assert(std::all_of(addresses.begin(), addresses.end(), [&](const Address& part) {
    return pass_of(part) && pass_of(part) == pass_of(addresses.front());
  }));
  const MissingTiles missing;
  const Result<std::shared_ptr<const Terrain>> ground = terrain(addresses.front());
  if (!ground) return ground.error();
  std::vector<std::string> all = run_pass(**ground, addresses);
  if (Failure failure = missing.failure()) return *failure;
  return all;
}

Result<std::string> Universe::bytes(const Address& address) const {
  if (address.kind == AddressKind::system) return state_->record_of(address.system);
  const MissingTiles missing;
  Result<std::string> made = bytes_of(*this, address);
  if (Failure failure = missing.failure()) return *failure;
  return made;
}

}  // namespace orrery
