// `orrery export`, with its files read back as the docs say to read them.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "formats/input/csv.h"
#include "procedural/base/json_writer.h"
#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/props.h"
#include "tests/formats/read_back.h"
#include "tests/procedural/terrain/bodies.h"
#include "tests/run_program.h"
#include "tests/wet_places.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string kMars = "g:milky-way/s:SOL/b:3";

class Export : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  ProgramRun run(const std::string& arguments, const std::string& before = "") const {
    return run_orrery("export " + arguments, "cd " + folder_.string() + "; " + before);
  }
  void expect_done(const std::string& arguments) const {
    const ProgramRun done = run(arguments);
    EXPECT_EQ(done.status, 0) << done.err;
  }
  std::string file(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(folder_ / name, std::ios::binary).rdbuf()).str();
  }
  std::map<std::string, std::string> all_files() const {
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_))
      files[entry.path().lexically_relative(folder_)] = entry.is_directory() ? "" : file(entry.path());
    return files;
  }

  Json heightmap(const std::string& arguments) const {
    expect_done("heightmap " + arguments + " -o map");
    return *parse_json(file("map/heightmap.json"));
  }
  std::vector<std::uint16_t> heights() const {
    return png_values<std::uint16_t>(file("map/height.png"), PNG_FORMAT_LINEAR_Y);
  }

  std::vector<Json> sampled(const std::string& body, const std::string& rows) const {
    std::ofstream(folder_ / "places") << rows;
    std::istringstream lines(run_orrery("sample " + body + " <" + (folder_ / "places").string()).out);
    std::vector<Json> samples;
    for (std::string line; std::getline(lines, line);) samples.push_back(*parse_json(line));
    return samples;
  }

  fs::path folder_ = fs::temp_directory_path() / ("orrery-export-" + std::to_string(getpid()));
};

// Every pixel's direction, a line each.
std::string pixel_directions(const Json& record) {
  const Json& region = record["region"];
  const double size = number_in(record["width_px"]);
  const double step = number_in(record["spacing_m"]) / number_in(region["radius_m"]);
  std::string rows;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      const double x = (column - (size - 1) / 2) * step;
      const double y = ((size - 1) / 2 - row) * step;
      const Vec3 d = vector_in(region["up"]) * (1 - (x * x + y * y) / 4) + vector_in(region["east"]) * x +
                     vector_in(region["north"]) * y;
      rows += number_text(d.x) + " " + number_text(d.y) + " " + number_text(d.z) + "\n";
    }
  }
  return rows;
}

TEST_F(Export, AHeightmapAgreesWithSampleWithinItsStepAtEveryPixel) {
  for (const auto& [body, place] : std::vector<std::pair<std::string, std::string>>{
           {kMars, " --lat 18 --lon -134 --across-km 40 --size 49"},
           {"g:milky-way/s:SOL/b:2", " --lat -20 --lon 180 --across-km 9000 --size 50"},
           {"g:milky-way/s:SOL/b:3.0", " --lat 90 --lon 30 --across-km 3 --size 17"}}) {
    const Json record = heightmap(body + place);
    const std::vector<std::uint16_t> values = heights();
    const std::vector<Json> samples = sampled(body, pixel_directions(record));
    ASSERT_EQ(values.size(), samples.size());
    EXPECT_EQ(file("map/height.raw"), std::string(reinterpret_cast<const char*>(values.data()), 2 * values.size()));
    EXPECT_THAT(values, testing::IsSupersetOf({0, 65535}));
    const double step_m = number_in(record["step_m"]);
    for (std::size_t i = 0; i < values.size(); ++i)
      ASSERT_NEAR(number_in(record["low_m"]) + values[i] * step_m, number_in(samples[i]["elevation_m"]),
                  0.501 * step_m);
    for (std::size_t byte = 0; byte < kCoverNames.size(); ++byte) {
      const auto cover = png_values(file("map/cover_" + std::string(kCoverNames[byte]) + ".png"), PNG_FORMAT_GRAY);
      for (std::size_t i = 0; i < values.size(); ++i)
        ASSERT_EQ(Json(cover[i]), samples[i]["cover"].as_array()->at(byte));
    }
  }
}

