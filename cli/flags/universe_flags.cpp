#include "cli/flags/universe_flags.h"

#include <algorithm>
#include <cassert>
#include <filesystem>

#include "cli/flags/settings_file.h"
#include "cli/framework/console.h"
#include "cli/framework/text_encoding.h"
#include "client/cpp/http_get.h"
#include "formats/catalog/catalog_file.h"
#include "formats/catalog/planets_file.h"
#include "formats/input/text_file.h"
#include "procedural/atlas.h"
#include "procedural/base/text.h"
#include "procedural/published.h"
#include "procedural/stamp.h"

namespace orrery::cli {
namespace {

using SharedUniverse = Result<std::shared_ptr<const Universe>>;

// A published universe that was saved, perhaps by a release whose generators differ. Its inputs are carried over.
SharedUniverse read_saved_universe(const std::string& path, const UniverseOptions& options) {
  const Result<std::string> text = read_text_file(path, kMaxPublishedBytes, TextEncoding::always_utf8());
  if (!text) return text.error();
  Result<Published> saved = read_published(*text);
  if (!saved) return Error{saved.error().code, quoted_path(path) + ": " + saved.error().message};
  if (saved->generation == generation_json()) return Universe::from_published(*std::move(saved), options);
  warn(quoted_path(path) + " is from another release, so the same inputs give another stamp: " +
       describe_stamp_difference(Json().set("generation", generation_json()),
                                 Json().set("generation", saved->generation)));
  return Universe::create(std::move(saved->inputs), options);
}

SharedUniverse fetch_universe(const std::string& server, client::ConnectOptions connect, UniverseOptions options) {
  const Result<client::Url> url = client::parse_url(server);
  if (std::error_code unknown;
      !url && (std::filesystem::exists(server, unknown) || unknown == std::errc::permission_denied))
    return read_saved_universe(server, options);
  if (!url && server.find("://") == std::string::npos) {
    return Error{ErrorCode::not_found,
                 "there is no file " + quoted_path(server) + ", and a server's URL looks like http://127.0.0.1:7420"};
  }
  if (!url) return url.error();
  options.raster_tiles = RasterFlags::tiles_of_server(*url, connect);
  connect.max_content_bytes = kMaxPublishedBytes;
  const Result<std::string> published = client::http_get(url->with_route("/v1/universe/published").text(), connect);
  if (!published) return published.error();
  return Universe::from_published(*published, options);
}

Failure read_real_sky(const UniverseFiles& files, std::span<const ColumnChoice> columns, UniverseInputs& inputs) {
  if (files.catalog) {
    Result<CatalogFile> catalog = read_catalog_file(*files.catalog, text_encoding(), columns);
    if (!catalog) return catalog.error();
    if (catalog->warning) warn(*catalog->warning);
    inputs.catalog = std::move(catalog->stars);
  }
  if (files.planets) {
    Result<PlanetsFile> planets = read_planets_file(*files.planets, text_encoding());
    if (!planets) return planets.error();
    if (planets->warning) warn(*planets->warning);
    inputs.planets = std::move(planets->hosts);
  }
  return std::nullopt;
}

void warn_of_implausible_stars(const std::string& catalog_path, const ImplausibleStars& stars) {
  if (stars.count == 0) return;
  warn(quoted_path(catalog_path) + ": " + std::to_string(stars.count) + (stars.count == 1 ? " row is" : " rows are") +
       " implausible, such as " + in_quotes(stars.first_id) +
       ": no star of that type or colour has that magnitude at that distance, so each gets a usual size");
}

// Prints the document's warnings, or names its file in the error.
SharedUniverse told_of_document(SharedUniverse universe, const std::string& path) {
  const std::string file = quoted_path(path) + ": ";
  if (!universe) return Error{universe.error().code, file + universe.error().message};
  for (const std::string& warning : (*universe)->atlas().document_warnings().lines()) warn(file + warning);
  return universe;
}

SharedUniverse read_universe(const std::optional<std::string>& seed, const UniverseFiles& files,
                             const RasterFlags& rasters, std::span<const ColumnChoice> columns,
                             const UniverseOptions& options) {
  UniverseInputs inputs;
  if (files.document) {
    Result<Json> document = rasters.read_document(*files.document);
    if (!document) return document.error();
    inputs.document = *std::move(document);
    if (const std::string* own_seed = inputs.document["seed"].as_string()) inputs.seed = *own_seed;
  }
  if (seed) inputs.seed = *seed;
  if (Failure failure = read_real_sky(files, columns, inputs)) return *failure;
  SharedUniverse universe = Universe::create(std::move(inputs), options);
  if (universe && files.catalog)
    warn_of_implausible_stars(*files.catalog, (*universe)->atlas().real_systems().implausible());
  return files.document ? told_of_document(std::move(universe), *files.document) : universe;
}

}  // namespace

void UniverseFlags::declare(Command& command) {
  commands_.push_back(command);
  command.option("--seed", seed_, "The universe's seed: any text. By default the document's, or else 'orrery'");
  command.option("--seed-file", seed_file_, "A file that holds the seed").value_name("FILE");
  command.flag("--private-seed", private_seed_, "Give the seed to nobody; a server's must be long and random");
  command.option("--catalog", files_.catalog, "Real stars, as HYG, Gaia, VizieR, SIMBAD or Yale exports them")
      .value_name("FILE");
  command.option("--catalog-columns", catalog_columns_, "What the catalog's columns hold, such as ra_deg=RA,id=Star")
      .value_name("LIST");
  command.option("--planets", files_.planets, "Real exoplanets, as the NASA Exoplanet Archive exports them")
      .value_name("FILE");
  command.option("--universe", files_.document, "A universe document, which tunes, adds and overrides")
      .value_name("FILE");
  command
      .option("--universe-from", server_,
              "Take the whole universe from this server, or from a file of its published form")
      .value_name("URL");
  command.option("--universe-token", server_token_, "The token, if that server needs one");
  command.option("--universe-ca-file", server_ca_file_, "Certificates to trust for it, in place of the system's")
      .value_name("FILE");
  rasters_.declare(command);
  command.option("--simd", simd_, "The instruction set for terrain. All give the same bytes")
      .one_of({"auto", "scalar", "sse4", "avx2", "avx512", "neon"});
}

SettingSource UniverseFlags::source_of(const std::string& long_name) const {
  SettingSource source = SettingSource::nowhere;
  for (const Command& command : commands_) source = std::max(source, command.source_of(long_name));
  return source;
}

UniverseFlags::Opened UniverseFlags::open(UniverseOptions options) const {
  std::optional<std::string> seed = seed_;
  if (takes_seed_from_file()) {
    const Result<std::string> text = read_secret_file(*seed_file_);
    if (!text) return {nullptr, failed("--seed-file: " + text.error().message)};
    if (source_of("seed") == source_of("seed-file") && seed != *text)
      return {nullptr, called_wrongly("--seed-file and --seed give different seeds; keep one")};
    seed = *text;
  }
  if (server_ && (seed || files_.catalog || files_.planets || files_.document))
    return {
        nullptr,
        called_wrongly(
            "--universe-from takes a server's whole universe; leave out --seed, --catalog, --planets and --universe")};
  if (seed && find_invalid_utf8(*seed)) return {nullptr, called_wrongly("--seed must be UTF-8 text")};
  if (catalog_columns_ && !files_.catalog) return {nullptr, called_wrongly("--catalog-columns needs --catalog")};
  const Result<std::vector<ColumnChoice>> columns = parse_column_choices(catalog_columns_.value_or(""));
  if (!columns) return {nullptr, called_wrongly("--catalog-columns: " + columns.error().message)};
  const Result<Simd> simd = simd_named(simd_);
  if (!simd) return {nullptr, failed(simd.error().message)};
  options.simd = *simd;
  options.raster_tiles = rasters_.tiles_of_folder();
  const SharedUniverse universe = server_ ? fetch_universe(*server_, {server_token_, server_ca_file_}, options)
                                          : read_universe(seed, files_, rasters_, *columns, options);
  if (!universe) return {nullptr, failed((server_ ? "--universe-from: " : "") + universe.error().message)};
  return {*universe, Exit::done};
}

std::optional<std::string> UniverseFlags::document_file() const {
  if (!files_.document || *files_.document == "-") return std::nullopt;
  std::error_code unknown;
  return std::filesystem::is_other(*files_.document, unknown) ? std::nullopt : files_.document;
}

SharedUniverse UniverseFlags::reopen(const Universe& present) const {
  assert(document_file());
  Result<Json> document = rasters_.read_document(*files_.document);
  if (!document) return document.error();
  const std::string* own_seed = (*document)["seed"].as_string();
  if (!seed_ && !seed_file_ &&
      (own_seed != nullptr ? std::string_view(*own_seed) : kDefaultSeed) != present.inputs().seed)
    return Error{ErrorCode::bad_message, quoted_path(*files_.document) + " has another seed, which takes a restart"};
  return told_of_document(present.with_document(*std::move(document)), *files_.document);
}

}  // namespace orrery::cli
