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
    const F lobes = tile.grain(shield.grain, 0, i) * 0.22F + tile.grain(shield.grain, 1, i) * 0.12F +
                    tile.grain(shield.grain, 2, i) * 0.06F + tile.grain(shield.grain, 3, i) * 0.025F;
    const F distance = root(lesser(distance2, 1.0F) + 0.012F);
    const F flank = positive(1.0F - distance * (1.0F + positive(lobes * distance + 0.25F)));
    const F foot = rise(0, 0.05F, flank);
    const F dome = foot * (0.07F + flank * (0.3F + flank * 1.05F));
    const F3 from_vent = offset - all(shield.vent);
    const F rim = 1.0F + tile.grain(shield.grain, 2, i) * 0.15F;
    const F caldera = greater(rise(1.05F, 0.75F, root(distance2) * rim * per_caldera),
                              rise(0.75F, 0.5F, root(dot(from_vent, from_vent)) * rim * per_caldera) * 1.4F);
    tile.heights_m[Band::volcanism].add(i, (dome - caldera * 0.13F) * shield.height_m);
    const F steepness = foot * (0.4F + flank * 2.6F) / distance;
    tile.slope.add(i, offset * (steepness * (-shield.height_m / shield.cap.radius * sketch.per_radius_m)));
    tile.surface_age.set(i, lesser(tile.surface_age[i], blend(1.0F, 0.1F, foot)));
    tile.lava.raise(i, saturate(flank * 1.6F + lobes * foot * 2.0F) * shield.darkness);
    tile.mountains.add(i, flank * 0.2F);
    tile.steepness.raise(i, greater(foot * (1.0F - foot), bump(caldera, 0.5F, 0.5F) * 0.25F) * 2.4F);
  }
}

inline void add_shields(const Sketch& sketch, Tile& tile) {
  fill(tile, tile.heights_m[Band::volcanism], 0);
  fill(tile, tile.surface_age, 1);
  fill(tile, tile.lava, 0);
  fill(tile, tile.steepness, 0);
  for (const Shield& shield : sketch.volcanism.shields) {
    if (!misses(tile, shield.cap)) add_shield(sketch, shield, tile);
  }
}

// Lava fills the old ground up to a level. Old craters drown in it, and the rims of some still show as ghosts.
inline void add_lava_plains(const Sketch& sketch, Tile& tile) {
  const Volcanism& volcanism = sketch.volcanism;
  Field& height_m = tile.heights_m[Band::volcanism];
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    // The lava's surface is not quite level: it follows the broad swells part of the way, and rises in its provinces.
    // Far from where it wells up, it does not reach even the deep craters.
    const F broad_m = tile.heights_m[Band::hypsometry][i] * 0.6F - tile.province[i] * volcanism.province_m;
    const F remote_m = positive(broad_m + tile.basins_m[i] - volcanism.lava_level_m) * 1.2F;
    const F above_m =
        (positive(tile.heights_m[Band::belts][i]) * 0.15F + height_m[i] + tile.heights_m[Band::relief][i] * 0.88F) +
        tile.old_craters_m[i] + broad_m + remote_m;
    tile.above_lava_m.set(i, above_m);
    F flood_m = all(0.0F);
    if (volcanism.floods) {
      const F depth_m = volcanism.lava_level_m - above_m;
      flood_m = hn::Neg(smooth_lesser(hn::Neg(depth_m), all(0.0F), all(volcanism.shore_m)));
      const F flooded = rise(-volcanism.shore_m, 5 * volcanism.shore_m, depth_m);
      tile.lava.raise(i, flooded);
      // The plain sags under its own weight and buckles into wrinkle ridges.
      const Grain grain = volcanism.wrinkle_grain;
      const F course = tile.grain(grain, 0, i) + tile.grain(grain, 2, i) * 0.05F + tile.grain(grain, 3, i) * 0.025F;
      const F wrinkles =
          (bump(course, 0, 0.1F) + bump(course, 0.03F, 0.025F) * 0.4F) * rise(-0.1F, 0.4F, tile.grain(grain - 1, 0, i));
      flood_m = flood_m + wrinkles * flooded * (1.6F * volcanism.shore_m);
    }
    height_m.set(i, within(height_m[i] + flood_m, sketch.reach_m[Band::volcanism]));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
