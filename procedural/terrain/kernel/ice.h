// Ice sheets on cold ground; and the double ridges and chaos of a shell that tides flex.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Each slab of the lattice along one axis may hold a crack, which slices the globe in an arc. It wanders within its
// slab in the cusped curves that a daily tide draws, and comes and goes along its length.
HWY_NOINLINE inline void add_cracks(const CrackFamily& shared_family, Tile& tile) {
  const CrackFamily family = shared_family;
  const Lattice& lattice = family.lattice;
  const BitsField3& frame = tile.frames[static_cast<std::size_t>(lattice.frame)];
  const std::array<const BitsField*, 5> axes = {&frame.x, &frame.y, &frame.z, &frame.x, &frame.y};
  // Along the crack, one turn of these angles is many slabs long. A product that wraps is still a true angle.
  const auto turns_per_unit = static_cast<std::uint32_t>(0x1p32F * lattice.per_unit / 23 + 1);
  const float room = 0.5F - family.half_width;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const U place = (*axes[family.axis])[i];
    const U hash = scrambled(scrambled(shifted_down(place, lattice.shift) * kStrideX + lattice.seed));
    const U first = (*axes[family.axis + 1])[i] * turns_per_unit + hash;
    const U second = (*axes[family.axis + 2])[i] * turns_per_unit + shifted_up<9>(hash);
    const F course = (magnitude(wave(first + second * 2U)) - 0.5F) * 0.6F + wave(second - first * 2U) * 0.35F +
                     to_float(shifted_up<17>(hash)) * (0.35F * 0x1p-31F);
    const F from_middle = to_float(place & ((1U << lattice.shift) - 1)) * lattice.per_unit - 0.5F;
    const F aside = magnitude(from_middle - course * room) * (1 / family.half_width);
    const Mask inside = hn::And(aside < 1.0F, share_of<24, 8>(hash) < static_cast<float>(family.presence) / 256);
    if (tile.skips(inside)) continue;

    // Where the slab lies along the ground, the crack would spread into a disc.
    const F upright = 1.0F - squared(to_float(place) * (lattice.per_unit * lattice.cell_rad));
    const F strength = where(inside, rise(-0.5F, 0.1F, wave(first) + wave(second)) * rise(0.3F, 0.55F, upright));
    const F x = lesser(aside * (1.0F + share_of<5, 6>(hash) * 0.8F), 1.0F);
    const F crests = bump(x, 0.3F, 0.3F) * 0.6F + squared(1.0F - x) * rise(0, 0.3F, x) * 0.8F +
                     wave(angle_of(x * 6.0F)) * (x * (1.0F - x) * family.furrows);
    const F height_m = crests * (1.0F + tile.grain(family.grain, 0, i) * 0.25F) * family.height_m;
    tile.ridges_m.set(i, blend(tile.ridges_m[i], height_m, strength * rise(1, 0.4F, x) * 0.85F));
    tile.salts.add(i, strength * bump(x, 0, 1) * family.stain);
  }
}

// 1 on a raft, and 0 in the rubble between rafts. Each corner of the lattice claims the ground that is nearest to it.
HWY_INLINE F rafts_at(const Tile& tile, std::size_t i, const Lattice& lattice, F gap) {
  const Tetrahedron tetrahedron = tetrahedron_at(tile, i, lattice);
  F best = all(0.0F);
  F next = best;
  F height = best;
  HWY_UNROLL(4)
  for (const Corner& corner : tetrahedron.corners) {
    const F claim = corner.nearness * (1.0F + dot(vector_from(corner.hash), corner.offset) * (0.7F * 0x1p-31F));
    height = select(claim > best, positive(share_of<22, 10>(scrambled(corner.hash)) * 2.2F - 0.8F), height);
    next = greater(next, lesser(claim, best));
    best = greater(best, claim);
  }
  return lesser(height, 1.0F) * ease(saturate((best - next - gap) * 22.0F));
}

inline void add_chaos(const Ice& ice, Tile& tile) {
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F heat = tile.ruggedness[i] * 0.8F + tile.octaves[kContinentOctaves - 1].value[i] * 0.4F +
                   tile.octaves[kContinentOctaves].value[i] * 0.25F;
    const F chaos = rise(0, 0.05F, heat + tile.grain(ice.chaos_grain, 0, i) * 0.03F - ice.chaos_line);
    if (tile.skips(chaos > 0.0F)) continue;
    const F rubble = tile.grain(ice.chaos_grain, 1, i) * 0.22F + tile.grain(ice.chaos_grain, 2, i) * 0.14F +
                     tile.grain(ice.chaos_grain, 3, i) * 0.07F;
    const F gap = 0.05F + lesser(greater(rubble * 0.05F, -0.04F), 0.04F);
    const F raft = rafts_at(tile, i, ice.rafts[0], gap);
    const F block = rafts_at(tile, i, ice.rafts[1], gap + 0.06F);
    // A raft still carries the ridges that it broke off with.
    const F afloat = lesser(raft * 3.0F, 1.0F);
    const F broken_m =
        blend((rubble + block * 0.45F - 0.6F) * ice.raft_m, tile.ridges_m[i] + raft * (0.4F * ice.raft_m), afloat);
    tile.ridges_m.set(i, blend(tile.ridges_m[i], broken_m, chaos));
    tile.salts.set(i, blend(tile.salts[i], tile.salts[i] * afloat + 0.6F - afloat * 0.35F, chaos));
  }
}

// A sheet thickens inland from its margin, and buries most of the relief beneath it.
inline void add_sheets(const Sketch& sketch, Tile& tile) {
  const Ice& ice = sketch.ice;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F broad_m =
        tile.heights_m[Band::hypsometry][i] + tile.heights_m[Band::belts][i] + tile.heights_m[Band::volcanism][i];
    const F relief_m = tile.heights_m[Band::relief][i];
    const F weather = tile.moisture[i] * 0.05F + tile.octaves[kContinentOctaves].value[i] * 0.012F +
                      tile.octaves[kContinentOctaves + 1].value[i] * 0.008F;
    const F cold = squared(tile.up.y[i]) + weather * ice.weather - ice.frost_line;
    const F ashore = sketch.cover.has_sea ? rise(-0.04F, 0.1F, tile.continent[i]) : all(1.0F);
    const F sheet = rise(0, 0.14F * ice.weather, cold) * ashore;
    tile.ridges_m.add(i, sheet * (ice.sheet_m - relief_m * 0.8F));
    // Snow lies on the heights well beyond the sheets, and the sea freezes.
    const F snow = cold + positive(broad_m + relief_m) * ice.cold_per_m;
    tile.glacier.set(
        i, greater(rise(-0.02F * ice.weather, 0.02F * ice.weather, snow) * (1.0F - tile.steepness[i] * 0.45F), sheet));
  }
}

inline void add_ice(const Sketch& sketch, Tile& tile) {
  const Ice& ice = sketch.ice;
  for (Field* field : {&tile.ridges_m, &tile.salts, &tile.glacier}) fill(tile, *field, 0);
  for (const CrackFamily& family : ice.cracks) add_cracks(family, tile);
  if (ice.has_chaos) add_chaos(ice, tile);
  if (ice.has_caps) add_sheets(sketch, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    tile.heights_m[Band::ice].set(i, within(tile.ridges_m[i], sketch.reach_m[Band::ice]));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
