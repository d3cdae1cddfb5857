// Sand seas, where there is wind and no rain. They finish the relief band.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Turns the moisture pattern into rainfall from 0 to 1: wet at the equator, on coasts and in the storm belts, and dry
// in the horse latitudes and far inland.
HWY_INLINE F rainfall(const Sketch& sketch, const Tile& tile, std::size_t i) {
  const F latitude = magnitude(tile.up.y[i] + tile.warp.y[i]);
  const F belts = 0.8F + bump(latitude, 0, 0.22F) * 0.2F - bump(latitude, sketch.relief.sand_latitude, 0.3F) * 0.58F;
  return saturate(belts + tile.moisture[i] * 0.36F - positive(tile.continent[i]) * 0.25F) * sketch.cover.rain;
}

inline void find_sand(const Sketch& sketch, Tile& tile) {
  const Relief& relief = sketch.relief;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F belt = bump(magnitude(tile.up.y[i] + tile.warp.y[i]), relief.sand_latitude, 0.65F);
    const F ground_m =
        tile.heights_m[Band::hypsometry][i] + tile.heights_m[Band::belts][i] + tile.heights_m[Band::relief][i];
    const F ashore = sketch.cover.has_sea ? rise(0, 30 * sketch.cover.shore_m, ground_m) : all(1.0F);
    const F hollows = tile.lowness[i] * 0.14F + tile.crater_floor[i] * 0.12F - tile.roughness[i] * 1.1F -
                      tile.steepness[i] * 0.2F - tile.lava[i] * 0.08F - (1.0F - tile.surface_age[i]) * 0.15F;
    const F supply = belt * 0.8F + hollows - tile.moisture[i] * 0.42F - rainfall(sketch, tile, i) * 1.2F +
                     (relief.sand * 0.7F - 0.65F);
    tile.sand.set(i, rise(0, 0.4F, supply) * ashore);
  }
}

inline void add_dune_field(const Relief::DuneField& field, const Reached& sandy, Tile& tile) {
  constexpr float kCrestsPerCell = 3;
  for (const std::size_t i : sandy) {
    // East and north shrink toward the poles, where the crests break up into mounds.
    const F3 up = tile.up[i];
    const F3 east = {up.z, all(0.0F), hn::Neg(up.x)};
    const F3 wind = east * (1 - field.heading) + cross(up, east) * field.heading + tile.warp[i] * 2.0F;
    tile.across.set(i, wind * (kCrestsPerCell / root(dot(wind, wind) + 0.02F)));
  }
  sample_stripes(field.lattice, field.grain, 0.25F, sandy, tile);
  for (const std::size_t i : sandy) {
    // A sharp crest, with the second harmonic leaning it downwind into a slip face.
    const F crest = 1.0F - root(0.503F - tile.cosine[i] * 0.5F);
    const F lean = tile.sine[i] * (1.0F + tile.cosine[i]) * 0.13F;
    tile.fine_relief_m.add(i, (crest - lean - 0.35F) * tile.sand[i] * field.height_m);
  }
}

inline void add_dunes(const Sketch& sketch, Tile& tile) {
  if (sketch.relief.dunes.empty()) {
    fill(tile, tile.sand, 0);
  } else {
    find_sand(sketch, tile);
  }
  // Lava and sand smooth the finest hills, and sand fills shallow craters.
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    tile.fine_relief_m.set(i, tile.fine_relief_m[i] * (1.0F - greater(tile.lava[i] * 0.7F, tile.sand[i] * 0.93F)));
  }
  const Reached sandy = reached_by(tile, tile.sand);
  Field& craters_m = tile.heights_m[Band::craters];
  for (const std::size_t i : sandy) craters_m.set(i, blend(craters_m[i], tile.deep_craters_m[i], tile.sand[i]));
  for (const Relief::DuneField& field : sketch.relief.dunes) add_dune_field(field, sandy, tile);
  Field& height_m = tile.heights_m[Band::relief];
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    height_m.add(i, within(tile.fine_relief_m[i], sketch.reach_m[Band::relief] * 0.1F));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
