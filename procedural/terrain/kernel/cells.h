// Where samples lie in a lattice: in which cell, and where in it.
#pragma once

#include "procedural/terrain/kernel/tile.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Odd numbers with well-mixed bits, one for each axis of a lattice.
inline constexpr std::uint32_t kStrideX = 0x8da6b343;
inline constexpr std::uint32_t kStrideY = 0xd8163841;
inline constexpr std::uint32_t kStrideZ = 0xcb1ab31f;

// The samples' places in a lattice's frame.
KERNEL_INLINE const BitsField3& frame_of(const Tile& tile, const Lattice& lattice) {
  assert(lattice.frame >= 0 && lattice.frame < kFrameCount && lattice.shift > 0 && lattice.shift < 32);
  return tile.frames[static_cast<std::size_t>(lattice.frame)];
}

KERNEL_INLINE U key_of_cell(const U3& place, const Lattice& lattice) {
  return shift_right_signed(place.x, lattice.shift) * kStrideX + shift_right_signed(place.y, lattice.shift) * kStrideY +
         shift_right_signed(place.z, lattice.shift) * kStrideZ + lattice.seed;
}

// In the frame's integer units, from the cell's low corner.
KERNEL_INLINE F3 place_in_cell(const U3& place, const Lattice& lattice) {
  return to_float(place & ((1U << lattice.shift) - 1));
}

// One round of xorshift and multiply. A key has already been multiplied once, and the high bits are the best mixed.
KERNEL_INLINE U hash_of(U key) {
  constexpr std::uint32_t kMultiplier = 0x2c1b3c6d;
  return bit_xor(key, shift_right<15>(key)) * kMultiplier;
}

// A vector in the cube of side 2^32, from three runs of a hash's bits.
KERNEL_INLINE F3 vector_from(U hash) {
  return {to_float(hash), to_float(shift_left<10>(hash)), to_float(shift_left<20>(hash))};
}

// How far any sample may be from the tile's middle one, in cells.
KERNEL_INLINE float spread_in_cells(const Tile& tile, const Lattice& lattice) {
  constexpr float kIntegerRoundingUnits = 4;  // Both places are rounded into the frame, and skewing adds two parts.
  constexpr float kFloatRoundingCells = 1e-5F;
  return tile.spread / lattice.cell_rad + kIntegerRoundingUnits * lattice.per_unit + kFloatRoundingCells;
}

// Whether every sample is on the same side of every wall, if the middle one is `part` of the way across its cell.
KERNEL_INLINE bool clear_of_walls(F least_part, F most_part, float spread) {
  return none((least_part < spread) | (most_part > 1 - spread));
}
KERNEL_INLINE bool clear_of_walls(F part, float spread) { return clear_of_walls(part, part, spread); }

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
