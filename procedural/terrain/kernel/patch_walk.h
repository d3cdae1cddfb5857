// The order in which a patch's samples are dealt into tiles.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/patch.h"

namespace orrery {

// Three strips cover a patch, and a tile of 529 samples would be a square in one.
inline constexpr int kStripWidth = 23;

// The inner index of a sample in the border, which has an elevation and nothing else.
inline constexpr std::uint16_t kInBorder = kPatchCovers;

struct GridPlace {
  constexpr std::uint16_t elevation_index() const { return static_cast<std::uint16_t>(row * kElevationSide + column); }

  // Into the cover and the layers. It has no branch, so that the compiler can work out several at once.
  constexpr std::uint16_t inner_index() const {
    const auto inner_row = static_cast<std::uint16_t>(row - kPatchBorder);  // Wraps round in the first rows.
    const auto inner_column = static_cast<std::uint16_t>(column - kPatchBorder);
    const bool inner = std::max(inner_row, inner_column) < kCoverSide;
    return static_cast<std::uint16_t>(inner ? inner_row * kCoverSide + inner_column : int{kInBorder});
  }

  std::uint8_t row;
  std::uint8_t column;
};

// Where a patch's samples lie on the cube. Each is a short binary fraction, so these sums are exact.
struct PatchGrid {
  PatchGrid() = default;
  explicit PatchGrid(PatchId id)
      : origin(cube_point(id, kStart, kStart)),
        right(cube_point(id, kStart + kStep, kStart) - origin),
        up(cube_point(id, kStart, kStart + kStep) - origin) {}

  constexpr Vec3 at(GridPlace place) const { return origin + right * place.column + up * place.row; }

  static constexpr double kStep = 1.0 / kPatchCells;
  static constexpr double kStart = -kPatchBorder * kStep;
  Vec3 origin;
  Vec3 right;
  Vec3 up;
};

// A strip is walked in steps of this many rows, a column at a time, so that even one vector's samples are compact.
inline constexpr int kStepRows = 3;
static_assert(kElevationSide % kStepRows == 0);

// Apart, the rows and the columns repeat, and take 7 kB less of a compressed WebAssembly module than pairs do.
struct PatchWalk {
  std::array<std::uint8_t, kPatchElevations> rows;
  std::array<std::uint8_t, kPatchElevations> columns;

  constexpr GridPlace operator[](std::size_t n) const { return {rows[n], columns[n]}; }
};

// In strips, up one and down the next, so that a tile's run of samples is compact.
inline constexpr PatchWalk kWalk = [] {
  PatchWalk walk{};
  std::size_t n = 0;
  for (int first = 0; first < kElevationSide; first += kStripWidth) {
    const int width = std::min(kStripWidth, kElevationSide - first);
    for (int step = 0; step < kElevationSide / kStepRows; ++step) {
      for (int k = 0; k < width * kStepRows; ++k) {
        const int along = step * kStepRows + k % kStepRows;
        const int row = first / kStripWidth % 2 == 0 ? along : kElevationSide - 1 - along;
        const int column = first + (step % 2 == 0 ? k / kStepRows : width - 1 - k / kStepRows);
        walk.rows[n] = static_cast<std::uint8_t>(row);
        walk.columns[n++] = static_cast<std::uint8_t>(column);
      }
    }
  }
  return walk;
}();

// Which of a run of the walk's samples is nearest to the middle of the box around them.
constexpr std::uint16_t middle_of_run(std::size_t first, std::size_t count) {
  const std::uint8_t* rows = kWalk.rows.data() + first;
  const std::uint8_t* columns = kWalk.columns.data() + first;
  GridPlace low = {rows[0], columns[0]};
  GridPlace high = low;
  for (std::size_t n = 0; n < count; ++n) {
    low = {std::min(low.row, rows[n]), std::min(low.column, columns[n])};
    high = {std::max(high.row, rows[n]), std::max(high.column, columns[n])};
  }
  std::size_t middle = 0;
  int least = std::numeric_limits<int>::max();
  for (std::size_t n = 0; n < count; ++n) {
    const int up = 2 * rows[n] - low.row - high.row;
    const int across = 2 * columns[n] - low.column - high.column;
    if (up * up + across * across >= least) continue;
    least = up * up + across * across;
    middle = n;
  }
  return static_cast<std::uint16_t>(middle);
}

template <std::size_t kSamples>
inline constexpr auto kMiddlesOfTiles = [] {
  std::array<std::uint16_t, (kPatchElevations + kSamples - 1) / kSamples> middles{};
  for (std::size_t tile = 0; tile < middles.size(); ++tile)
    middles[tile] = middle_of_run(tile * kSamples, std::min(kSamples, kPatchElevations - tile * kSamples));
  return middles;
}();

}  // namespace orrery
