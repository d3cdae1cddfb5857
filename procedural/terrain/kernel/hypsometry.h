// Continents, shelves and ocean basins; or a dichotomy; or the lumps of a small body.
#pragma once

#include "procedural/terrain/kernel/noise.h"
#include "procedural/terrain/ramp_sum.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Leaves the field in `continent`, and its gradient for one radian in `slope`.
KERNEL_FUNCTION void find_continents(const Sketch& sketch, Tile& tile) {
  const Hypsometry& shape = sketch.hypsometry;
  float weights_per_rad[kContinentOctaves];
  for (std::size_t k = 0; k < kContinentOctaves; ++k)
    weights_per_rad[k] = shape.octave_weights[k] / sketch.octaves[k].cell_rad;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    F continent = splat(0.0F);
    F3 gradient = splat(shape.dichotomy);
    // The small terms first, so that they are not each rounded against the large ones.
    for (std::size_t k = kContinentOctaves; k-- > 0;) {
      continent = continent + tile.octaves[k].value[i] * shape.octave_weights[k];
      gradient = gradient + tile.octaves[k].gradient[i] * weights_per_rad[k];
    }
    tile.continent.set(
        i, continent + (dot(tile.up[i], shape.dichotomy) - square(tile.up.y[i]) * shape.polar_dip - shape.coast));
    gradient.y = gradient.y - tile.up.y[i] * (2 * shape.polar_dip);
    tile.slope.set(i, gradient);
  }
  for (const Hypsometry::Craton& craton : shape.cratons) {
    if (misses(tile, craton.cap)) continue;
    for (std::size_t i = 0; i < tile.count; i += kLanes) {
      const F3 offset = offset_from(tile, i, craton.cap, craton.cap.radius);
      const F inside = positive(1.0F - dot(offset, offset));
      tile.continent.add(i, square(inside) * craton.buoyancy);
      // The gradient of inside^2 is -4 inside offset.
      tile.slope.add(i, offset * (inside * (-4 * craton.buoyancy / craton.cap.radius)));
    }
  }
}

KERNEL_FUNCTION void add_hypsometry(const Sketch& sketch, Tile& tile) {
  const Hypsometry& shape = sketch.hypsometry;
  assert(shape.step_top > shape.step_foot);
  find_continents(sketch, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F continent = tile.continent[i];
    const F levelled = 1.0F / (1.0F + abs(continent) * shape.levelling);
    const F descent = linearstep(shape.step_top, shape.step_foot, continent);
    const F height_m = continent * levelled * shape.rise_m - smoothstep(descent) * shape.step_m;
    // The height's derivative by the field. That of smoothstep(t) is 6 t (1 - t).
    const F steepness_m = square(levelled) * shape.rise_m +
                          descent * (1.0F - descent) * (6 * shape.step_m / (shape.step_top - shape.step_foot));
    tile.heights_m[Band::hypsometry].set(i, soft_clamp(height_m, sketch.reach_m[Band::hypsometry]));
    tile.slope.set(i, tile.slope[i] * (steepness_m * sketch.per_radius_m));
  }
}

inline void bound_hypsometry(const Sketch& sketch, const Region&, RampSum& ramps) {
  constexpr double kSmoothstepSlope = 1.5;  // At its middle, where it is steepest.
  constexpr double kBroadChangePerRad = 3;  // Of the field, from the cratons, the dichotomy and the polar dip.
  constexpr double kNoiseRampCells = 0.35;  // An octave takes at least this to go from -1 to 1.
  const Hypsometry& shape = sketch.hypsometry;
  const double gain_m = shape.rise_m + kSmoothstepSlope * shape.step_m / (shape.step_top - shape.step_foot);
  ramps.add(kBroadChangePerRad * gain_m, 1);
  for (std::size_t k = 0; k < kContinentOctaves; ++k)
    ramps.add(2 * gain_m * shape.octave_weights[k], kNoiseRampCells * sketch.octaves[k].cell_rad);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
