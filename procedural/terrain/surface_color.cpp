#include "procedural/terrain/surface_color.h"

namespace orrery {
namespace {

constexpr int kWettestLand = 210;  // Rain hardly makes the cover's `wet` any higher.

}  // namespace

bool is_under_water(const GroundSample& sample) { return sample.water_m > sample.elevation_m; }

bool shows_water(const GroundSample& sample) { return is_under_water(sample) || sample.cover.wet > kWettestLand; }

float surface_height_m_of(const GroundSample& sample) {
  return is_under_water(sample) ? sample.water_m : sample.elevation_m;
}

Rgb surface_color_of(const Palette& palette, const GroundSample& sample) {
  // Lakes and rivers carry silt, and hide their beds as well as this much more of the sea would.
  constexpr double kSiltM = 90;
  const bool is_inland = sample.water.kind == WaterKind::lake || sample.water.kind == WaterKind::river;
  const double silt_m = is_inland && !palette.sea_glows ? kSiltM : 0;
  if (is_under_water(sample)) return sea_color_of(palette, sample.cover, silt_m + sample.water_m - sample.elevation_m);
  Rgb color = color_of(palette, sample.cover);
  if (!shows_water(sample) || palette.sea_glows) return color;
  const Rgb river = sea_color_of(palette, sample.cover, kSiltM);
  for (std::size_t i = 0; i < color.size(); ++i)
    color[i] = static_cast<std::uint8_t>(color[i] + (river[i] - color[i]) * (sample.cover.wet - kWettestLand) /
                                                        (255 - kWettestLand));
  return color;
}

GroundSample sample_of(const Patch& patch, const WaterLayer* water, std::size_t index) {
  const auto inner = static_cast<int>(index);
  GroundSample sample = {patch.elevation_m[elevation_index_at(inner % kCoverSide, inner / kCoverSide)],
                         patch.cover[index]};
  if (water == nullptr) return sample;
  sample.water_m = water->surface_m[index];
  sample.water = water->state[index];
  return sample;
}

}  // namespace orrery
