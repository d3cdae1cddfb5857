// The double ridges of a shell that tides flex.
#pragma once

#include "procedural/terrain/kernel/cells.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Each slab of the lattice along one axis may hold a crack, which slices the globe in an arc. It wanders within its
// slab in the cusped curves that a daily tide draws, and comes and goes along its length.
struct Crack {
  U hash;
  U first;  // Two angles that turn once in many slabs' length along the crack.
  U second;
  F part;   // How far through its slab the sample is, in cells,
  F aside;  // and how far from the crack.
  Mask present;
};

HWY_INLINE Crack crack_at(const U3& place, const CrackFamily& family) {
  const Lattice& lattice = family.lattice;
  const U3 turned = family.axis == 0   ? place
                    : family.axis == 1 ? U3{place.y, place.z, place.x}
                                       : U3{place.z, place.x, place.y};
  const U hash = scrambled(scrambled(shifted_down(turned.x, lattice.shift) * kStrideX + lattice.seed));
  // A product that wraps is still a true angle.
  const U first = turned.y * family.turns_per_unit + hash;
  const U second = turned.z * family.turns_per_unit + shifted_up<9>(hash);
  const F course = (magnitude(wave(first + second + second)) - 0.5F) * 0.6F + wave(second - first - first) * 0.35F +
                   to_float(shifted_up<17>(hash)) * (0.35F * 0x1p-31F);
  const F part = to_float(turned.x & ((1U << lattice.shift) - 1)) * lattice.per_unit;
  const F aside = magnitude(part - 0.5F - course * (0.5F - family.half_width));
  return {hash, first, second, part, aside, share_of<24, 8>(hash) < family.presence};
}

// Whether the whole tile lies in one slab, and to one side of its crack.
HWY_INLINE bool misses(const Tile& tile, const CrackFamily& family) {
  const Lattice& lattice = family.lattice;
  const float spread = spread_in_cells(tile, lattice);
  if (!tile.shortcuts || spread > 0.5F) return false;
  const Crack crack = crack_at(middle_of(tile, tile.frames[static_cast<std::size_t>(lattice.frame)]), family);
  // A wave climbs at most 8 a turn, the course's angles turn 2.24 times as fast as `first`, and it strays half a slab.
  const float turns_per_cell = static_cast<float>(family.turns_per_unit) * 0x1p-32F / lattice.per_unit;
  const float steepest = 1 + 8 * 2.24F * 0.5F * turns_per_cell;
  return clear_of_walls(crack.part, spread) &&
         none(hn::And(crack.present, crack.aside < family.half_width + spread * steepest));
}

HWY_NOINLINE inline void add_cracks(const CrackFamily& shared_family, Tile& tile) {
  const CrackFamily family = shared_family;
  const Lattice& lattice = family.lattice;
  const BitsField3& frame = tile.frames[static_cast<std::size_t>(lattice.frame)];
  Reached reached;
  const std::size_t count = tile.count;
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Crack crack = crack_at(frame[i], family);
    const F aside = select(crack.present, crack.aside * (1 / family.half_width), all(1.0F));
    tile.distance.set(i, lesser(aside * (1.0F + share_of<5, 6>(crack.hash) * 0.8F), 1.0F));
    tile.size.set(i, wave(crack.first) + wave(crack.second));
    reached.note(tile, i, tile.distance[i] < 1.0F);
  }
  const BitsField& across = family.axis == 0 ? frame.x : family.axis == 1 ? frame.y : frame.z;
  for (const std::size_t i : reached) {
    const F x = tile.distance[i];

    // Where the slab lies along the ground, the crack would spread into a disc.
    const F upright = 1.0F - squared(to_float(across[i]) * (lattice.per_unit * lattice.cell_rad));
    const F strength = where(x < 1.0F, rise(-0.5F, 0.1F, tile.size[i]) * rise(0.3F, 0.55F, upright));

    const F crests = bump(x, 0.3F, 0.3F) * 0.6F + squared(1.0F - x) * rise(0, 0.3F, x) * 0.8F +
                     wave(angle_of(x * 6.0F)) * (x * (1.0F - x) * family.furrows);
    const F height_m = crests * (1.0F + tile.grain(family.grain, 0, i) * 0.25F) * family.height_m;
    tile.ridges_m.set(i, blend(tile.ridges_m[i], height_m, strength * rise(1, 0.4F, x) * 0.85F));
    tile.salts.add(i, strength * bump(x, 0, 1) * family.stain);
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
