// Finds the craters over each sample: basins from a list, and the rest from the lattices of the ladder.
#pragma once

#include "procedural/terrain/kernel/cells.h"
#include "procedural/terrain/kernel/crater_shape.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

inline void add_basin(const Basin& basin, Tile& tile) {
  const float reach = basin.cap.radius / basin.radius;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 offset = offset_from(tile, i, basin.cap, basin.radius);
    const F distance2 = dot(offset, offset);
    if (tile.skips(distance2 < reach * reach)) continue;
    const F distance = root(distance2);
    if (basin.rays > 0) {
      const F fade = where(distance2 < reach * reach, positive(1.0F - distance * (1 / reach)));
      const F grain = tile.grain(basin.form.grain, 0, i) + tile.grain(basin.form.grain, 1, i) * 0.9F +
                      tile.grain(basin.form.grain, 2, i) * 0.8F;
      tile.brightness.add(i, rays_of(offset, distance, fade, all_bits(basin.seed), grain) * basin.rays);
    }
    const Mask inside = hn::And(distance < kEjectaReach, distance2 < reach * reach);
    if (tile.skips(inside)) continue;
    const Impact impact = {lesser(distance, kEjectaReach), where(inside, all(1.0F)), all(basin.wear), basin.age,
                           basin.before_lava};
    if (basin.form.floor > 0) {
      stamp_crater<true>(basin.form, impact, tile, i);
    } else {
      stamp_crater<false>(basin.form, impact, tile, i);
    }
  }
}

// The ball in a cell.
struct Ball {
  F3 centre;  // In cells, from the cell's low corner.
  F radius;
  Mask present;
  U hash;
};

HWY_INLINE Ball ball_in(U key, const CraterLayer& layer) {
  const U first = scrambled(key);
  const U second = scrambled(first);
  const F radius = blend(kSmallestBall, kLargestBall, share_of<12, 8>(first));
  // It may lie anywhere that keeps it inside the cell.
  const F3 shift = vector_from(second) * ((0.5F - radius) * 0x1p-31F);
  return {shift + all(Float3{0.5F, 0.5F, 0.5F}), radius,
          to_float(hn::ShiftRight<20>(first)) < static_cast<float>(layer.presence), first};
}

// Whether the whole tile lies in one cell, and outside that cell's ball.
HWY_INLINE bool misses(const Tile& tile, const CraterLayer& layer) {
  const Lattice& lattice = layer.lattice;
  const float spread = spread_in_cells(tile, lattice);
  if (!tile.shortcuts || spread > 0.5F) return false;
  const U3 place = middle_of(tile, tile.frames[static_cast<std::size_t>(lattice.frame)]) + all_bits(layer.offset);
  const F3 part = place_in_cell(place, lattice) * lattice.per_unit;
  if (!clear_of_walls(part.x, spread) || !clear_of_walls(part.y, spread) || !clear_of_walls(part.z, spread))
    return false;
  const Ball ball = ball_in(key_of_cell(place, lattice), layer);
  const F3 offset = part - ball.centre;
  return none(hn::And(ball.present, dot(offset, offset) < squared(ball.radius + spread)));
}

// Leaves each sample's offset from its cell's ball in `tile.offset`, and the ball's radius, or 0, in `tile.size`.
HWY_NOINLINE inline void find_balls(const CraterLayer& shared_layer, Reached& reached, Tile& tile) {
  const CraterLayer layer = shared_layer;
  const BitsField3& frame = tile.frames[static_cast<std::size_t>(layer.lattice.frame)];
  const std::size_t count = tile.count;
  for (std::size_t i = 0; i < count; i += kLanes) {
    const U3 place = frame[i] + all_bits(layer.offset);
    const Ball ball = ball_in(key_of_cell(place, layer.lattice), layer);
    const F3 offset = place_in_cell(place, layer.lattice) * layer.lattice.per_unit - ball.centre;
    const Mask inside = hn::And(ball.present, dot(offset, offset) < squared(ball.radius));
    tile.offset.set(i, offset);
    tile.size.set(i, where(inside, ball.radius));
    tile.hash.set(i, ball.hash);
    reached.note(tile, i, inside);
  }
}

