// Takes a sample out of a tile that has been evaluated.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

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
  const std::size_t row = place.row;
  const std::size_t column = place.column;
  if (parts.patch != nullptr) parts.patch->elevation_m[row * kElevationSide + column] = tile.elevation_m.values[i];
  // In the border these wrap round to a large number.
  const std::size_t inner_row = row - kPatchBorder;
  const std::size_t inner_column = column - kPatchBorder;
  if (inner_row >= kCoverSide || inner_column >= kCoverSide) return;
  const std::size_t inner = inner_row * kCoverSide + inner_column;
  if (parts.patch != nullptr) parts.patch->cover[inner] = cover_of(tile, i);
  if (parts.biome != nullptr) (*parts.biome)[inner] = std::bit_cast<Climate>(tile.climate_bytes.values[i]);
  if (parts.water == nullptr) return;
  parts.water->surface_m[inner] = tile.water_m.values[i];
  parts.water->state[inner] = std::bit_cast<WaterState>(tile.water_state.values[i]);
}

// The tile's first `count` samples, which are those of the walk from `first` on. The compiler can work out several of
// their places at once.
inline void write_walk(const Tile& tile, std::size_t first, std::size_t count, Patch& KERNEL_RESTRICT patch) {
  std::uint16_t elevation_places[kTileSamples];
  std::uint16_t cover_places[kTileSamples];
  for (std::size_t i = 0; i < count; ++i) {
    const GridPlace place = kWalk[first + i];
    const auto inner_row = static_cast<std::uint16_t>(place.row - kPatchBorder);
    const auto inner_column = static_cast<std::uint16_t>(place.column - kPatchBorder);
    const bool inner = std::max(inner_row, inner_column) < kCoverSide;
    elevation_places[i] = static_cast<std::uint16_t>(place.row * kElevationSide + place.column);
    cover_places[i] = static_cast<std::uint16_t>(inner ? inner_row * kCoverSide + inner_column : int{kPatchCovers});
  }
  for (std::size_t i = 0; i < count; ++i) {
    patch.elevation_m[elevation_places[i]] = tile.elevation_m.values[i];
    if (cover_places[i] == kPatchCovers) continue;
    const std::uint32_t words[] = {tile.cover[0].values[i], tile.cover[1].values[i]};
    std::memcpy(&patch.cover[cover_places[i]], words, sizeof words);
  }
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
