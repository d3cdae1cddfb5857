// Shields with calderas, and the lava plains that flood low ground.
#pragma once

#include "procedural/terrain/kernel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

inline void add_shield(const Sketch& sketch, const Shield& shield, Tile& tile) {
  const float per_caldera = 1 / shield.caldera;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 offset = offset_from(tile, i, shield.cap, shield.cap.radius);
    const F distance2 = dot(offset, offset);
    const Mask inside = distance2 < 1.0F;
    if (tile.skips(inside)) continue;

    // Lobes of lava only ever pull the foot inward, so the shield stays within its cap.
    const F lobes = tile.grain(shield.grain, 0, i) * 0.1F + tile.grain(shield.grain, 1, i) * 0.05F +
                    tile.grain(shield.grain, 2, i) * 0.025F;
    const F distance = root(lesser(distance2, 1.0F) + 0.012F);
    const F flank = positive(1.0F - distance * (1.0F + positive(lobes + 0.14F)));
    const F foot = rise(0, 0.07F, flank);
    const F dome = foot * (0.14F + flank * (0.55F + flank * 0.7F));
    const F3 from_vent = offset - all(shield.vent);
    const F rim = 1.0F + tile.grain(shield.grain, 2, i) * 0.15F;
    const F caldera = greater(rise(1.1F, 0.85F, root(distance2) * rim * per_caldera),
                              rise(0.7F, 0.55F, root(dot(from_vent, from_vent)) * rim * per_caldera) * 1.4F);
    tile.heights_m[Band::volcanism].add(i, (dome - caldera * 0.1F) * shield.height_m);
    const F steepness = foot * (0.55F + flank * 1.4F) / distance;
    tile.slope.add(i, offset * (steepness * (-shield.height_m / shield.cap.radius * sketch.per_radius_m)));
    tile.surface_age.set(i, lesser(tile.surface_age[i], blend(1.0F, 0.1F, foot)));
    tile.lava.raise(i, saturate(flank * 1.6F + lobes * foot * 2.0F) * shield.darkness);
    tile.mountains.add(i, foot * 0.15F);
  }
}

inline void add_shields(const Sketch& sketch, Tile& tile) {
  fill(tile, tile.heights_m[Band::volcanism], 0);
  fill(tile, tile.surface_age, 1);
  fill(tile, tile.lava, 0);
  for (const Shield& shield : sketch.volcanism.shields) {
    if (!misses(tile, shield.cap)) add_shield(sketch, shield, tile);
  }
}

// Lava fills the old ground up to a level. Old craters drown in it, and the rims of some still show as ghosts.
inline void add_lava_plains(const Sketch& sketch, Tile& tile) {
  const Volcanism& volcanism = sketch.volcanism;
  Field& height_m = tile.heights_m[Band::volcanism];
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    // The level follows the broad swells part of the way, so that high country has its plains too.
    const F old_ground_m = tile.heights_m[Band::hypsometry][i] * 0.45F + tile.heights_m[Band::belts][i] * 0.15F +
                           height_m[i] + tile.heights_m[Band::relief][i] * 0.94F + tile.old_craters_m[i];
    const F above_m = old_ground_m - tile.province[i] * volcanism.province_m;
    tile.above_lava_m.set(i, above_m);
    F flood_m = all(0.0F);
    if (volcanism.floods) {
      const F depth_m = volcanism.lava_level_m - above_m;
      flood_m = hn::Neg(smooth_lesser(hn::Neg(depth_m), all(0.0F), all(volcanism.shore_m)));
      tile.lava.raise(i, rise(-volcanism.shore_m, 3 * volcanism.shore_m, depth_m));
    }
    height_m.set(i, within(height_m[i] + flood_m, sketch.reach_m[Band::volcanism]));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
