// A file of heights, and a raster's index from a server. One that is accepted must also generate.
#include "formats/rasters/raster_import.h"
#include "procedural/base/sha256.h"
#include "procedural/terrain/heightmaps/raster_tiles.h"
#include "procedural/terrain/terrain.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"

namespace orrery::fuzz {
namespace {

// Gives whether it had every tile.
bool sample_mapped_moon(const Json& edit, const std::shared_ptr<RasterTiles>& tiles) {
  const std::string moon = "g:milky-way/s:SOL/b:2.0";
  const Json overrides = Json().set(moon, Json().set("edits", Json::Array{edit}));
  const auto universe = Universe::create({.document = Json().set("version", 1).set("overrides", overrides)},
                                         {.simd = {}, .raster_tiles = tiles});
  if (!accepted(universe)) return true;
  const MissingTiles missing;
  const std::shared_ptr<const Terrain> terrain = *(*universe)->terrain(*parse_address(moon));
  const std::array<Vec3, 4> directions = {{{0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0.3, -0.5, 0.8}}};
  std::array<GroundSample, 4> samples;
  terrain->sample(directions, samples);
  for (const GroundSample& sample : samples) EXPECT_LE(math::abs(sample.elevation_m), terrain->bounds().high_m);
  return !missing.failure();
}

}  // namespace

// Each input is read in several ways.
void raster(std::string_view input) {
  constexpr std::int64_t kMostPixels = 1 << 16;
  constexpr std::array kEdits = {R"({"low_m":-900,"high_m":900})", R"({"unit_m":0.25})", R"({"mask":true})",
                                 R"({"format":"float32","width_px":3})",
                                 R"({"format":"int16","latitude_deg":0,"longitude_deg":0,"across_m":1000})"};
  const InputFile file(input);
  const auto tiles = std::make_shared<RasterTiles>();
  const auto keep = [&](const std::string& name, std::string_view bytes) {
    return tiles->add(name, std::string(bytes));
  };
  for (const char* keys : kEdits) {
    const Result<ImportedRaster> imported =
        import_raster(file.path, Json(*parse_json(keys)).set("type", "heightmap"), keep, kMostPixels);
    if (accepted(imported) && one_in(4, input)) EXPECT_TRUE(sample_mapped_moon(imported->edit, tiles));
  }
  if (!input.starts_with("ORRS") || keep(sha256_hex(input), input)) return;
  sample_mapped_moon(Json().set("type", "heightmap").set("raster", sha256_hex(input)).set("low_m", 0).set("high_m", 9),
                     tiles);
}

}  // namespace orrery::fuzz
