// Sums the bands, and says what lies on the ground. The cover hears the broad octaves only, so that it does not speckle
// from orbit and packs well; clients add their own grain.
#pragma once

#include "procedural/terrain/kernel/dunes.h"
#include "procedural/terrain/patch.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

inline void sum_bands(Tile& tile) {
  const PerBand<Field>& band = tile.heights_m;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F small_m =
        (band[Band::ice][i] + band[Band::relief][i]) + (band[Band::craters][i] + band[Band::volcanism][i]);
    const F steps = (small_m + (band[Band::belts][i] + band[Band::hypsometry][i])) * float{kElevationStepsPerMetre};
    // Going through an integer rounds to the step, and makes every zero +0.
    const U rounded = truncated(steps + select(steps < 0.0F, all(-0.5F), all(0.5F)));
    tile.elevation_m.set(i, to_float(rounded) * (1.0F / kElevationStepsPerMetre));
  }
}

HWY_INLINE U byte_of(F share) { return truncated(saturate(share) * 255.0F + 0.5F); }

HWY_INLINE U four_bytes(F first, F second, F third, F fourth) {
  return byte_of(first) + shifted_up<8>(byte_of(second)) + shifted_up<16>(byte_of(third)) +
         shifted_up<24>(byte_of(fourth));
}

inline void find_cover(const Sketch& sketch, Tile& tile) {
  const CoverRules& rules = sketch.cover;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F elevation_m = tile.elevation_m[i];
    const F altitude_m = elevation_m - rules.sea_level_m;
    const F dry = rules.has_sea ? ramp(0, rules.shore_m, altitude_m) : all(1.0F);
    const F lowness = tile.lowness[i];
    const F sand = tile.sand[i];
    const F lava = tile.lava[i];
    const F mottle = tile.octaves[kContinentOctaves].value[i] * 0.6F +
                     tile.octaves[kContinentOctaves + 1].value[i] * 0.45F +
                     tile.octaves[kContinentOctaves + 2].value[i] * 0.3F;

    const F rock = tile.steepness[i] * (1.0F - sand) * (1.0F - lava * 0.85F);
    const F rain = rainfall(sketch, tile, i);
    const F wet = saturate(rain + (lowness * 0.3F + mottle * 0.06F) * rules.rain) * (1.0F - sand);
    const F glacier = tile.glacier[i];
    const F warmth = rules.warmth - squared(tile.up.y[i]) * 1.35F - positive(altitude_m) * rules.chill_per_m;
    const F mild = rise(-0.45F, 0.15F, warmth) * ramp(3.4F, 2, warmth);
    const F biota = rise(0.02F, 0.95F, wet - (1 - rules.life) * 0.2F) * mild * (1.0F - rock * 0.55F) *
                    (1.0F - glacier) * dry * (rules.life < 0.25F ? 4 * rules.life : 1);

    const F salts = tile.salts[i];
    const F stain = rise(-0.8F, 0.8F, tile.stain[i] + mottle * 0.2F) * rules.mineral;
    const F silt =
        saturate(lowness * 0.5F + tile.crater_floor[i] * 0.3F + 0.25F) * (1.0F - rock) * (1.0F - lava) * rules.dust;
    F dark = lava * (0.9F + tile.stain[i] * 0.1F + mottle * 0.08F) * rules.freshness;
    if (rules.molten_sea) {
      // Plates of crust drift on it, and part along glowing seams.
      F crust = 0.97F - positive(tile.moisture[i] + mottle) * 0.2F;
      float heat = 1;
      for (std::size_t k = kContinentOctaves; k < kContinentOctaves + kGrainOctaves; ++k, heat *= 0.55F) {
        crust = crust * (1.0F - squared(positive(1.0F - magnitude(tile.octaves[k].value[i]) * 9.0F)) * (0.8F * heat));
      }
      dark = blend(crust, dark, dry);
    }
    const F frost =
        (1.0F - lesser(salts + stain, 1.0F)) * (1.0F + tile.moisture[i] * 0.5F) * (1.0F - lava) * rules.frost;
    tile.cover[0].set(i, four_bytes((tile.brightness[i] + (1.0F - lava) * rules.old_crust) * rules.freshness, dark,
                                    stain + salts * 0.8F, greater(glacier, frost)));
    tile.cover[1].set(
        i, four_bytes(blend(all(1.0F), wet * 0.9F, dry), biota, greater(greater(silt, sand), 1.0F - dry), rock));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
