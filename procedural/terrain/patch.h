// A terrain patch, laid out as its canonical bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace orrery {

inline constexpr int kPatchCells = 64;
inline constexpr int kPatchBorder = 2;
inline constexpr int kCoverSide = kPatchCells + 1;
inline constexpr int kElevationSide = kCoverSide + 2 * kPatchBorder;
inline constexpr std::size_t kPatchElevations = std::size_t{kElevationSide} * kElevationSide;
inline constexpr std::size_t kPatchCovers = std::size_t{kCoverSide} * kCoverSide;

// Columns and rows count from the patch's corner, so the border's are -2 and -1, and 65 and 66.
constexpr std::size_t elevation_index_at(int column, int row) {
  return static_cast<std::size_t>((row + kPatchBorder) * kElevationSide + column + kPatchBorder);
}

// Every elevation is a whole multiple of 1/512 m within this distance of the reference surface.
inline constexpr int kElevationStepsPerMetre = 512;
inline constexpr int kMaxElevationM = 32768;

// What lies on the ground, each from 0 (none) to 255 (all).
struct Cover {
  std::uint8_t bright;
  std::uint8_t dark;
  std::uint8_t mineral;
  std::uint8_t ice;
  std::uint8_t wet;
  std::uint8_t biota;
  std::uint8_t sediment;
  std::uint8_t rock;

  friend bool operator==(const Cover&, const Cover&) = default;
};

inline constexpr std::array kCoverNames = {"bright", "dark", "mineral", "ice", "wet", "biota", "sediment", "rock"};
static_assert(kCoverNames.size() == sizeof(Cover), "every byte of the cover needs a name");

struct Patch {
  std::array<float, kPatchElevations> elevation_m;  // Row by row, border included.
  std::array<Cover, kPatchCovers> cover;            // Row by row, without the border.
};

inline constexpr std::size_t kPatchBytes = 52844;
static_assert(sizeof(Patch) == kPatchBytes);

}  // namespace orrery
