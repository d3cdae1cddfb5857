#include "server/http/resources.h"

#include "procedural/base/text.h"
#include "procedural/body_hashes.h"
#include "procedural/search/find.h"
#include "procedural/search/sites.h"
#include "procedural/search/sky.h"
#include "procedural/terrain/ground_records.h"
#include "procedural/terrain/heightmaps/raster_tiles.h"
#include "server/http/ground_queries.h"
#include "server/http/target.h"

namespace orrery::server {
namespace {

constexpr std::string_view kDocumentsRoute = "universe/documents/";
constexpr std::string_view kRastersRoute = "rasters/";
constexpr std::string_view kBinaryType = "application/octet-stream";

using MakeJson = std::function<Result<std::string>(const ShouldStop&)>;

// No name is an address, so none can be taken for one in the cache. What has no name is not cached.
Resource json_resource(const Edition& edition, std::string_view name, MakeJson make, Lane lane = Lane::content) {
  auto share_json = [make = std::move(make)](const ShouldStop& should_stop) -> Outcome {
    Result<std::string> json = make(should_stop);
    if (!json) return json.error();
    return share(*std::move(json));
  };
  return {{name.empty() ? "" : edition.key_for(name), std::move(share_json), Encoding::raw, lane}};
}

Resource ground_resource(const Edition& edition, const Address& address, Inputs inputs, std::string_view name,
                         MakeJson make) {
  Resource resource = json_resource(edition, "", std::move(make));
  resource.body = to_string(address.body_address());
  if (!name.empty()) resource.work.key = edition.key_for(name, inputs, resource.body);
  resource.work.needs_sketch = !edition.universe->keeps_terrain(address);
  return resource;
}

std::string name_for(std::string_view route, std::string_view query) {
  return std::string(route).append("?").append(query);
}

Result<Address> address_of_kind(std::string_view text, AddressKind kind) {
  Result<Address> address = parse_address(text);
  if (!address || address->kind == kind) return address;
  return Error{ErrorCode::bad_address, "this route takes the address of a " + std::string(name_of(kind)) +
                                           ", such as " + "g:milky-way/s:SOL/b:2" +
                                           (kind == AddressKind::patch ? "/r:4.3.2.5" : "") + ", not " +
                                           in_quotes(text)};
}

// Only the one spelling of an address is ever the name of a patch or a layer in the cache, so one that is found there
// need not be parsed.
Result<Resource> content_resource(Service& service, const Edition& edition, std::string_view text, Encoding asked) {
  Resource resource = {.work = {edition.key_of_address(text), {}, asked},
                       .lifetime = Lifetime::stamp,
                       .type = kBinaryType,
                       .body = std::string(body_above(text))};
  resource.content = text.starts_with("g:") ? service.cache.find(resource.work.key, asked) : nullptr;
  if (resource.content && resource.content->kind != ContentKind::json) return resource;

  resource.content = nullptr;
  const Result<Address> address = parse_address(text);
  if (!address) return address.error();
  if (content_kind_of(*address) == ContentKind::json) resource.type = kJsonType;
  resource.work = service.work_for(edition, *address, std::move(resource.work.key), encoding_for(*address, asked));
  return resource;
}

Result<Resource> terrain_resource(const Edition& edition, std::string_view route, const Result<Address>& address,
                                  Inputs inputs, Result<std::string> (*record)(const Universe&, const Address&)) {
  if (!address) return address.error();
  return ground_resource(edition, *address, inputs, route, [&edition, record, at = *address](const ShouldStop&) {
    return record(*edition.universe, at);
  });
}

Result<Resource> hashes_resource(const Edition& edition, std::string_view route, const Result<Address>& body) {
  if (!body) return body.error();
  return json_resource(edition, route, [&edition, at = *body](const ShouldStop&) -> Result<std::string> {
    const Result<std::shared_ptr<const BodyHashes>> hashes = edition.universe->hashes(at);
    if (!hashes) return hashes.error();
    return Json::object({{"address", to_string(at)}, {"content", (*hashes)->content}, {"ground", (*hashes)->ground}})
        .canonical();
  });
}

Result<Vec3> place_in(std::string_view query) {
  const Result<QueryParameters> parameters = parse_query(query);
  return parameters ? direction_from_query(*parameters) : parameters.error();
}

Result<Resource> sample_resource(const Service& service, const Edition& edition, const Result<Address>& body,
                                 std::string_view route, std::string_view query, const HttpRequest& request) {
  if (!body) return body.error();
  if (request.method == "POST") {
    return ground_resource(edition, *body, Inputs::content, "",
                           [&service, &edition, at = *body, text = std::string(request.body)](const ShouldStop&) {
                             const auto directions =
                                 directions_from_json(text, static_cast<std::size_t>(service.limits.max_sample_points));
                             return directions ? samples_record(*edition.universe, at, *directions)
                                               : directions.error();
                           });
  }
  const Result<Vec3> place = place_in(query);
  if (!place) return place.error();
  return ground_resource(edition, *body, Inputs::content, name_for(route, query),
                         [&edition, at = *body, point = *place](const ShouldStop&) {
                           return samples_record(*edition.universe, at, {point});
                         });
}

Result<Resource> river_resource(const Edition& edition, const Result<Address>& body, std::string_view route,
                                std::string_view query) {
  const Result<Vec3> place = body ? place_in(query) : body.error();
  if (!place) return place.error();
  return ground_resource(edition, *body, Inputs::ground, name_for(route, query),
                         [&edition, at = *body, source = *place](const ShouldStop&) {
                           const Result<std::shared_ptr<const Terrain>> terrain = edition.universe->terrain(at);
                           return terrain ? river_record(**terrain, at, source) : terrain.error();
                         });
}

Result<Resource> sites_resource(const Edition& edition, const Result<Address>& body, std::string_view route,
                                std::string_view query_text) {
  const Result<QueryParameters> parameters = body ? parse_query(query_text) : body.error();
  const Result<SiteQuery> query = parameters ? site_query_from(*parameters) : parameters.error();
  if (!query) return query.error();
  const auto make = [&edition, at = *body, asked = *query](const ShouldStop& should_stop) {
    const Result<std::shared_ptr<const Terrain>> terrain = edition.universe->terrain(at);
    return terrain ? sites_record(**terrain, at, asked, should_stop) : terrain.error();
  };
  return json_resource(edition, name_for(route, query_text), make, Lane::search);
}

Result<Resource> sky_resource(const Service& service, const Edition& edition, std::string_view query_text) {
  const Result<QueryParameters> parameters = parse_query(query_text);
  const Result<SkyQuery> query = parameters ? sky_query_from(*parameters) : parameters.error();
  if (!query) return query.error();
  const auto make = [&service, &edition, asked = *query](const ShouldStop& should_stop) -> Result<std::string> {
    SkyLimits limits;
    limits.max_stars = static_cast<std::size_t>(service.limits.max_sky_stars);
    const Result<std::vector<SkyStar>> stars = sky(*edition.universe, asked, limits, should_stop);
    if (!stars) return stars.error();
    return sky_record(asked, *stars);
  };
  return json_resource(edition, name_for("sky", query_text), make, Lane::search);
}

Result<Resource> find_resource(const Edition& edition, std::string_view query_text) {
  const Result<QueryParameters> parameters = parse_query(query_text);
  const Result<FindQuery> query = parameters ? find_query_from(*parameters) : parameters.error();
  if (!query) return query.error();
  const auto make = [&edition, asked = *query](const ShouldStop& should_stop) -> Result<std::string> {
    const Result<FindPage> page = find(*edition.universe, asked, {}, should_stop);
    if (!page) return page.error();
    return find_record(*page);
  };
  return json_resource(edition, name_for("find", query_text), make, Lane::search);
}

Result<Resource> document_resource(const Service& service, const Edition& edition, std::string_view route) {
  const std::string_view stamp = route.substr(kDocumentsRoute.size());
  const SharedContent past = service.past_documents.find(stamp);
  if (!past && stamp != edition.stamp()) {
    return Error{ErrorCode::not_found, "this server has no document of the stamp " + in_quotes(stamp) +
                                           "; it keeps those of its last " + std::to_string(kMaxPastDocuments) +
                                           " reloads"};
  }
  const auto give = [&edition, past](const ShouldStop&) {
    return Outcome(past ? past : document_of(*edition.universe));
  };
  return Resource{{edition.key_for(route), give}};
}

// Its name fixes its bytes under any stamp, so one from before a reload is served too.
Result<Resource> raster_tile_resource(const Edition& edition, std::string_view route) {
  const std::string name(route.substr(kRastersRoute.size()));
  if (!is_raster_tile_name(name))
    return Error{ErrorCode::bad_address, "a raster tile's name is 64 lower-case hex digits, not " + in_quotes(name)};
  const auto give = [&edition, name](const ShouldStop&) -> Outcome {
    const Result<RasterTiles::Tile> tile = edition.universe->raster_tiles().get(name);
    if (!tile) return Error{ErrorCode::not_found, "this server has no raster tile " + name};
    return share(**tile);
  };
  return Resource{{name.substr(0, kBodyHashDigits).append(route), give}, Lifetime::hash, "application/octet-stream"};
}

Result<Resource> inputs_resource(const Service& service, const Edition& edition, std::string_view route) {
  if (service.options.private_seed) {
    return Error{ErrorCode::forbidden, "this universe's seed is private, so its content comes only from the server"};
  }
  const Universe& universe = *edition.universe;
  if (route.starts_with(kRastersRoute)) return raster_tile_resource(edition, route);
  if (route.starts_with(kDocumentsRoute)) return document_resource(service, edition, route);
  if (route == "universe/published") {
    return json_resource(edition, route, [&universe](const ShouldStop&) { return universe.published(); });
  }
  return json_resource(edition, route, [&universe](const ShouldStop&) {
    return Json::object({{"parts", universe.stamp_parts()}, {"stamp", universe.stamp()}}).canonical();
  });
}

}  // namespace

bool takes_post(std::string_view route) { return route.starts_with("sample/"); }

Result<Resource> resource_at(Service& service, const Edition& edition, std::string_view route, std::string_view query,
                             const HttpRequest& request) {
  const std::string_view name = route.substr(0, route.find('/'));
  const std::string_view address = route.substr(std::min(name.size() + 1, route.size()));
  if (name == "at") return content_resource(service, edition, address, Encoding::raw);
  if (name == "packed") return content_resource(service, edition, address, Encoding::packed);
  if (name == "ground") {
    return terrain_resource(edition, route, address_of_kind(address, AddressKind::body), Inputs::content,
                            ground_record);
  }
  if (name == "bounds") {
    return terrain_resource(edition, route, address_of_kind(address, AddressKind::patch), Inputs::ground,
                            bounds_record);
  }
  if (name == "sample")
    return sample_resource(service, edition, address_of_kind(address, AddressKind::body), route, query, request);
  if (name == "hashes") return hashes_resource(edition, route, address_of_kind(address, AddressKind::body));
  if (name == "river") return river_resource(edition, address_of_kind(address, AddressKind::body), route, query);
  if (name == "sites") return sites_resource(edition, address_of_kind(address, AddressKind::body), route, query);
  if (route == "sky") return sky_resource(service, edition, query);
  if (route == "find") return find_resource(edition, query);
  if (route == "universe/published" || route == "universe/parts" || route.starts_with(kDocumentsRoute) ||
      route.starts_with(kRastersRoute))
    return inputs_resource(service, edition, route);
  return no_route_error(request.target);
}

std::string route_index() {
  const Json routes = Json::object({
      {"healthz", "Whether the server is alive"},
      {"metrics", "Metrics for Prometheus"},
      {"readyz", "Whether it takes clients"},
      {"v1/at/ADDRESS", "An address's canonical bytes; try v1/at/g:milky-way/s:SOL"},
      {"v1/auth", "Whether a token is good, for a proxy that caches"},
      {"v1/b/HASH/...", "A route of one body's ground, pinned to its hash and fit for a CDN across reloads"},
      {"v1/bounds/PATCH", "A patch's height bounds and geometric error"},
      {"v1/find?name=NAME", "Systems and bodies by name, distance and nature"},
      {"v1/ground/BODY", "A body's shape, palette, height bounds and geometric error by level"},
      {"v1/hashes/BODY", "The hashes of the inputs of a body's ground and content"},
      {"v1/packed/ADDRESS", "A patch or a layer in the packed encoding"},
      {"v1/rasters/NAME", "A tile of a heightmap's raster, by its SHA-256"},
      {"v1/river/BODY?latitude_deg=N&longitude_deg=N", "The stream that drains a place, down to its end"},
      {"v1/rooms/NAME/stream", "A room's WebSocket"},
      {"v1/sample/BODY?latitude_deg=N&longitude_deg=N", "The ground, water and climate at a point; POST for a batch"},
      {"v1/sites/BODY?flat_m=N", "Places that are flat, by water, in a biome or on a summit"},
      {"v1/sky?from=SYSTEM&to_mag=N", "The stars seen from a system"},
      {"v1/stream", "The WebSocket"},
      {"v1/tiles/BODY/tileset.json", "A solid body as 3D Tiles 1.1"},
      {"v1/u/STAMP/...", "Any v1 route, pinned to one universe and fit for a CDN"},
      {"v1/universe", "The stamp, the seed, the generators' versions and the limits"},
      {"v1/universe/documents/STAMP", "The document of this stamp, or of one before a recent reload"},
      {"v1/universe/parts", "What the stamp was computed from"},
      {"v1/universe/published", "What a client needs to rebuild this universe"},
  });
  return Json::object({{"name", "orrery"}, {"routes", routes}, {"version", ORRERY_VERSION}}).indented();
}

Error no_route_error(std::string_view path) {
  return {ErrorCode::not_found, "there is nothing at " + in_quotes(path) + "; GET /v1/ lists the routes"};
}

}  // namespace orrery::server
