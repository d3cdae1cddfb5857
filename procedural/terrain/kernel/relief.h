// Hills and valleys at every scale. Each octave is damped by the slope so far, and its valleys run down that slope, so
// they branch off the walls of the larger ones. Nothing flows and nothing is kept: it is all one function of place.
#pragma once

#include "procedural/terrain/kernel/land.h"
#include "procedural/terrain/kernel/noise.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

inline constexpr float kValleysPerCell = 1.5F;

KERNEL_FUNCTION void begin_relief(const Sketch& sketch, Tile& tile) {
  const Relief& relief = sketch.relief;
  for (Field* field : {&tile.fine_relief_m, &tile.lowness, &tile.valley_shape}) fill(tile, *field, 0);
  fill(tile, tile.valley_freedom, 1);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F uplands =
        smoothstep(-0.15F, 0.75F, tile.ruggedness[i]) * smoothstep(-0.35F, 0.3F, tile.continent[i]) * relief.uplands;
    tile.roughness.set(i, soft_clamp(tile.mountains[i] + uplands + relief.plains, kMaxRoughness));
    tile.cover_slope.set(i, tile.slope[i]);
    tile.alpine.set(i, smoothstep(0.25F, 0.7F, tile.roughness[i]));
    tile.ashore.set(i, sketch.cover.has_sea ? max(smoothstep(-0.2F, -0.02F, tile.continent[i]),
                                                  smoothstep(0.2F, 0.5F, tile.mountains[i]))
                                            : splat(1.0F));
  }
}

template <typename Scale>
KERNEL_INLINE F roughness_for(const Scale& scale, const Tile& tile, std::size_t i) {
  return lerp(tile.roughness[i], splat(1.0F), scale.fineness) * (1.0F - tile.crater_floor[i] * (0.8F * scale.levelled));
}

// Valley floors are filled smooth.
KERNEL_INLINE F unfilled(const Tile& tile, std::size_t i) { return 1.0F + min(tile.valley_shape[i], 0.0F) * 0.55F; }

// Hills on a slope are lower by this factor.
KERNEL_INLINE F damping_on(const F3& slope) {
  constexpr float kDamping = 2.2F;
  return 1.0F + dot(slope, slope) * kDamping;
}

template <bool kEroded>
KERNEL_NOINLINE void add_hills(const Sketch& sketch, std::size_t k, Field& height_m, Tile& tile) {
  constexpr float kSteering = 0.2F;  // Where there are valleys, hills bend their course only a little.
  const Relief::Octave octave = sketch.relief.octaves[k];
  const NoiseField& noise = tile.octaves[k];
  const float per_cell_m = sketch.per_radius_m / sketch.octaves[k].cell_rad;
  for (const std::size_t i : AllVectors{tile.count}) {
    const F3 slope = tile.slope[i];
    const F roughness = kEroded ? roughness_for(octave, tile, i) * unfilled(tile, i) : roughness_for(octave, tile, i);
    const F size_m = roughness * octave.hills_m / damping_on(slope);
    const F value = noise.value[i];
    const F3 climb = noise.gradient[i] * (size_m * per_cell_m);
    height_m.add(i, value * size_m);
    tile.slope.set(i, slope + (kEroded ? climb * kSteering : climb));
    if (octave.in_cover > 0) {
      tile.cover_slope.add(i, climb * octave.in_cover);
      tile.lowness.add(i, value * (-0.15F * octave.in_cover));
    }
  }
}

// The octaves from `first` up to `end` add nothing to the slope, and have no gullies.
KERNEL_NOINLINE void add_hummocks(const Sketch& sketch, std::size_t first, std::size_t end, Field& height_m,
                                  Tile& tile) {
  for (const std::size_t i : AllVectors{tile.count}) {
    tile.distance.set(i, damping_on(tile.slope[i]));
    tile.size.set(i, unfilled(tile, i));
  }
  for (std::size_t k = first; k < end; ++k) {
    const Relief::Octave octave = sketch.relief.octaves[k];
    assert(octave.gullies.depth_m == 0 && k != sketch.relief.massif_octave);
    for (const std::size_t i : AllVectors{tile.count}) {
      const F size_m = roughness_for(octave, tile, i) * tile.size[i] * octave.hills_m / tile.distance[i];
      height_m.add(i, tile.octaves[k].value[i] * size_m);
    }
  }
}

