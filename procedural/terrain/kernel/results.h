// Takes a sample out of a tile that has been evaluated.
#pragma once

#include <bit>

#include "procedural/terrain/kernel/cover.h"
#include "procedural/terrain/kernel/patch_walk.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// The tile must be `with_layers`.
KERNEL_INLINE GroundSample sample_of(const Tile& tile, std::size_t i) {
  return {tile.elevation_m.values[i], cover_of(tile, i), tile.water_m.values[i],
          std::bit_cast<WaterState>(tile.water_state.values[i]), std::bit_cast<Climate>(tile.climate_bytes.values[i])};
}

KERNEL_INLINE void write_to_patch(const Tile& tile, std::size_t i, GridPlace place, const PatchParts& parts) {
  if (parts.patch != nullptr) parts.patch->elevation_m[place.elevation_index()] = tile.elevation_m.values[i];
  const std::size_t inner = place.inner_index();
  if (inner == kInBorder) return;
  if (parts.patch != nullptr) parts.patch->cover[inner] = cover_of(tile, i);
  if (parts.biome != nullptr) (*parts.biome)[inner] = std::bit_cast<Climate>(tile.climate_bytes.values[i]);
  if (parts.water == nullptr) return;
  parts.water->surface_m[inner] = tile.water_m.values[i];
  parts.water->state[inner] = std::bit_cast<WaterState>(tile.water_state.values[i]);
}

// The tile's first `count` samples, which are those of the walk from `first` on. Their indices have a loop of their
// own, which the compiler vectorizes.
inline void write_walk(const Tile& tile, std::size_t first, std::size_t count, Patch& KERNEL_RESTRICT patch) {
  std::uint16_t elevation_indices[kTileSamples];
  std::uint16_t inner_indices[kTileSamples];
  for (std::size_t i = 0; i < count; ++i) {
    const GridPlace place = kWalk[first + i];
    elevation_indices[i] = place.elevation_index();
    inner_indices[i] = place.inner_index();
  }
  for (std::size_t i = 0; i < count; ++i) {
    patch.elevation_m[elevation_indices[i]] = tile.elevation_m.values[i];
    if (inner_indices[i] != kInBorder) patch.cover[inner_indices[i]] = cover_of(tile, i);
  }
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