TEST_F(Export, AHeightmapHasADocumentsEdits) {
  std::ofstream(folder_ / "pad.json") << R"({"version":1,"overrides":{"g:milky-way/s:SOL/b:3":{"edits":[
      {"type":"flatten","latitude_deg":7,"longitude_deg":9,"radius_m":300,"elevation_m":25000,"cover":{"ice":1}}]}}})";
  const Json record = heightmap(kMars + " --universe pad.json --lat 7 --lon 9 --across-km 2 --size 17");
  const std::vector<std::uint16_t> values = heights();
  const std::size_t middle = values.size() / 2;
  EXPECT_NEAR(number_in(record["low_m"]) + values[middle] * number_in(record["step_m"]), 25000, 0.01);
  // The pixels are 125 m apart, so the pad holds five rows of five but for their corners.
  EXPECT_EQ(std::ranges::count(values, values[middle]), 21);
  EXPECT_EQ(png_values(file("map/cover_ice.png"), PNG_FORMAT_GRAY)[middle], 255);
}

TEST_F(Export, AHeightmapsWaterAndBiomesAgreeWithSample) {
  const std::shared_ptr<const Terrain> earth = terrain_at(sol_body("2"));
  for (const WaterKind kind : kWaterKinds) {
    const Vec3 place = open_water(*earth, kind);
    const Json record =
        heightmap("g:milky-way/s:SOL/b:2 --across-km 30 --size 17 --lat " + number_text(latitude_deg_of(place)) +
                  " --lon " + number_text(longitude_deg_of(place)));
    const std::vector<Json> samples = sampled("g:milky-way/s:SOL/b:2", pixel_directions(record));
    const auto water = png_values(file("map/water.png"), PNG_FORMAT_GRAY);
    const auto biomes = png_values(file("map/biome.png"), PNG_FORMAT_GRAY);
    std::vector<float> surface_m(samples.size());
    ASSERT_EQ(file("map/water.raw").size(), sizeof(float) * samples.size());
    file("map/water.raw").copy(reinterpret_cast<char*>(surface_m.data()), sizeof(float) * samples.size());
    EXPECT_EQ(water[samples.size() / 2], 85 * static_cast<int>(kind));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      ASSERT_EQ(record["biomes"].as_array()->at(biomes[i]), samples[i]["biome"]);
      ASSERT_EQ(water[i] != 0 ? Json(1.0 * surface_m[i]) : Json(), samples[i]["water_m"]);
    }
  }
}

TEST_F(Export, AHeightmapHasNorthAtTheTopEastAtTheRightAndTheWidthAskedFor) {
  const Json corners = heightmap(kMars + " --lat 0 --lon 50 --across-km 10 --size 3")["corners"];
  const double half_deg = 5000 / terrain_at(sol_body("3"))->facts().radii_m.x / math::kRadiansPerDegree;
  EXPECT_NEAR(number_in(corners["top_right"]["latitude_deg"]), half_deg, 1e-4);
  EXPECT_NEAR(number_in(corners["top_right"]["longitude_deg"]), 50 + half_deg, 1e-4);

  const Json whole = heightmap(kMars + " --size 37");
  ASSERT_EQ(whole["height_px"], Json(19));
  EXPECT_NEAR(number_in(whole["low_m"]) + heights()[3 * 37 + 5] * number_in(whole["step_m"]),
              number_in(sampled(kMars, "60 -130\n")[0]["elevation_m"]), number_in(whole["step_m"]));
}

TEST_F(Export, SplatWeightsAddUpTo255AndMixToTheGroundsColour) {
  const Json record = heightmap(kMars + " --size 65");
  const std::array splats = {png_values(file("map/splat_0.png"), PNG_FORMAT_RGBA),
                             png_values(file("map/splat_1.png"), PNG_FORMAT_RGBA)};
  const std::vector<Rgb> colors = png_values<Rgb>(file("map/color.png"), PNG_FORMAT_RGB);
  const std::vector<std::uint8_t> wet = png_values(file("map/cover_wet.png"), PNG_FORMAT_GRAY);
  for (std::size_t i = 0; i < colors.size(); ++i) {
    int total = 0;
    double red = 0;
    for (std::size_t layer = 0; layer < 8; ++layer) {
      const int weight = splats[layer / 4][4 * i + layer % 4];
      total += weight;
      red += weight *
             std::stoi(record["splat_layers"].as_array()->at(layer)["color"].as_string()->substr(1, 2), nullptr, 16) /
             255.0;
    }
    ASSERT_EQ(total, 255);
    ASSERT_NEAR(red, colors[i][0], 2 + wet[i] / 4.0);
  }
}

