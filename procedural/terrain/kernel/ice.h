// The ice band: sheets on cold ground, over whatever tides have done to the shell.
#pragma once

#include "procedural/terrain/kernel/chaos.h"
#include "procedural/terrain/kernel/cracks.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// A sheet thickens inland from its margin, and buries most of the relief beneath it.
inline void add_sheets(const Sketch& sketch, Tile& tile) {
  const Ice& ice = sketch.ice;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F broad_m =
        tile.heights_m[Band::hypsometry][i] + tile.heights_m[Band::belts][i] + tile.heights_m[Band::volcanism][i];
    const F relief_m = tile.heights_m[Band::relief][i];
    const F weather = tile.moisture[i] * 0.07F + tile.province[i] * 0.06F +
                      tile.octaves[kContinentOctaves].value[i] * 0.012F +
                      tile.octaves[kContinentOctaves + 1].value[i] * 0.006F;
    const F cold = squared(tile.up.y[i]) + weather * ice.weather - ice.frost_line;
    const F ashore = sketch.cover.has_sea ? rise(-0.04F, 0.1F, tile.continent[i]) : all(1.0F);
    const F sheet = rise(0, 0.14F * ice.weather, cold) * ashore;
    tile.ridges_m.add(i, sheet * (ice.sheet_m - relief_m * 0.8F));
    // Snow lies on the heights well beyond the sheets, and the sea freezes.
    const F chill = positive(broad_m + relief_m) * ice.cold_per_m;
    const F snow = cold + chill * (0.75F + chill * 0.8F);
    tile.glacier.set(
        i,
        greater(rise(-0.035F * ice.weather, 0.035F * ice.weather, snow) * (1.0F - tile.steepness[i] * 0.45F), sheet));
  }
}

inline void add_ice(const Sketch& sketch, Tile& tile) {
  const Ice& ice = sketch.ice;
  for (Field* field : {&tile.ridges_m, &tile.salts, &tile.glacier}) fill(tile, *field, 0);
  for (const CrackFamily& family : ice.cracks) {
    if (!misses(tile, family)) add_cracks(family, tile);
  }
  if (ice.has_chaos) add_chaos(ice, tile);
  if (ice.has_caps) add_sheets(sketch, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    tile.heights_m[Band::ice].set(i, within(tile.ridges_m[i], sketch.reach_m[Band::ice]));
  }
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
