// Hills and valleys at every scale. Each octave is damped by the slope so far, and its valleys run down that slope, so
// they branch off the walls of the larger ones. Nothing flows and nothing is kept: it is all one function of place.
#pragma once

#include "procedural/terrain/kernel/noise.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

inline void begin_relief(const Sketch& sketch, Tile& tile) {
  const Relief& relief = sketch.relief;
  for (Field* field : {&tile.heights_m[Band::relief], &tile.fine_relief_m, &tile.lowness, &tile.valley_shape})
    fill(tile, *field, 0);
  fill(tile, tile.valley_freedom, 1);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F uplands = rise(-0.15F, 0.75F, tile.ruggedness[i]) * rise(-0.35F, 0.3F, tile.continent[i]) * relief.uplands;
    tile.roughness.set(i, within(tile.mountains[i] + uplands + relief.plains, 1.35F));
    tile.cover_slope.set(i, tile.slope[i]);
  }
}

HWY_INLINE F roughness_for(const Relief::Octave& octave, const Tile& tile, std::size_t i) {
  return blend(tile.roughness[i], all(1.0F), octave.fineness) *
         (1.0F - tile.crater_floor[i] * (0.8F * octave.levelled));
}

HWY_NOINLINE inline void add_hills(const Sketch& sketch, std::size_t k, Field& height_m, Tile& tile) {
  constexpr float kDamping = 2.2F;
  const Relief::Octave octave = sketch.relief.octaves[k];
  const float per_cell_m = sketch.per_radius_m / sketch.octaves[k].cell_rad;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 slope = tile.slope[i];
    // Valley floors are filled smooth.
    const F bare = 1.0F + lesser(tile.valley_shape[i], 0.0F) * 0.6F;
    const F size_m = roughness_for(octave, tile, i) * bare * octave.hills_m / (1.0F + dot(slope, slope) * kDamping);
    const F3 climb = tile.octaves[k].gradient[i] * (size_m * per_cell_m);
    height_m.add(i, tile.octaves[k].value[i] * size_m);
    tile.slope.set(i, slope + climb * 0.6F);
    if (octave.in_cover > 0) {
      tile.cover_slope.add(i, climb * octave.in_cover);
      tile.lowness.add(i, tile.octaves[k].value[i] * (-0.3F * octave.in_cover));
    }
  }
}

HWY_NOINLINE inline void add_valleys(const Sketch& sketch, std::size_t k, Field& height_m, Tile& tile) {
  constexpr float kValleysPerCell = 1.25F;
  const Relief::Octave octave = sketch.relief.octaves[k];
  const float per_cell_m = sketch.per_radius_m / octave.valley_lattice.cell_rad;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F continent = tile.continent[i];
    const F ashore = sketch.cover.has_sea ? rise(-0.2F, -0.02F, continent) : all(1.0F);
    if (tile.skips(ashore > 0.0F)) continue;
    // A river has gathered the most water, and cut the deepest, where it nears the sea.
    const F near_sea = sketch.cover.has_sea ? bump(continent, 0, 0.45F) * 0.06F : all(0.0F);
    const F size_m = (roughness_for(octave, tile, i) + near_sea) * ashore * octave.valleys_m;

    // On level ground the contour has no direction, and the stripes melt into knolls.
    const F3 contour = cross(tile.up[i], tile.slope[i]);
    const F level = size_m * (per_cell_m * 0.6F) + 1e-6F;
    const F3 across = contour * (kValleysPerCell / root(dot(contour, contour) + squared(level)));
    const Phase phase =
        stripes_at(tile, i, octave.valley_lattice, across, angle_of(tile.grain(octave.grain, 0, i) * 0.12F));

    // A triangle wave with slightly rounded corners: straight walls between a ridge and a stream.
    const F high = root(0.51F + phase.cosine * 0.5F);
    const F low = root(0.51F - phase.cosine * 0.5F);
    // On a larger valley's stream or ridge, it follows that and does not cut across.
    const F freedom = tile.valley_freedom[i];
    const F shape = blend(tile.valley_shape[i], high - low, freedom);
    const F wall = phase.sine / (magnitude(phase.sine) + 0.25F);
    const F3 climb = across * (wall * freedom * size_m * (-4 * per_cell_m));
    height_m.add(i, shape * size_m * 0.5F);
    tile.slope.add(i, climb * 0.5F);
    tile.valley_shape.set(i, blend(tile.valley_shape[i], shape, ashore));
    tile.valley_freedom.set(
        i, blend(freedom, blend(freedom, all(1.0F), 0.55F) * ease(lesser(magnitude(phase.sine) * 1.5F, 1.0F)), ashore));
    if (octave.in_cover > 0) {
      tile.cover_slope.add(i, climb * (0.5F * octave.in_cover));
      tile.lowness.add(i, shape * ashore * (-0.3F * octave.in_cover));
    }
  }
}

inline void add_relief(const Sketch& sketch, Tile& tile) {
  begin_relief(sketch, tile);
  for (std::size_t k = kContinentOctaves; k < sketch.octaves.size(); ++k) {
    Field& height_m = k < sketch.relief.first_fine_octave ? tile.heights_m[Band::relief] : tile.fine_relief_m;
    if (sketch.relief.octaves[k].valleys_m > 0) add_valleys(sketch, k, height_m, tile);
    add_hills(sketch, k, height_m, tile);
  }
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    tile.heights_m[Band::relief].set(i, within(tile.heights_m[Band::relief][i], sketch.reach_m[Band::relief] * 0.9F));
    const F3 contour = cross(tile.up[i], tile.cover_slope[i]);
    tile.steepness.raise(i, ramp(0.015F, 0.2F, root(dot(contour, contour))));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