// Each line is that engine's own arithmetic.
TEST_F(Export, TheEnginesNumbersGiveTrueHeightsAndWidths) {
  const Json record = heightmap(kMars + " --across-km 2 --size 65");
  const double value = heights()[32 * 65 + 32];
  const double true_m = number_in(sampled(kMars, "0 0\n")[0]["elevation_m"]);
  const double step_m = number_in(record["step_m"]);
  const Vec3 unity_size = vector_in(record["unity"]["terrain_size_m"]);
  EXPECT_NEAR(vector_in(record["unity"]["position_m"]).y + value / 65536 * unity_size.y, true_m, step_m);
  EXPECT_EQ(unity_size.x, 2000);
  const Vec3 unreal_scale = vector_in(record["unreal"]["scale"]);
  EXPECT_NEAR((number_in(record["unreal"]["location_z_cm"]) + (value - 32768) / 128 * unreal_scale.z) / 100, true_m,
              step_m);
  EXPECT_EQ(unreal_scale.x * 64, 200'000);
  const Json::Array& range = *record["godot"]["r16_range_m"].as_array();
  EXPECT_NEAR(math::lerp(number_in(range[0]), number_in(range[1]), value / 65535), true_m, step_m);
  EXPECT_EQ(number_in(record["godot"]["vertex_spacing_m"]) * 64, 2000);

  EXPECT_TRUE(record["unity"]["problem"].is_null() && !record["unreal"]["problem"].is_null());
  EXPECT_THAT(run("heightmap " + kMars + " --across-km 2 --size 127 -o map").out,
              testing::AllOf(HasSubstr("Unity takes only"), testing::Not(HasSubstr("do not fit"))));
}

TEST_F(Export, TilesAreTheWholeHeightmapCutUpAndTheEnginesPutThemEdgeToEdge) {
  for (const std::string place : {" --lat 18 --lon -134 --across-km 30", " --across-km 6000 --smooth"}) {
    const Json whole = heightmap(kMars + place + " --size 49");
    const Json record = heightmap(kMars + place + " --size 17 --tiles 3");
    for (const char* key : {"low_m", "step_m", "spacing_m", "width_px", "region", "corners"})
      EXPECT_EQ(record[key], whole[key]);
    ASSERT_EQ(record["tiles"].as_array()->size(), 9U);
    const double half_m = 24 * number_in(whole["spacing_m"]);
    const double tile_m = vector_in(record["unity"]["terrain_size_m"]).x;
    for (const Json& tile : *record["tiles"].as_array()) {
      const auto x = static_cast<std::size_t>(number_in(tile["x"]));
      const auto y = static_cast<std::size_t>(number_in(tile["y"]));
      const auto expect_part = [&](const auto& part, const auto& all, std::size_t depth) {
        ASSERT_EQ(part.size(), depth * 17 * 17);
        for (std::size_t n = 0; n < part.size(); ++n)
          ASSERT_EQ(part[n], all[((16 * y + n / (17 * depth)) * 49 + 16 * x) * depth + n % (17 * depth)]);
      };
      const std::string suffix = *tile["suffix"].as_string();
      expect_part(file("map/height" + suffix + ".raw"), file("map/height.raw"), 2);
      expect_part(file("map/water" + suffix + ".raw"), file("map/water.raw"), 4);
      expect_part(png_values(file("map/splat_0" + suffix + ".png"), PNG_FORMAT_RGBA),
                  png_values(file("map/splat_0.png"), PNG_FORMAT_RGBA), 4);
      // Unity takes the south-western corner, and Unreal the centre, with Y to the south.
      const Vec3 north_west_m = {number_in(tile["x"]) * tile_m - half_m, 0, half_m - number_in(tile["y"]) * tile_m};
      EXPECT_EQ(vector_in(tile["unity_position_m"]), (north_west_m + Vec3{0, number_in(whole["low_m"]), -tile_m}));
      EXPECT_EQ(vector_in(tile["unreal_location_cm"]),
                (Vec3{100 * (north_west_m.x + tile_m / 2), 100 * (tile_m / 2 - north_west_m.z),
                      number_in(whole["unreal"]["location_z_cm"])}));
    }
  }
}

// The region lies on a corner of the cube, so its patches are of three faces.
TEST_F(Export, ThePropsTableHasEveryPropOfTheRegionWhereItsPixelIs) {
  const Json record =
      heightmap(kMars + " --lat 35.264 --lon -135 --across-km 0.4 --size 3 --tiles 2 --props 'Boulder, boulder'");
  const std::shared_ptr<const Terrain> mars = terrain_at(sol_body("3"));
  const std::vector<PropLevel> levels = prop_levels(mars->facts());
  const int level =
      std::find_if(levels.begin(), levels.end(), [](PropLevel each) { return each.kind == "boulder"; })->level;
  const Vec3 up = vector_in(record["region"]["up"]);
  const Vec3 east = vector_in(record["region"]["east"]);
  const Vec3 north = vector_in(record["region"]["north"]);
  const double radius_m = number_in(record["region"]["radius_m"]);
  std::set<PatchId> patches;
  for (int x = -230; x <= 230; x += 5) {
    for (int y = -230; y <= 230; y += 5) patches.insert(patch_holding(up * radius_m + east * x + north * y, level));
  }
  std::map<std::string, Prop> expected;
  for (const PatchId patch : patches) {
    const Address list = sol_body("3").with_patch(patch).with_props("boulder");
    const Result<std::vector<Prop>> props = generate_props(*mars, Seed::root("orrery"), list);
    for (const Prop& prop : *props) {
      const Vec3 flat_m = normalized(prop.position_m) * radius_m;
      if (math::abs(dot(flat_m, east)) <= 200 && math::abs(dot(flat_m, north)) <= 200)
        expected[to_string(list) + "." + std::to_string(prop.ordinal)] = prop;
    }
  }
  ASSERT_GT(expected.size(), 10U);

  std::istringstream lines(file("map/props.csv"));
  std::string line;
  std::getline(lines, line);
  EXPECT_EQ(line,
            "address,kind,east_m,north_m,elevation_m,size_m,orientation_x,orientation_y,orientation_z,orientation_w,"
            "tile_x,tile_y\r");
  while (std::getline(lines, line)) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::string address;
    std::string kind;
    Vec3 at_m;
    double size_m = 0;
    Quat turn;
    std::pair<int, int> tile;
    std::istringstream(line) >> address >> kind >> at_m.x >> at_m.y >> at_m.z >> size_m >> turn.x >> turn.y >> turn.z >>
        turn.w >> tile.first >> tile.second;
    const auto prop = expected.extract(address);
    ASSERT_TRUE(prop) << line;
    EXPECT_LT(length(normalized(prop.mapped().position_m) * radius_m - up * radius_m - east * at_m.x - north * at_m.y),
              0.02);
    EXPECT_NEAR(at_m.z, sample_at(*mars, prop.mapped().position_m).elevation_m, 0.01);
    EXPECT_EQ(size_m, prop.mapped().size_m);
    EXPECT_EQ(tile, std::pair(at_m.x >= 0 ? 1 : 0, at_m.y <= 0 ? 1 : 0));
    for (const Vec3 axis : {Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      const Vec3 shown = rotated(turn, axis);
      EXPECT_LT(length(east * shown.x + up * shown.y - north * shown.z - rotated(prop.mapped().orientation, axis)),
                1e-3);
    }
  }
  EXPECT_EQ(expected.size(), 0U);
}

TEST_F(Export, FilesAreTheSameOnAnyNumberOfThreads) {
  const auto files_from = [&](const std::string& workers) {
    heightmap(kMars + " --across-km 50 --size 130" + workers);
    expect_done("heightmap " + kMars + " --across-km 0.3 --size 3 --props all -o props" + workers);
    expect_done("glb g:milky-way/s:SOL/b:2 --size 33 --texture-size 50 -o body.glb" + workers);
    expect_done("csv g:milky-way/s:SOL --radius-ly 40 -o stars.csv" + workers);
    return all_files();
  };
  EXPECT_TRUE(files_from(" --workers 1") == files_from(" --workers 5"));
}

TEST_F(Export, AWholeBodyIsAClosedSurfaceOnTheGroundAtItsScale) {
  expect_done("glb g:milky-way/s:SOL/b:3.0 --size 18 --texture-size 8 --scale 0.001 -o body.glb");
  const GlbFile model(file("body.glb"));
  const std::shared_ptr<const Terrain> phobos = terrain_at(sol_body("3.0"));
  std::map<std::array<double, 6>, int> edges;
  for (std::size_t part = 0; part < model.parts().size(); ++part) {
    const std::vector<Vec3> points = model.points(part);
    const std::vector<Vec3> normals = model.vectors("NORMAL", part);
    const std::vector<GroundSample> samples = samples_at(*phobos, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double ground_m =
          ellipsoid_radius_m(phobos->facts().radii_m, normalized(points[i])) + samples[i].elevation_m;
      ASSERT_NEAR(length(points[i]) * 1000, ground_m, 0.05);
      ASSERT_GT(dot(normals[i], points[i]), 0);
    }
    const auto indices = model.numbers<std::uint32_t>(model.parts()[part]["indices"]);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const Vec3 from = points[indices[i]];
      const Vec3 to = points[indices[i / 3 * 3 + (i + 1) % 3]];
      ASSERT_GT(dot(cross(from, to), points[indices[i / 3 * 3 + (i + 2) % 3]]), 0) << "it faces inward";
      ++edges[{from.x, from.y, from.z, to.x, to.y, to.z}];
    }
  }
  for (const auto& [e, count] : edges) ASSERT_TRUE(count == 1 && edges.contains({e[3], e[4], e[5], e[0], e[1], e[2]}));
}

