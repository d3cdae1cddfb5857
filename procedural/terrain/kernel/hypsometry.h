// Continents, shelves and ocean basins; or a dichotomy; or the lumps of a small body.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Leaves the field in `continent`, and its gradient for one radian in `slope`.
inline void find_continents(const Sketch& sketch, Tile& tile) {
  const Hypsometry& shape = sketch.hypsometry;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    F continent = all(0.0F);
    F3 gradient = all(shape.dichotomy);
    // The small terms first, so that they are not each rounded against the large ones.
    for (std::size_t k = kContinentOctaves; k-- > 0;) {
      continent = continent + tile.octaves[k].value[i] * shape.octave_weights[k];
      gradient = gradient + tile.octaves[k].gradient[i] * (shape.octave_weights[k] / sketch.octaves[k].cell_rad);
    }
    tile.continent.set(
        i, continent + (dot(tile.up[i], shape.dichotomy) - squared(tile.up.y[i]) * shape.polar_dip - shape.coast));
    gradient.y = gradient.y - tile.up.y[i] * (2 * shape.polar_dip);
    tile.slope.set(i, gradient);
  }
  for (const Hypsometry::Craton& craton : shape.cratons) {
    if (misses(tile, craton.cap)) continue;
    for (std::size_t i = 0; i < tile.count; i += kLanes) {
      const F3 offset = offset_from(tile, i, craton.cap, craton.cap.radius);
      const F inside = positive(1.0F - dot(offset, offset));
      tile.continent.add(i, squared(inside) * craton.buoyancy);
      tile.slope.add(i, offset * (inside * (-4 * craton.buoyancy / craton.cap.radius)));
    }
  }
}

inline void add_hypsometry(const Sketch& sketch, Tile& tile) {
  const Hypsometry& shape = sketch.hypsometry;
  find_continents(sketch, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F continent = tile.continent[i];
    const F levelled = 1.0F / (1.0F + magnitude(continent) * shape.levelling);
    const F descent = ramp(shape.step_top, shape.step_foot, continent);
    const F height_m = continent * levelled * shape.rise_m - ease(descent) * shape.step_m;
    const F steepness_m = squared(levelled) * shape.rise_m +
                          descent * (1.0F - descent) * (6 * shape.step_m / (shape.step_top - shape.step_foot));
    tile.heights_m[Band::hypsometry].set(i, within(height_m, sketch.reach_m[Band::hypsometry]));
    tile.slope.set(i, tile.slope[i] * (steepness_m * sketch.per_radius_m));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
