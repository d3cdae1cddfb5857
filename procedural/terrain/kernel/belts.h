// Mountain chains, trenches, ridges, rifts, scarps and canyons: landforms that follow a line.
#pragma once

#include "procedural/terrain/kernel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

struct BeltSection {
  F height;  // As a share of the belt's.
  F mountains;
};

// `x` runs from -1 to 1 across the belt, and both values are exactly 0 beyond.
HWY_INLINE BeltSection section_of(Belt::Kind kind, F x, F land) {
  switch (kind) {
    case Belt::Kind::collision: {
      // At sea, an arc of islands behind a trench. On land, a high front with a plateau behind it.
      const F front = bump(x, -0.1F, 0.42F);
      const F plateau = bump(x, 0.3F, 0.7F) * land;
      const F trench = bump(x, -0.62F, 0.2F) * (1.0F - land);
      return {front * blend(0.95F, 0.6F, land) + plateau * 0.5F - trench * 0.95F,
              front * blend(0.6F, 0.8F, land) + plateau * 0.5F};
    }
    case Belt::Kind::spreading: {
      // At sea, a ridge that sinks as it cools. On land, a rift between raised shoulders.
      const F swell = squared(positive(1.0F - root(squared(x) + 0.002F)));
      return {swell * blend(1.1F, 0.6F, land) - bump(x, 0, 0.1F) * blend(0.4F, 0.75F, land), swell * 0.4F};
    }
    case Belt::Kind::range: {
      const F body = bump(x, 0, 1);
      return {body * blend(0.3F, 0.7F, land), body * blend(0.3F, 1.1F, land)};
    }
    case Belt::Kind::scarp:
      // A thrust fault: a steep front, and a long back slope.
      return {rise(-0.07F, 0.07F, x) * bump(x, -0.05F, 1), all(0.0F)};
    default: {
      const F wall = ramp(0.62F, 0.25F, magnitude(x));
      return {bump(x, 0, 1) * 0.12F - ease(wall), wall * (1.0F - wall) * 2.2F};
    }
  }
}

HWY_INLINE bool misses(const Tile& tile, const Belt& belt) {
  const auto part = [&tile](Float3 axis) {
    return tile.centre.x * axis.x + tile.centre.y * axis.y + tile.centre.z * axis.z;
  };
  const double slack = (tile.spread + kLongestWarp) * 1.001 + kCullingMargin;
  return tile.shortcuts && (math::abs(part(belt.across)) > belt.half_width + slack ||
                            math::abs(part(belt.along)) > belt.half_length + slack || part(belt.middle) < -slack);
}

inline void add_belt(const Sketch& sketch, const Belt& belt, Tile& tile) {
  constexpr float kStep = 0.03F;
  const float per_width = 1 / belt.half_width;
  const float per_taper = 1 / (belt.half_length < 0.3F ? belt.half_length * 0.8F : 0.24F);
  const float ragged = belt.kind == Belt::Kind::scarp ? 0.2F : 0.3F;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    // The coarse part of the direction times `across` is exact, so the distance is precise where it is small.
    const F3 coarse = to_float(tile.direction[i] & 0xfff80000U) * 0x1p-30F;
    const F3 rest = tile.offset[i];
    const F straight = (dot(coarse, belt.across) + dot(rest, belt.across)) * per_width;
    const F to_end = belt.half_length - magnitude(dot(tile.up[i], belt.along));
    const Mask inside =
        hn::And(hn::And(magnitude(straight) < 1.0F, to_end > 0.0F), dot(tile.up[i], belt.middle) > 0.0F);
    if (tile.skips(inside)) continue;

    const F broad = tile.grain(belt.grain, 0, i);
    const F wobble = (broad + tile.grain(belt.grain, 1, i) * 0.6F + tile.grain(belt.grain, 2, i) * 0.35F +
                      tile.grain(belt.grain, 3, i) * 0.16F) *
                     ragged;
    const F x = straight + wobble * positive(1.0F - squared(straight));
    const F strength = where(inside, ease(saturate(to_end * per_taper)) *
                                         (0.95F + tile.grain(belt.grain - 1, 0, i) * 0.55F + broad * 0.25F));
    const F land = sketch.grammar.has_plates() ? rise(-0.3F, 0.05F, tile.continent[i]) : all(1.0F);
    const BeltSection section = section_of(belt.kind, x, land);
    const F climb = (section_of(belt.kind, x + kStep, land).height - section.height) *
                    saturate((1.0F - magnitude(straight)) * 8.0F);
    tile.heights_m[Band::belts].add(i, section.height * strength * belt.height_m);
    tile.mountains.add(i, section.mountains * strength * belt.ruggedness);
    tile.slope.add(i,
                   all(belt.across) * (climb * strength * (belt.height_m / kStep * per_width * sketch.per_radius_m)));
  }
}

inline void add_belts(const Sketch& sketch, Tile& tile) {
  Field& height_m = tile.heights_m[Band::belts];
  fill(tile, height_m, 0);
  fill(tile, tile.mountains, 0);
  if (sketch.belts.empty()) return;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F3 warp = tile.warp[i];
    const F3 held = warp * (1.0F / root(1.0F + dot(warp, warp) * (1 / (kLongestWarp * kLongestWarp))));
    tile.offset.set(i, to_float(tile.direction[i] & 0x0007ffffU) * 0x1p-30F + held);
  }
  for (const Belt& belt : sketch.belts) {
    if (!misses(tile, belt)) add_belt(sketch, belt, tile);
  }
  for (std::size_t i = 0; i < tile.count; i += kLanes)
    height_m.set(i, within(height_m[i], sketch.reach_m[Band::belts]));
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