// The ground cuts each ball in a disc, which is its crater. Leaves `tile.distance` and `tile.size` as in an `Impact`.
template <bool kRayed>
HWY_NOINLINE void find_discs(const CraterLayer& layer, const Reached& reached, Tile& tile) {
  constexpr float kReach = kRayed ? kRayReach : kEjectaReach;
  // A ball that only grazes the ground would leave a crater far smaller than its form suits. It fades out instead.
  constexpr float kGrazingDisc2 = 0.02F;
  const BitsField3& frame = tile.frames[static_cast<std::size_t>(layer.lattice.frame)];
  const float to_unit = layer.lattice.per_unit * layer.lattice.cell_rad;
  for (const std::size_t i : reached) {
    const F3 up = to_float(frame[i]) * to_unit;
    const F above = dot(tile.offset[i], up);
    const F3 along_ground = tile.offset[i] - up * above;
    const F disc2 = greater(squared(tile.size[i]) - squared(above), kGrazingDisc2);
    const F distance = root(lesser(dot(along_ground, along_ground) / disc2, 1.0F)) * kReach;
    const F fade_in = ease(lesser((disc2 - kGrazingDisc2) * 28.0F, 1.0F));
    F size = root(disc2) * fade_in * (1 / kTypicalDisc);
    if constexpr (kRayed) {
      const F rays = rays_of(along_ground * (kReach / root(disc2)), distance, 1.0F - distance * (1 / kReach),
                             tile.hash[i], tile.grain(layer.form.grain, 0, i));
      tile.brightness.add(i, rays * fade_in * (layer.rays * layer.form.in_cover));
      size = where(distance < kEjectaReach, size);
    }
    tile.distance.set(i, lesser(distance, kEjectaReach));
    tile.size.set(i, size);
  }
}

template <bool kComplex>
HWY_NOINLINE void stamp_craters(const CraterLayer& shared_layer, const Reached& reached, Tile& tile) {
  const CraterLayer layer = shared_layer;
  for (const std::size_t i : reached) {
    const F wear = share_of<4, 8>(tile.hash[i]) * layer.wear_range + layer.least_wear;
    stamp_crater<kComplex>(layer.form, {tile.distance[i], tile.size[i], wear, layer.age, layer.before_lava}, tile, i);
  }
}

// Gives whether any sample was touched.
inline bool add_layer(const CraterLayer& layer, Tile& tile) {
  if (misses(tile, layer)) return false;
  Reached reached;
  find_balls(layer, reached, tile);
  if (reached.count == 0) return false;
  layer.rays > 0 ? find_discs<true>(layer, reached, tile) : find_discs<false>(layer, reached, tile);
  layer.form.floor > 0 ? stamp_craters<true>(layer, reached, tile) : stamp_craters<false>(layer, reached, tile);
  return true;
}

inline void add_rung(const Rung& rung, Tile& tile) {
  bool touched = false;
  for (const CraterLayer& layer : rung.layers) touched |= add_layer(layer, tile);
  for (const Basin& basin : rung.basins) {
    if (misses(tile, basin.cap)) continue;
    touched = true;
    add_basin(basin, tile);
  }
  for (std::size_t i = 0; i < tile.count && touched; i += kLanes) {
    tile.old_craters_m.add(i, tile.rung_old_m[i]);
    tile.heights_m[Band::craters].add(i, tile.rung_young_m[i]);
    tile.rung_old_m.set(i, all(0.0F));
    tile.rung_young_m.set(i, all(0.0F));
  }
}

inline void add_craters(const Sketch& sketch, Tile& tile) {
  Field& height_m = tile.heights_m[Band::craters];
  for (Field* field : {&height_m, &tile.old_craters_m, &tile.basins_m, &tile.deep_craters_m, &tile.rung_old_m,
                       &tile.rung_young_m, &tile.crater_floor, &tile.brightness})
    fill(tile, *field, 0);
  for (std::size_t rung = 0; rung < sketch.craters.size(); ++rung) {
    add_rung(sketch.craters[rung], tile);
    for (std::size_t i = 0; i < tile.count && rung == 0; i += kLanes) tile.basins_m.set(i, tile.old_craters_m[i]);
    for (std::size_t i = 0; i < tile.count && rung + 1 == sketch.first_buried_rung; i += kLanes)
      tile.deep_craters_m.set(i, height_m[i]);
  }
  const float reach_m = sketch.reach_m[Band::craters];
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F old_m = within(tile.old_craters_m[i], reach_m * 0.8F);
    tile.old_craters_m.set(i, old_m);
    height_m.set(i, within(height_m[i] + old_m, reach_m));
    tile.deep_craters_m.set(i, within(tile.deep_craters_m[i] + old_m, reach_m));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