KERNEL_NOINLINE void add_valleys(const Sketch& sketch, const Valleys& shared_valleys, const ActiveVectors& land,
                                 Field& height_m, Tile& tile) {
  const Valleys valleys = shared_valleys;
  const float per_cell_m = sketch.per_radius_m / valleys.lattice.cell_rad;
  for (const std::size_t i : land) {
    const F size_m = roughness_for(valleys, tile, i) * lerp(valleys.in_lowlands, 1.0F, tile.alpine[i]) *
                     tile.ashore[i] * valleys.depth_m;
    // On level ground the contour has no direction, and the stripes fade.
    const F3 contour = cross(tile.up[i], tile.slope[i]);
    const F level = size_m * (per_cell_m * 0.25F) + 1e-6F;
    tile.size.set(i, size_m);
    tile.across.set(i, contour * (kValleysPerCell / sqrt(dot(contour, contour) + square(level))));
  }
  sample_stripes(valleys.lattice, valleys.grain, 0.06F, land, tile);
  for (const std::size_t i : land) {
    // In mountains, a triangle wave: straight walls between a sharp ridge and a stream. In lowlands the ridges are
    // broad.
    const F from_stream = sqrt(0.503F + tile.cosine[i] * 0.5F);
    const F triangle = from_stream - sqrt(0.503F - tile.cosine[i] * 0.5F);
    const F profile = lerp(from_stream * (3.0F - from_stream * 1.4F) - 1.1F, triangle, tile.alpine[i]);
    // On a larger valley's stream or ridge, it follows that and does not cut across.
    const F3 across = tile.across[i];
    const F freedom = tile.valley_freedom[i];
    const F sloping = dot(across, across) * (1 / (kValleysPerCell * kValleysPerCell));
    const F shape = lerp(tile.valley_shape[i], profile, freedom * sloping);
    const F wall = tile.sine[i] / (abs(tile.sine[i]) + 0.7F);
    const F3 climb = across * (wall * freedom * square(sloping) * tile.size[i] * (-1.75F * per_cell_m));
    const F on_crease = square(triangle) * (valleys.steering * 1.1F);
    const F next_freedom = lerp(freedom, splat(1.0F), 0.45F) * (1.0F - on_crease * freedom);
    const F ashore = tile.ashore[i];
    height_m.add(i, shape * tile.size[i] * 0.5F);
    tile.slope.add(i, climb * valleys.steering);
    tile.valley_shape.set(i, lerp(tile.valley_shape[i], shape, ashore));
    tile.valley_freedom.set(i, lerp(freedom, next_freedom, ashore));
    if (valleys.in_cover > 0) {
      tile.cover_slope.add(i, climb * (1.3F * valleys.in_cover));
      tile.lowness.add(i, shape * ashore * (-0.22F * valleys.in_cover));
    }
  }
}

// The zeros of a noise are unbroken winding lines, and its magnitude rises from them into massifs.
KERNEL_FUNCTION void add_massifs(const Sketch& sketch, Tile& tile) {
  const Relief& relief = sketch.relief;
  const std::size_t k = relief.massif_octave;
  const Relief::Octave& octave = relief.octaves[k];
  const float per_cell_m = sketch.per_radius_m / sketch.octaves[k].cell_rad;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F course =
        tile.grain(k - 1, 0, i) * 0.6F + tile.grain(k, 0, i) + tile.grain(k, 1, i) * 0.4F + tile.grain(k, 2, i) * 0.11F;
    const F3 gradient = tile.octaves[k - 1].gradient[i] * (0.6F / kOctaveRatio) + tile.octaves[k].gradient[i] +
                        tile.octaves[k + 1].gradient[i] * 0.6F;
    const F away = sqrt(square(course) + 0.001F);
    const F off_river = linearstep(-1, -0.3F, tile.valley_shape[i]);
    const F alpine = tile.alpine[i];
    const F size_m = roughness_for(octave, tile, i) * lerp(0.3F, 1.0F, off_river) * alpine * relief.massif_m;
    const F3 climb = gradient * (course / away * size_m * per_cell_m);
    tile.heights_m[Band::relief].add(i, (away - 0.25F) * size_m);
    tile.slope.add(i, climb);
    tile.valley_shape.set(i, lerp(tile.valley_shape[i], min(away * 2.5F - 1.0F, 1.0F), alpine));
    tile.valley_freedom.set(i, lerp(tile.valley_freedom[i], smoothstep(0.03F, 0.25F, away), alpine));
    tile.cover_slope.add(i, climb * octave.in_cover);
    tile.lowness.add(i, (0.3F - away) * alpine * (0.9F * octave.in_cover));
  }
}

