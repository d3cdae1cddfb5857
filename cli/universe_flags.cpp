#include "cli/universe_flags.h"

#include "cli/console.h"
#include "client/cpp/http_get.h"
#include "formats/catalog_file.h"
#include "formats/document_file.h"
#include "procedural/base/text.h"
#include "procedural/published.h"

namespace orrery::cli {
namespace {

using SharedUniverse = Result<std::shared_ptr<const Universe>>;

SharedUniverse fetch_universe(const std::string& server, client::ConnectOptions connect,
                              const UniverseOptions& options) {
  const Result<client::Url> url = client::parse_url(server);
  if (!url) return url.error();
  connect.max_content_bytes = kMaxPublishedBytes;
  const Result<std::string> published = client::http_get(url->with_route("/v1/universe/published").text(), connect);
  if (!published) return published.error();
  return Universe::from_published(*published, options);
}

SharedUniverse read_universe(const std::optional<std::string>& seed, const std::optional<std::string>& catalog_path,
                             const std::optional<std::string>& document_path, const UniverseOptions& options) {
  UniverseInputs inputs;
  if (document_path) {
    Result<Json> document = read_document_file(*document_path);
    if (!document) return document.error();
    inputs.document = *std::move(document);
    if (const std::string* own_seed = inputs.document["seed"].as_string()) inputs.seed = *own_seed;
  }
  if (seed) inputs.seed = *seed;
  if (catalog_path) {
    Result<CatalogFile> catalog = read_catalog_file(*catalog_path);
    if (!catalog) return catalog.error();
    if (catalog->warning) warn(*catalog->warning);
    inputs.catalog = std::move(catalog->stars);
  }
  SharedUniverse universe = Universe::create(std::move(inputs), options);
  if (universe || !document_path) return universe;
  return Error{universe.error().code, in_quotes(*document_path, 400) + ": " + universe.error().message};
}

}  // namespace

void UniverseFlags::declare(Command& command) {
  command.option("--seed", seed_, "The universe's seed: any text. By default the document's, or else 'orrery'");
  command.option("--catalog", catalog_, "Real stars, from a CSV file such as the HYG database").value_name("FILE");
  command.option("--universe", document_, "A universe document, which tunes, adds and overrides").value_name("FILE");
  command.option("--universe-from", server_, "Take the seed, the catalog and the document from this server")
      .value_name("URL");
  command.option("--universe-token", server_token_, "The token, if that server needs one");
  command.option("--universe-ca-file", server_ca_file_, "Certificates to trust for it, in place of the system's")
      .value_name("FILE");
  command.option("--simd", simd_, "The instruction set for terrain. All give the same bytes")
      .one_of({"auto", "scalar", "sse4", "avx2", "avx512", "neon"});
}

UniverseFlags::Opened UniverseFlags::open(UniverseOptions options) const {
  if (server_ && (seed_ || catalog_ || document_))
    return {
        nullptr,
        called_wrongly("--universe-from takes a server's whole universe; leave out --seed, --catalog and --universe")};
  if (seed_ && find_invalid_utf8(*seed_)) return {nullptr, called_wrongly("--seed must be UTF-8 text")};
  if (!options.simd) {
    const Result<Simd> simd = simd_named(simd_);
    if (!simd) return {nullptr, failed(simd.error().message)};
    options.simd = *simd;
  }
  const SharedUniverse universe = server_ ? fetch_universe(*server_, {server_token_, server_ca_file_}, options)
                                          : read_universe(seed_, catalog_, document_, options);
  if (!universe) return {nullptr, failed((server_ ? "--universe-from: " : "") + universe.error().message)};
  return {*universe, Exit::done};
}

}  // namespace orrery::cli