TEST_F(Export, ARegionHasXEastYUpAndZSouthFromItsCentre) {
  const std::string place = kMars + " --lat 40 --lon 10 --across-km 1 --size 5";
  const Json record = heightmap(place);
  expect_done("glb " + place + " --texture-size 8 --scale 100 -o region.glb");
  const std::vector<Vec3> points = GlbFile(file("region.glb")).points();
  EXPECT_LT(length(points[12]), 1e-3);
  const double rise_m = (heights()[4] - heights()[12]) * number_in(record["step_m"]);
  EXPECT_LT(length(points[4] / 100 - Vec3{500, rise_m, -500}), 0.5);
}

TEST_F(Export, ASeaCoversTheGroundUnlessItIsLeftOut) {
  const auto least_radius_m = [&](const std::string& flag) {
    expect_done("glb g:milky-way/s:SOL/b:2 --size 9 --texture-size 8 -o body.glb" + flag);
    double least_m = 0;
    for (const Vec3 point : GlbFile(file("body.glb")).points())
      least_m = std::min(
          least_m, length(point) - ellipsoid_radius_m(terrain_at(sol_body("2"))->facts().radii_m, normalized(point)));
    return least_m;
  };
  EXPECT_GT(least_radius_m(""), -1);
  EXPECT_LT(least_radius_m(" --no-sea"), -1000);
}

