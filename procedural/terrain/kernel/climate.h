// The broad patterns that say where lava, rain, minerals and rough country are.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// An octave's value and the three parts of its gradient are four unrelated patterns for the price of one.
inline void find_climate(const Sketch& sketch, Tile& tile) {
  constexpr float kGradientToValue = 0.2F;
  constexpr float kWarpCells = 0.022F;
  for (Field* field :
       {&tile.province, &tile.moisture, &tile.stain, &tile.ruggedness, &tile.warp.x, &tile.warp.y, &tile.warp.z}) {
    fill(tile, *field, 0);
  }
  NoiseField& noise = tile.octaves[0];
  float weight = 1;
  float province_weight = 1.3F;
  for (const Lattice& lattice : sketch.climate) {
    sample_noise(tile, lattice, noise);
    for (std::size_t i = 0; i < tile.count; i += kLanes) {
      const F3 gradient = noise.gradient[i];
      tile.province.add(i, noise.value[i] * province_weight);
      tile.moisture.add(i, gradient.x * (weight * kGradientToValue));
      tile.stain.add(i, gradient.y * (weight * kGradientToValue));
      tile.ruggedness.add(i, gradient.z * (weight * kGradientToValue));
      tile.warp.add(i, gradient * (kWarpCells * lattice.cell_rad));
    }
    weight *= 0.68F;
    province_weight *= 0.35F;
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
