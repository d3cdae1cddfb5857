// The samples that the kernel works on at once. Each landform is one pass over a tile, small enough to stay in the
// CPU's cache, and in a patch compact enough for most landforms to miss it altogether.
#pragma once

#include <array>

#include "procedural/terrain/kernel/lanes.h"
#include "procedural/terrain/kernel/patch_walk.h"
#include "procedural/terrain/sketch/sketch.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// One value for each sample. An index is that of a vector's first lane.
struct Field {
  alignas(64) float values[kTileSamples];

  HWY_INLINE F operator[](std::size_t i) const { return hn::Load(FloatTag(), values + i); }
  HWY_INLINE void set(std::size_t i, F value) { hn::Store(value, FloatTag(), values + i); }
  HWY_INLINE void add(std::size_t i, F value) { set(i, (*this)[i] + value); }
  HWY_INLINE void raise(std::size_t i, F value) { set(i, greater((*this)[i], value)); }
};

struct BitsField {
  alignas(64) std::uint32_t values[kTileSamples];

  HWY_INLINE U operator[](std::size_t i) const { return hn::Load(BitsTag(), values + i); }
  HWY_INLINE void set(std::size_t i, U value) { hn::Store(value, BitsTag(), values + i); }
};

template <typename Part, typename Value>
struct Triple {
  Part x;
  Part y;
  Part z;

  HWY_INLINE Value operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
  HWY_INLINE void set(std::size_t i, const Value& value) {
    x.set(i, value.x);
    y.set(i, value.y);
    z.set(i, value.z);
  }
  HWY_INLINE void add(std::size_t i, const Value& value) { set(i, (*this)[i] + value); }
};

using Field3 = Triple<Field, F3>;
using BitsField3 = Triple<BitsField, U3>;

struct NoiseField {
  Field value;
  Field3 gradient;  // For one cell, in the body's axes.
};

struct Tile {
  std::size_t count;  // A whole number of vectors.
  bool shortcuts;

  // Where the samples are.
  BitsField3 direction;
  std::array<BitsField3, kFrameCount> frames;
  Field3 up;
  std::size_t middle;  // The index of a sample near the middle,
  Vec3 centre;         // its direction,
  float spread;        // and how far from that any other may be.

  std::array<NoiseField, kMaxOctaves> octaves;
  std::array<NoiseField, kClimateOctaves> climate;

  // Broad patterns, mostly between -1 and 1, that owe nothing to the ground.
  Field province;
  Field moisture;
  Field stain;
  Field ruggedness;
  Field3 warp;

  // What the bands hand on to each other and to the cover. Unless a unit is named, each runs from 0 to 1.
  PerBand<Field> heights_m;
  Field continent;  // Above 0 on land.
  Field3 slope;     // Uphill, in metres a metre.
  Field mountains;
  Field surface_age;
  Field crater_floor;
  Field old_craters_m;
  Field basins_m;
  Field deep_craters_m;
  Field rung_old_m;
  Field rung_young_m;
  Field fine_relief_m;
  Field above_lava_m;
  Field lava;
  Field steepness;
  Field lowness;  // From -1 on a ridge to 1 in a valley.
  Field sand;
  Field glacier;
  Field brightness;
  Field salts;

  // Working fields of single bands.
  Field3 offset;
  Field3 across;
  Field cosine;
  Field sine;
  Field size;
  Field distance;

  BitsField hash;
  Field3 cover_slope;
  Field roughness;
  Field ashore;
  Field alpine;
  Field above_streams;
  Field3 upstream;
  Field valley_shape;
  Field valley_freedom;
  Field ridges_m;

  Field elevation_m;
  std::array<BitsField, 2> cover;

  // A vector whose lanes all lie outside a landform would get exactly nothing from it.
  HWY_INLINE bool skips(Mask inside) const { return shortcuts && none(inside); }
  HWY_INLINE F grain(Grain first, std::size_t finer, std::size_t i) const { return octaves[first + finer].value[i]; }
};

// The vectors of a tile that a landform reaches. Listing them in one loop and working on them in the next costs no
// mispredicted branch, and keeps each loop short enough for the CPU to overlap its rounds.
struct Reached {
  std::size_t count = 0;
  std::uint16_t firsts[kTileSamples / kLanes + 1];

  HWY_INLINE void note(const Tile& tile, std::size_t i, Mask inside) {
    firsts[count] = static_cast<std::uint16_t>(i);
    count += static_cast<std::size_t>(!none(inside)) | static_cast<std::size_t>(!tile.shortcuts);
  }
  HWY_INLINE const std::uint16_t* begin() const { return firsts; }
  HWY_INLINE const std::uint16_t* end() const { return firsts + count; }
};

HWY_INLINE void fill(const Tile& tile, Field& field, float value) {
  for (std::size_t i = 0; i < tile.count; i += kLanes) field.set(i, all(value));
}

// The middle sample's value, in every lane.
HWY_INLINE U3 middle_of(const Tile& tile, const BitsField3& field) {
  return {all_bits(field.x.values[tile.middle]), all_bits(field.y.values[tile.middle]),
          all_bits(field.z.values[tile.middle])};
}

// The margin covers the rounding of float32 distances.
inline constexpr double kCullingMargin = 1e-6;

HWY_INLINE bool misses(const Tile& tile, const Cap& cap) {
  const Vec3 apart =
      tile.centre - Vec3{1.0 * cap.centre.x, 1.0 * cap.centre.y, 1.0 * cap.centre.z} * (1 / kDirectionScale);
  return tile.shortcuts && dot(apart, apart) > math::square(cap.radius + tile.spread + kCullingMargin);
}

// From a cap's centre to the samples, in units of `radius`. Subtracting integers first keeps it precise when near.
HWY_INLINE F3 offset_from(const Tile& tile, std::size_t i, const Cap& cap, float radius) {
  return to_float(tile.direction[i] - all_bits(cap.centre)) * (0x1p-30F / radius);
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
