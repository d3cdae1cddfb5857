// The shape and the marks of one crater, wherever it was placed.
#pragma once

#include "procedural/terrain/kernel/tile.h"
#include "procedural/terrain/sketch/crater_geometry.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

struct Impact {
  F distance;  // From its centre, in radii of its rim. It must not exceed kEjectaReach.
  F size;      // Relative to its form. 0 where there is no crater.
  F wear;
  float age;
  bool before_lava;
};

// The bowl and the ejecta are two curves that meet at the rim. Wear rounds that corner and fills the bowl. `kComplex`
// adds the floor, terraces, peak and rings, and is true exactly where the form has a floor.
template <bool kComplex>
HWY_INLINE void stamp_crater(const CraterForm& form, const Impact& impact, Tile& tile, std::size_t i) {
  constexpr float kPerEjecta = 1 / (kEjectaReach - 1);
  const F coarse = tile.grain(form.grain, 0, i);
  const F fine = tile.grain(form.grain, 1, i);
  [[maybe_unused]] const F finest = tile.grain(form.grain, 2, i);
  const F blanket = lesser((kEjectaReach - impact.distance) * kPerEjecta, 1.0F);
  const F wobble = (coarse + fine * 0.4F) * (impact.wear * 0.06F + (0.035F + 0.055F * form.terraces));
  const F x = impact.distance * (1.0F + wobble * blanket);

  const float rim = 0.2F + 0.22F * form.floor;
  const F apron = positive((kEjectaReach - x) * kPerEjecta);
  const F ejecta = apron * apron * apron * rim;
  F wall = x;
  if constexpr (kComplex) {
    wall = positive(x - form.floor) * (1 / (1 - form.floor));
    wall = wall + wave(angle_of(wall * 2.7F + coarse * 1.2F + finest * 0.45F)) *
                      (bump(wall, 0.6F, 0.55F) * (1.0F - impact.wear) * (0.055F * form.terraces));
  }
  const float softening = 0.75F - 0.55F * form.terraces;
  F shape = smooth_lesser(squared(wall) + (rim - 1), ejecta, impact.wear * softening + 0.07F);
  if constexpr (kComplex) {
    const F massif = positive(0.75F + fine + finest * 0.8F);
    const F peak = squared(positive(1.0F - root(squared(x) + 0.003F) * (2.7F + coarse * 0.8F)));
    const F rings = bump(x, 0.47F, 0.11F) * 0.2F + bump(x, 1.4F, 0.16F) * 0.13F;
    const F hummocks = blanket * (1.0F - blanket) * (massif - 0.75F) * 0.18F;
    shape = shape + massif * (peak * (form.peak * 1.8F) + rings * blanket * form.rings) + hummocks * form.terraces;
  }

  // It does not show on ground that is younger than itself.
  const F surface_age = tile.surface_age[i];
  const F shows = impact.size * saturate((surface_age - impact.age) * 4.0F + 1.0F);
  const F fresh = 1.0F - impact.wear;
  const F height_m = shape * shows * (1.0F - impact.wear * (0.93F - 0.25F * form.terraces)) * form.depth_m;
  const F present = lesser(shows * 2.0F, 1.0F);
  const F dug = ease(saturate((1.25F - x) * 1.8F)) * present;
  const F spared = 1.0F - dug * 0.9F;
  if (impact.before_lava) {
    tile.rung_old_m.set(i, tile.rung_old_m[i] * spared + height_m);
  } else {
    tile.rung_young_m.set(i, tile.rung_young_m[i] * spared + height_m);
  }
  if constexpr (kComplex) {
    tile.surface_age.set(i, lesser(surface_age, blend(1.0F, impact.age, ease(blanket) * present)));
    tile.crater_floor.raise(i, rise(0.5F, 0.0F, wall) * present * (form.floor * (1 / 0.62F)));
  }
  if (form.in_cover > 0) {
    const F marks = squared(fresh) * present * form.in_cover;
    tile.steepness.raise(i, bump(x, 0.85F, 0.35F) * blanket * marks);
    if (!impact.before_lava) tile.brightness.add(i, squared(blanket * fresh) * marks * 0.3F);
  }
}

// A bright halo, and streaks that thin with distance. `offset` lies along the ground, in radii of the rim, and `fade`
// runs from 1 at the centre to 0 where the rays end.
HWY_INLINE F rays_of(const F3& offset, F distance, F fade, U hash, F grain) {
  const F3 heading = offset * (1.0F / (distance + 0.5F));
  const F streaks = wave(angle_of(heading.x * 1.3F) + hash) + wave(angle_of(heading.y * 3.3F) + shifted_up<8>(hash)) +
                    wave(angle_of(heading.z * 2.6F) + shifted_up<16>(hash)) +
                    wave(angle_of((heading.x + heading.y - heading.z) * 3.7F));
  const F rays = saturate((streaks + grain * 1.1F + fade * 1.8F - 1.2F) * 0.38F);
  const F halo = squared(saturate(1.35F - distance * 0.33F + grain * 0.1F));
  return lesser(rays * 0.5F + halo * 0.75F, 1.0F) * lesser(fade * 1.6F, 1.0F);
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
