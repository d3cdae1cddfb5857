// The order in which a patch's samples are dealt into tiles.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "procedural/terrain/patch.h"

namespace orrery {

inline constexpr std::size_t kTileSamples = 192;
inline constexpr std::size_t kTilesInPatch = (kPatchElevations + kTileSamples - 1) / kTileSamples;

inline constexpr int kStripWidth = 14;

struct GridPlace {
  std::uint8_t row;
  std::uint8_t column;
};

// In strips, up one and down the next, so that any run of samples is nearly a square.
inline constexpr std::array<GridPlace, kPatchElevations> kWalk = [] {
  std::array<GridPlace, kPatchElevations> walk{};
  std::size_t n = 0;
  for (int first = 0; first < kElevationSide; first += kStripWidth) {
    for (int step = 0; step < kElevationSide; ++step) {
      const int row = first / kStripWidth % 2 == 0 ? step : kElevationSide - 1 - step;
      for (int column = first; column < first + kStripWidth && column < kElevationSide; ++column) {
        walk[n++] = {static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(column)};
      }
    }
  }
  return walk;
}();

// In each tile, the sample halfway through the walk, moved to the middle of its strip.
inline constexpr std::array<std::size_t, kTilesInPatch> kMiddles = [] {
  std::array<std::size_t, kTilesInPatch> middles{};
  for (std::size_t tile = 0; tile < middles.size(); ++tile) {
    const std::size_t first = tile * kTileSamples;
    std::size_t middle = std::min(kTileSamples, kPatchElevations - first) / 2 - kStripWidth / 2;
    while (kWalk[first + middle].column % kStripWidth != kStripWidth / 2) ++middle;
    middles[tile] = middle;
  }
  return middles;
}();

}  // namespace orrery
