#include "procedural/published.h"

#include <algorithm>

#include "procedural/base/field_reader.h"
#include "procedural/base/json_access.h"
#include "procedural/base/json_writer.h"
#include "procedural/base/record_text.h"
#include "procedural/base/sha256.h"
#include "procedural/base/text.h"
#include "procedural/stamp.h"

namespace orrery {
namespace {

constexpr std::string_view kPublishedFormat = "orrery-universe";
constexpr int kPublishedVersion = 1;
constexpr std::size_t kTextColumns = 6;
constexpr std::size_t kRowColumns = 11;
constexpr std::size_t kUsualRowBytes = 96;
constexpr std::size_t kRowsAtOnce = 1024;

// Gives the catalog's canonical JSON in pieces, so that a large one is never held twice.
template <typename Write>
void write_catalog(const Catalog& catalog, Write write) {
  write("[");
  for (std::size_t done = 0; done < catalog.size(); done += kRowsAtOnce) {
    RecordText out(kUsualRowBytes * kRowsAtOnce);
    for (std::size_t i = done; i < std::min(done + kRowsAtOnce, catalog.size()); ++i) {
      const CatalogStar star = catalog[i];
      out.put(i == 0 ? "[" : ",[");
      for (const std::string* text :
           {&star.id, &star.name, &star.designation, &star.other_ids, &star.spectral_type, &star.group})
        out.string(*text).put(",");
      out.number(star.ra_deg).put(",").number(star.dec_deg).put(",").number(star.distance_pc);
      for (const std::optional<double>& value : {star.mag, star.color_index})
        value ? out.put(",").number(*value) : out.put(",null");
      out.put("]");
    }
    write(out.take());
  }
  write("]");
}

std::optional<CatalogStar> read_row(std::span<const Json> cells) {
  if (cells.size() != kRowColumns) return std::nullopt;
  for (std::size_t i = 0; i < kRowColumns; ++i) {
    const bool fits = i < kTextColumns
                          ? cells[i].as_string() != nullptr
                          : cells[i].as_number() != nullptr || (i >= kRowColumns - 2 && cells[i].is_null());
    if (!fits) return std::nullopt;
  }
  const auto text = [cells](std::size_t i) { return *cells[i].as_string(); };
  const auto number = [cells](std::size_t i) { return number_in(cells[i]).value_or(0); };
  return CatalogStar{text(0),
                     text(1),
                     text(2),
                     text(3),
                     text(4),
                     text(5),
                     number(6),
                     number(7),
                     number(8),
                     number_in(cells[9]),
                     number_in(cells[10])};
}

Error damaged(const std::string& problem) {
  return {ErrorCode::bad_message, "the published universe is damaged: " + problem};
}

}  // namespace

std::string write_published(const UniverseInputs& inputs, const std::string& stamp) {
  Json rest = Json::object({{"document", inputs.document},
                            {"format", kPublishedFormat},
                            {"generation", generation_json()},
                            {"seed", inputs.seed},
                            {"stamp", stamp},
                            {"version", kPublishedVersion}});
  if (!inputs.planets.empty()) rest.set("planets", hosts_json(inputs.planets));
  std::string text = R"({"catalog":)";  // The first key in canonical order.
  write_catalog(inputs.catalog, [&text](std::string_view piece) { text += piece; });
  text.append(",").append(rest.canonical(), 1);
  return text;
}

Result<Published> read_published(std::string_view text) {
  if (text.size() > kMaxPublishedBytes)
    return Error{ErrorCode::too_large,
                 "a published universe is at most " + std::to_string(kMaxPublishedBytes) + " bytes"};
  const Result<Json> parsed = parse_json(text);
  if (!parsed) return damaged(parsed.error().message);
  const Json& json = *parsed;
  if (json["format"] != Json(kPublishedFormat))
    return Error{ErrorCode::bad_message, "this is no published universe; a server gives one at /v1/universe/published"};
  if (json["version"] != Json(kPublishedVersion)) {
    return Error{ErrorCode::bad_message, "the published universe has version " +
                                             in_quotes(json["version"].canonical()) +
                                             ", and this build reads version " + std::to_string(kPublishedVersion)};
  }
  // A later release may add keys. The stamp guards all that counts.
  Published published = {{"", {}, json["document"]}, "", json["generation"]};
  JsonFieldReader fields(json, FieldKeys::open);
  fields.required("seed", published.inputs.seed);
  fields.required("stamp", published.stamp);
  if (json["catalog"].as_array() == nullptr) fields.mistyped("catalog", json["catalog"], "an array");
  if (json["generation"].as_object() == nullptr) fields.mistyped("generation", json["generation"], "an object");
  if (json.find("document") == nullptr) fields.problem().make("document", "is missing");
  if (const Failure failure = fields.finish().failure()) return damaged(failure->message);
  Catalog& catalog = published.inputs.catalog;
  for (const Json& row : items_of(json["catalog"])) {
    const std::optional<CatalogStar> star = read_row(items_of(row));
    if (!star)
      return damaged("catalog row " + std::to_string(catalog.size() + 1) + " is not six texts and five numbers");
    catalog.push_back(*star);
  }
  if (const Json* planets = json.find("planets")) {
    std::optional<std::vector<PlanetHost>> hosts = hosts_from_json(*planets);
    if (!hosts) return damaged("'planets' is not a list of stars with their planets");
    published.inputs.planets = *std::move(hosts);
  }
  return published;
}

std::string catalog_sha256(const Catalog& catalog) {
  Sha256 hash;
  write_catalog(catalog, [&hash](std::string_view piece) { hash.add(piece); });
  return hash.hex();
}

}  // namespace orrery