// The octaves from `first` up to `end`. The smooth ground leaves out those that are too fine for it.
KERNEL_FUNCTION void add_octaves(const Sketch& sketch, std::size_t first, std::size_t end, Field& height_m,
                                 Tile& tile) {
  const Relief& relief = sketch.relief;
  while (end > first && resolved_share(tile, sketch.octaves[end - 1].cell_rad) == 0) --end;
  const ActiveVectors land(tile, tile.ashore);
  for (std::size_t k = first; k < end; ++k) {
    if (k >= relief.first_unsloped_octave) return add_hummocks(sketch, k, end, height_m, tile);
    if (k == relief.massif_octave && relief.massif_m > 0) add_massifs(sketch, tile);
    Valleys gullies = relief.octaves[k].gullies;
    gullies.depth_m *= resolved_share(tile, gullies.lattice.cell_rad / kValleysPerCell);
    if (gullies.depth_m > 0) add_valleys(sketch, gullies, land, height_m, tile);
    relief.erosion > 0 ? add_hills<true>(sketch, k, height_m, tile) : add_hills<false>(sketch, k, height_m, tile);
  }
}

// The relief that is older than the lava, and that streams wear away.
KERNEL_FUNCTION void add_relief(const Sketch& sketch, Tile& tile) {
  begin_relief(sketch, tile);
  if (tile.all_drained) return;
  const bool flowing = sketch.relief.built_from_streams;
  if (tile.drainage != nullptr && !flowing) add_dry_valleys(sketch, tile);
  Field& height_m = tile.heights_m[Band::relief];
  add_octaves(sketch, kContinentOctaves, sketch.relief.first_fine_octave, height_m, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    height_m.set(i, soft_clamp(height_m[i], sketch.reach_m[Band::relief] * 0.9F));
    if (flowing && tile.drainage != nullptr) height_m.set(i, height_m[i] * (1.0F - tile.catchments.land[i]));
  }
}

// On land that streams built, it stays within the wall's height above the floor, so that it dams no valley and lets no
// lake out.
KERNEL_FUNCTION void add_fine_relief(const Sketch& sketch, Tile& tile) {
  constexpr float kWallShare = 0.9F;
  constexpr float kFreeboardShare = 0.45F;
  constexpr Range kSteepGully = {0.25F, 1.1F};
  add_octaves(sketch, sketch.relief.first_fine_octave, sketch.octaves.size(), tile.fine_relief_m, tile);
  const bool flowing = sketch.relief.built_from_streams && tile.drainage != nullptr;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 contour = cross(tile.up[i], tile.cover_slope[i]);
    F steepness = linearstep(0.03F, 0.3F, sqrt(dot(contour, contour)));
    if (flowing) {
      const F room_m = tile.catchments.wall_m[i] * kWallShare + tile.drainage->freeboard_m * kFreeboardShare;
      const F height_m = tile.fine_relief_m[i];
      const F land = tile.catchments.land[i];
      tile.fine_relief_m.set(i, lerp(height_m, height_m * room_m / sqrt(square(room_m) + square(height_m)), land));
      const F3 slope = tile.slope[i];
      steepness = lerp(steepness, linearstep(kSteepGully, sqrt(dot(slope, slope))), land);
    }
    tile.steepness.set_max(i, steepness);
  }
}

// `bound_relief` has all the octaves.
inline void bound_fine_relief(const Sketch&, const Region&, RampSum&) {}

inline void bound_relief(const Sketch& sketch, const Region& region, RampSum& ramps) {
  const Relief& relief = sketch.relief;
  for (std::size_t k = kContinentOctaves; k < sketch.octaves.size(); ++k) {
    const Relief::Octave& octave = relief.octaves[k];
    const double roughness = math::lerp(region.roughness, 1, octave.fineness);
    ramps.add(2 * roughness * octave.hills_m, 0.3 * sketch.octaves[k].cell_rad);
    ramps.add(1.1 * roughness * octave.gullies.depth_m, 0.08 * octave.gullies.lattice.cell_rad);
  }
  bound_dry_valleys(sketch, region, ramps);
  ramps.add(1.5 * region.roughness * relief.massif_m, 0.15 * sketch.octaves[relief.massif_octave].cell_rad);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
