// The broad patterns that say where lava, rain, minerals and rough country are.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// An octave's value and the three parts of its gradient are four unrelated patterns. So the climate has only two broad
// octaves of its own, and borrows its finer detail from the gradients of the ground's.
inline void find_climate(const Sketch& sketch, Tile& tile) {
  constexpr std::size_t kFirstBorrowed = 2;
  constexpr std::array<float, 4> kBorrowedWeights = {0.1F, 0.07F, 0.045F, 0.028F};
  constexpr float kWarpCells = 0.016F;
  for (std::size_t k = 0; k < kClimateOctaves; ++k) sample_noise<true>(tile, sketch.climate[k], tile.climate[k]);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 broad = tile.climate[0].gradient[i];
    const F3 middling = tile.climate[1].gradient[i];
    F3 patterns = broad * 0.17F + middling * 0.14F;
    F3 warp = middling * (2.2F * kWarpCells * sketch.climate[1].cell_rad);
    for (std::size_t k = kFirstBorrowed; k < kFirstBorrowed + kBorrowedWeights.size(); ++k) {
      const F3 gradient = tile.octaves[k].gradient[i];
      patterns = patterns + gradient * kBorrowedWeights[k - kFirstBorrowed];
      if (k < kContinentOctaves) warp = warp + gradient * (kWarpCells * sketch.octaves[k].cell_rad);
    }
    // A moon's crust is thinnest on the side that faces its planet, and there the lava rises.
    tile.province.set(i, tile.climate[0].value[i] * 1.3F + tile.climate[1].value[i] * 0.5F + tile.up.x[i] * 0.5F);
    tile.moisture.set(i, patterns.x);
    tile.stain.set(i, patterns.y);
    tile.ruggedness.set(i, patterns.z);
    tile.warp.set(i, warp);
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
