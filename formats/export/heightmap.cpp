// A height's 16 bits depend on the lowest and the highest of all. So the first pass samples the ground, writes the
// weight maps and leaves the elevations in a scratch file, and the second reads those back. Every tile has its first
// pass before any has its second, so that they share one range.
#include "formats/export/heightmap.h"

#include <algorithm>
#include <cassert>
#include <deque>
#include <filesystem>

#include "formats/export/prop_table.h"
#include "formats/export/weight_maps.h"
#include "formats/files/atomic_file.h"
#include "formats/files/scratch_file.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr double kFirstPassShare = 0.92;
constexpr double kPropsShare = 0.5;  // Of the progress bar, if props are listed.
// Engines refuse a terrain of no height.
constexpr double kLeastRangeM = 1;

struct GrowingPng {
  Failure add(const PngStrip& strip) {
    tail.count(strip);
    return file->append(strip.chunk);
  }

  PngLayout layout;
  AtomicFile* file = nullptr;
  PngTail tail;
};

// Files that are put in place together, in the order in which they were opened.
class FolderFiles {
 public:
  explicit FolderFiles(fs::path folder) : folder_(std::move(folder)) {}
  FolderFiles(const FolderFiles&) = delete;
  FolderFiles& operator=(const FolderFiles&) = delete;
  ~FolderFiles() {
    files_.clear();
    remove_folder_if_new_and_empty();
  }

  Failure make_folder() {
    std::error_code problem;
    is_new_ |= fs::create_directory(folder_, problem);
    if (!problem) return std::nullopt;
    return Error{ErrorCode::bad_message,
                 "cannot make the folder " + quoted_path(folder_.string()) + ": " + problem.message()};
  }

  // Open files have no names, and outlast their folder. So a new one can go until the commit, and a kill leaves
  // nothing.
  void remove_folder_if_new_and_empty() {
    if (std::error_code not_empty; is_new_) fs::remove(folder_, not_empty);
  }

  const fs::path& folder() const { return folder_; }

  Result<AtomicFile*> open(const std::string& name) {
    Result<std::unique_ptr<AtomicFile>> file = AtomicFile::open(folder_ / name, Readers::anyone);
    if (!file) return file.error();
    return files_.emplace_back(*std::move(file)).get();
  }

  // A file remembers a failure to append, and gives it again when it is sealed.
  Failure commit() {
    if (Failure failure = make_folder()) return failure;
    for (const auto step : {&AtomicFile::seal, &AtomicFile::commit}) {
      for (const std::unique_ptr<AtomicFile>& file : files_) {
        if (Failure failure = (*file.*step)()) return failure;
      }
    }
    return std::nullopt;
  }

 private:
  fs::path folder_;
  bool is_new_ = false;
  std::vector<std::unique_ptr<AtomicFile>> files_;
};

class TileWriter {
 public:
  TileWriter(const Terrain& terrain, GroundGrid grid, bool smooth, platform::JobSetup job)
      : terrain_(terrain), grid_(std::move(grid)), smooth_(smooth), job_(std::move(job)) {}

  Failure open(FolderFiles& files, const std::string& suffix) {
    const auto open_as = [&](const fs::path& name, AtomicFile*& file) -> Failure {
      const Result<AtomicFile*> opened = files.open(name.stem().string() + suffix + name.extension().string());
      if (!opened) return opened.error();
      file = *opened;
      return std::nullopt;
    };
    std::vector<WeightMapFile> pictures = weight_map_files();
    pictures.push_back({"height.png", PngPixel::gray16});
    for (const WeightMapFile& picture : pictures) {
      pngs_.push_back({{grid_.width(), grid_.height(), picture.pixel}, nullptr, {}});
      if (Failure failure = open_as(picture.name, pngs_.back().file)) return failure;
      pngs_.back().file->append(png_head(pngs_.back().layout));
    }
    if (Failure failure = open_as("height.raw", raw_file_)) return failure;
    if (Failure failure = open_as("water.raw", water_file_)) return failure;
    return scratch_.open(files.folder());
  }

  // The first pass. It widens `range` to hold this tile's heights.
  Failure write_weight_maps(HeightBounds& range) {
    const auto take = [&](const SampledStrip& strip) -> Failure {
      range = {std::min(range.low_m, strip.range.low_m), std::max(range.high_m, strip.range.high_m)};
      for (std::size_t i = 0; i < strip.maps.size(); ++i) {
        if (Failure failure = pngs_[i].add(strip.maps[i])) return failure;
      }
      if (Failure failure = water_file_->append(strip.water)) return failure;
      job_.on_progress(kFirstPassShare / grid_.strip_count());
      return scratch_.append(std::as_bytes(std::span(strip.elevations_m)));
    };
    return platform::run_in_order(
        grid_.strip_count(), job_.threads, [this](int strip) { return sample(strip); }, take);
  }

  Failure write_heights(HeightBounds range) {
    const auto take = [&](const HeightStrip& strip) -> Failure {
      if (strip.failure) return strip.failure;
      if (Failure failure = raw_file_->append(strip.raw)) return failure;
      job_.on_progress((1 - kFirstPassShare) / grid_.strip_count());
      return pngs_.back().add(strip.png);
    };
    Failure failure = platform::run_in_order(
        grid_.strip_count(), job_.threads, [&](int strip) { return quantize(strip, range); }, take);
    for (const GrowingPng& png : pngs_) png.file->append(png.tail.bytes());
    return failure;
  }