std::vector<std::map<std::string, std::string>> csv_records(const std::string& text) {
  CsvRows rows(text, ',');
  rows.next();
  const std::vector<std::string> header(rows.cells().begin(), rows.cells().end());
  std::vector<std::map<std::string, std::string>> records;
  while (rows.next()) {
    EXPECT_EQ(rows.cells().size(), header.size());
    records.emplace_back();
    for (std::size_t i = 0; i < header.size(); ++i) records.back()[header[i]] = rows.cells().at(i);
  }
  return records;
}

TEST_F(Export, ASystemsTableHasItsRecordsFactsAndNoFormula) {
  std::ofstream(folder_ / "game.json")
      << R"({"version":1,"overrides":{"g:milky-way/s:SOL/b:2":{"name":"=2+2, \"x\""}}})";
  const auto rows = csv_records(run("csv g:milky-way/s:SOL --universe game.json").out);
  const Json sol = *parse_json(*default_universe().bytes(*parse_address("g:milky-way/s:SOL")));
  ASSERT_EQ(rows.size(), 1 + sol["bodies"].as_array()->size());
  EXPECT_EQ(rows[0].at("spectral_type"), "G2V");
  EXPECT_EQ(rows[3].at("name"), "'=2+2, \"x\"");
  EXPECT_EQ(rows[4].at("parent"), "g:milky-way/s:SOL/b:2");
  EXPECT_EQ(rows[4].at("a_m"), sol["bodies"].as_array()->at(3)["orbit"]["a_m"].canonical());
  EXPECT_EQ(rows[4].at("node_deg_yr") + " " + rows[4].at("precession_pole_y"), "-19.35536 1");
  EXPECT_EQ(rows[3].at("node_deg_yr"), "");
}

TEST_F(Export, TheStarsAroundASystemAreThoseThatFindGives) {
  std::vector<std::string> listed;
  for (const auto& row : csv_records(run("csv g:milky-way/s:SOL --radius-ly 40").out)) {
    if (row.at("star") == "0") listed.push_back(row.at("address"));
  }
  std::vector<std::string> found;
  std::istringstream lines(run_orrery("find --near g:milky-way/s:SOL --radius-ly 40 --json").out);
  for (std::string line; std::getline(lines, line);) found.push_back(*(*parse_json(line))["address"].as_string());
  EXPECT_GT(found.size(), 300U);
  EXPECT_EQ(listed, found);
}