 private:
  struct SampledStrip {
    std::vector<float> elevations_m;
    std::string water;  // The surface's heights as floats.
    HeightBounds range;
    std::vector<PngStrip> maps;
  };
  struct HeightStrip {
    Failure failure;
    std::string raw;
    PngStrip png;
  };

  SampledStrip sample(int strip) const {
    const std::vector<GroundSample> samples = grid_.sample_strip(terrain_, strip, smooth_);
    SampledStrip sampled;
    sampled.elevations_m.reserve(samples.size());
    for (const GroundSample& sample : samples) {
      sampled.elevations_m.push_back(sample.elevation_m);
      sampled.water.append(reinterpret_cast<const char*>(&sample.water_m), sizeof sample.water_m);
    }
    const auto [lowest, highest] = std::minmax_element(sampled.elevations_m.begin(), sampled.elevations_m.end());
    sampled.range = {*lowest, *highest};
    for (const std::vector<std::uint8_t>& pixels : weight_map_pixels(terrain_, samples))
      sampled.maps.push_back(compress_png_strip(pngs_[sampled.maps.size()].layout, pixels));
    return sampled;
  }

  // RAW is little-endian, and PNG big-endian.
  HeightStrip quantize(int strip, HeightBounds range) const {
    const auto first_of = [&](int which) { return std::size_t{1} * grid_.first_row_of(which) * grid_.width(); };
    std::vector<float> elevations_m(first_of(strip + 1) - first_of(strip));
    HeightStrip heights;
    heights.failure = scratch_.read(first_of(strip) * sizeof(float), std::as_writable_bytes(std::span(elevations_m)));
    if (heights.failure) return heights;
    const double values_per_m = kHighestHeightValue / (range.high_m - range.low_m);
    heights.raw.resize(2 * elevations_m.size());
    std::vector<std::uint8_t> pixels(heights.raw.size());
    for (std::size_t i = 0; i < elevations_m.size(); ++i) {
      const auto value = static_cast<std::uint16_t>((elevations_m[i] - range.low_m) * values_per_m + 0.5);
      heights.raw[2 * i] = static_cast<char>(pixels[2 * i + 1] = static_cast<std::uint8_t>(value));
      heights.raw[2 * i + 1] = static_cast<char>(pixels[2 * i] = static_cast<std::uint8_t>(value >> 8));
    }
    heights.png = compress_png_strip(pngs_.back().layout, pixels);
    return heights;
  }

  const Terrain& terrain_;
  GroundGrid grid_;
  bool smooth_;
  platform::JobSetup job_;
  std::vector<GrowingPng> pngs_;  // The weight maps, and then the heights.
  AtomicFile* raw_file_ = nullptr;
  AtomicFile* water_file_ = nullptr;
  ScratchFile scratch_;
};

}  // namespace

Result<Json> write_heightmap(const Terrain& terrain, const HeightmapRequest& request, const std::string& folder,
                             const platform::JobSetup& job) {
  assert(request.tiles >= 1 && (request.square || (request.tiles == 1 && request.props.empty())));
  const auto part_of_job = [&job](double part) {
    return platform::JobSetup{job.threads, [&job, part](double share) { job.on_progress(share * part); }};
  };
  const double props_share = request.props.empty() ? 0 : kPropsShare;
  const int tile_count = request.tiles * request.tiles;
  FolderFiles files(folder);
  if (Failure failure = files.make_folder()) return *failure;
  std::deque<TileWriter> tiles;
  for (int tile = 0; tile < tile_count; ++tile) {
    const int x = tile % request.tiles;
    const int y = tile / request.tiles;
    tiles.emplace_back(terrain, request.tile_grid(x, y), request.smooth, part_of_job((1 - props_share) / tile_count));
    if (Failure failure = tiles.back().open(files, request.tile_suffix(x, y))) return *failure;
  }
  const Result<AtomicFile*> props_file = request.props.empty() ? Result<AtomicFile*>(nullptr) : files.open("props.csv");
  if (!props_file) return props_file.error();
  // The record is the last to be put in place, so whoever sees it sees the rest.
  const Result<AtomicFile*> record_file = files.open("heightmap.json");
  if (!record_file) return record_file.error();
  files.remove_folder_if_new_and_empty();

  if (*props_file != nullptr) {
    if (Failure failure = write_prop_table(terrain, request, part_of_job(props_share), **props_file)) return *failure;
  }
  HeightBounds range = {kMaxElevationM, -kMaxElevationM};
  for (TileWriter& tile : tiles) {
    if (Failure failure = tile.write_weight_maps(range)) return *failure;
  }
  range.high_m = std::max(range.high_m, range.low_m + kLeastRangeM);
  for (TileWriter& tile : tiles) {
    if (Failure failure = tile.write_heights(range)) return *failure;
  }
  Json record = heightmap_record(terrain, request, range);
  (*record_file)->append(record.indented() + "\n");
  if (Failure failure = files.commit()) return *failure;
  return record;
}

}  // namespace orrery