TEST_F(Export, BadInputIsAClearErrorAndLeavesNothing) {
  for (const auto& [arguments, status, message] : std::vector<std::tuple<std::string, int, std::string>>{
           {kMars + " -o map", 2, "one of heightmap, glb, csv"},
           {"heightmap " + kMars + " --size 16386 -o map", 2, "from 3 to 16385"},
           {"heightmap " + kMars + " --across-km 20000 -o map", 2, "half way round"},
           {"heightmap " + kMars + " --lat 10 -o map", 2, "--across-km"},
           {"heightmap " + kMars + " --tiles 2 -o map", 2, "are for a region"},
           {"heightmap " + kMars + " --across-km 1 --tiles 9 -o map", 2, "from 1 to 8"},
           {"heightmap " + kMars + " --across-km 1 --props rock,tree -o map", 2, "no prop 'tree'; it has "},
           {"heightmap " + kMars + " --across-km 900 --props all -o map", 2, "narrower region"},
           {"heightmap " + kMars + " -o map.png", 2, "names a folder"},
           {"heightmap " + kMars + " -o no/map", 1, "'no/map': No such file"},
           {"heightmap " + kMars + " -o /dev/null", 1, "'/dev/null'"},
           {"heightmap g:milky-way/s:SOL/b:4 -o map", 1, "no_surface"},
           {"heightmap g:milky-way/s:SOL -o map", 2, "takes a body"},
           {"glb g:milky-way/s:SOL/b:4 -o a.glb", 1, "no_surface"},
           {"glb " + kMars + " --size 1026 -o a.glb", 2, "at most 1025"},
           {"glb " + kMars + " --scale 0 -o a.glb", 2, "--scale"},
           {"glb " + kMars + " -o no/a.glb", 1, "'no/a.glb': No such file"},
           {"glb " + kMars + " -o a.gltf", 2, "ending .glb"},
           {"heightmap " + kMars + " -o -", 2, "names a folder"},
           {"csv " + kMars + " -o a.csv", 2, "takes a system"},
           {"csv g:milky-way/s:NOWHERE -o a.csv", 1, "not_found"},
           {"csv g:milky-way/s:SOL --radius-ly 1000 -o a.csv", 1, "try a radius"}}) {
    const ProgramRun refused = run(arguments);
    EXPECT_EQ(refused.status, status) << arguments;
    EXPECT_THAT(refused.err, HasSubstr(message));
    EXPECT_THAT(all_files(), testing::IsEmpty()) << arguments;
  }
}

TEST_F(Export, ADashIsStandardOutputOrElseIsRefused) {
  const std::string model = "glb " + kMars + " --size 3 --texture-size 2 -o ";
  const ProgramRun piped = run(model + "-");
  const ProgramRun picture = run_orrery("map " + kMars + " -o -", "cd " + folder_.string() + "; ");
  EXPECT_THAT(picture.err, HasSubstr("/dev/stdout"));
  EXPECT_THAT(all_files(), testing::IsEmpty());
  expect_done(model + "a.glb");
  EXPECT_TRUE(piped.out == file("a.glb"));
}

TEST_F(Export, AWriteThatFailsOrIsKilledHalfWayLeavesTheOldFilesAsTheyWere) {
  heightmap(kMars + " --size 9");
  expect_done("glb " + kMars + " --size 3 --texture-size 2 -o a.glb");
  const auto before = all_files();
  const std::string small_disk = "trap '' XFSZ; ulimit -f 100;";
  for (const std::string& arguments :
       {"heightmap " + kMars + " --size 400 -o map", "heightmap " + kMars + " --size 400 -o new",
        "glb " + kMars + " --size 40 --texture-size 2 -o a.glb"}) {
    const ProgramRun refused = run(arguments, small_disk);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("File too large"));
    EXPECT_TRUE(all_files() == before) << arguments;
  }
  EXPECT_NE(run("heightmap " + kMars + " --size 8193 -o map", "timeout -s KILL 0.3").status, 0);
  // With no trap, the full disk kills it as Ctrl-C would, and always half way.
  EXPECT_THAT(run("heightmap " + kMars + " --size 400 -o new", "ulimit -c 0; ulimit -f 100;").status,
              testing::AnyOf(-1, 128 + SIGXFSZ));
  EXPECT_TRUE(all_files() == before);
}

}  // namespace
}  // namespace orrery
