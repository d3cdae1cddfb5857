// The samples that the kernel works on at once. Each landform is one pass over a tile, small enough to stay in the
// CPU's cache, and in a patch compact enough for most landforms to miss it altogether. A tile here is only such a
// batch, and not a tile of the 3D Tiles that the server publishes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "procedural/terrain/drainage/drainage.h"
#include "procedural/terrain/heightmaps/mapped_ground.h"
#include "procedural/terrain/kernel/arithmetic.h"
#include "procedural/terrain/sketch/sketch.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// The build chooses it. It changes the speed and never a byte.
inline constexpr std::size_t kTileSamples = KERNEL_TILE_SAMPLES;
static_assert(kTileSamples > 0 && kTileSamples % kLanes == 0, "a tile is a whole number of vectors");
static_assert(kTileSamples <= 1 << 16, "ActiveVectors holds its indices in 16 bits");

inline constexpr std::size_t kVectorBytes = kLanes * sizeof(float);

// One value for each sample. An index is that of a vector's first lane.
struct Field {
  alignas(kVectorBytes) float values[kTileSamples];

  KERNEL_INLINE F operator[](std::size_t i) const { return load(values + i); }
  KERNEL_INLINE void set(std::size_t i, F value) { store(value, values + i); }
  KERNEL_INLINE void add(std::size_t i, F value) { set(i, (*this)[i] + value); }
  KERNEL_INLINE void set_max(std::size_t i, F value) { set(i, max((*this)[i], value)); }
};

struct BitsField {
  alignas(kVectorBytes) std::uint32_t values[kTileSamples];

  KERNEL_INLINE U operator[](std::size_t i) const { return load(values + i); }
  KERNEL_INLINE void set(std::size_t i, U value) { store(value, values + i); }
};

template <typename Part, typename Value>
struct Triple {
  Part x;
  Part y;
  Part z;

  KERNEL_INLINE Value operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
  KERNEL_INLINE void set(std::size_t i, const Value& value) {
    x.set(i, value.x);
    y.set(i, value.y);
    z.set(i, value.z);
  }
  KERNEL_INLINE void add(std::size_t i, const Value& value) { set(i, (*this)[i] + value); }
};

using Field3 = Triple<Field, F3>;
using BitsField3 = Triple<BitsField, U3>;

struct NoiseField {
  Field value;
  Field3 gradient;  // For one cell, in the body's axes.
};

// Each sample's offsets from the corners of its tetrahedron in the present lattice, and their hashes.
inline constexpr std::size_t kCorners = 4;
struct CornerFields {
  std::array<Field3, kCorners> offsets;
  std::array<BitsField, kCorners> hashes;
};

// Where samples lie in the present belt, on the unit sphere, and the sums of its folds.
struct BeltFields {
  Field along;
  Field across;
  Field inside;  // How far from its edge, and not above 0 outside it.
  Field land;
  std::array<Field, 2> noise;
  Field height_m;
  Field climb_m;  // For one radian across.
  Field mountains;
  Field volcanic;
};

// Values of some of a tile's samples, side by side. A whole vector may be moved at any place up to their count.
struct PackedField {
  alignas(kVectorBytes) float values[kTileSamples + kLanes];

  KERNEL_INLINE F operator[](std::size_t i) const { return load(values + i); }
  KERNEL_INLINE void set(std::size_t i, F value) { store(value, values + i); }
};

// The samples in the present layer's craters, and what those do to them. The names are explained in crater_shape.h.
struct CraterFields {
  PackedField distance, size, wear, coarse, fine, finest, surface_age;
  PackedField height_m, dug, renewal, floor, steepness, brightness;
};

struct ChaosFields {
  Field heat;    // Above 0 where the shell has broken.
  Field halo;    // The salts that have spread from there.
  Field afloat;  // These two are those of a `Raft`.
  Field height;
  std::array<BitsField3, kFrameCount> undrifted;  // Where in each frame a sample lay before its raft drifted.
};

// What the drainage knows of each sample. Lengths are in its node spacings, and shares run from 0 to 1.
struct Catchments {
  // The cell, and the place in its pattern.
  BitsField cell;
  Field x;
  Field y;
  std::array<Field, kTwists> twist_phases;
  Field3 across;      // The direction of x.
  BitsField edge;     // The nearest,
  Field along;        // how far toward its end,
  Field inside;       // and how far within the outline.
  Field from_vertex;  // The distance from the nearest corner.
  BitsField standing;
  Field standing_m;

  // Between the cell's divides. These are as in a `Divide`.
  std::array<Field, 3> corner_crests_m;
  Field crest_m;
  Field relief_m;
  Field rain_mm_yr;
  Field land;
  Field sheet;
  Field glacial;
  Field plateau;
  Field wall_slope;
  Field parched;
  Field cliffs;
  Field cone_radius;
  Field3 summit;

  // The valley.
  BitsField segment;  // The nearest, or 0.
  Field floor_m;
  Field rise;
  Field climb;
  Field wall_m;  // How far the ground is above the floor.
  Field3 away;
  Field3 upstream;

  // The channels. These are as in a `ChannelSum`.
  Field bed_m;
  Field bank_m;
  Field stream_m;
  Field by_stream;
  Field pond;
  Field flow_across_m_s;
  Field flow_up_m_s;
  Field great_river;  // In the smooth ground: how much of a river shows.
};

struct Tile {
  std::size_t count;  // A whole number of vectors.
  bool shortcuts;     // Whether to skip work that provably changes no bit.
  // 0 for the exact ground. For the smooth ground, the distance between samples: one value for the whole job.
  float spacing_rad;
  bool first_of_job;           // The octaves that are too fine to show are cleared once, and stay so.
  bool with_layers;            // Whether the water's state and the climate are wanted.
  const Drainage* drainage;    // Null where there is none, and while it is being made.
  const MappedGround* mapped;  // Null where there is no heightmap.
  std::size_t mapped_count;    // The samples after these are copies of the last.

  // Where the samples are.
  BitsField3 direction;                        // Times kDirectionScale.
  std::array<BitsField3, kFrameCount> frames;  // The same in each lattice frame.
  Field3 up;                                   // The same as a unit vector. Y is the pole.
  std::size_t middle;                          // The index of a sample near the middle,
  Vec3 centre;                                 // its direction,
  float spread;                                // and how far from that any other may be.

  std::array<NoiseField, kMaxOctaves> octaves;
  std::array<NoiseField, kClimateOctaves> climate;

  // Broad patterns, mostly between -1 and 1, that owe nothing to the ground.
  Field province;  // High where lava wells up.
  Field moisture;
  Field stain;       // High where minerals colour the ground.
  Field ruggedness;  // High in uplands, and where an ice shell is warm.
  Field3 warp;       // Moves a place on the unit sphere, so that belts and latitudes wander.

  Catchments catchments;
  bool all_drained;  // Whether streams have built all of the tile, so that what they wore away may be skipped.

  // What the landforms hand on to each other and to the cover. Unless a unit is named, each runs from 0 to 1.
  PerBand<Field> heights_m;
  Field continent;    // Above 0 on land.
  Field3 slope;       // Uphill, in metres a metre.
  Field mountains;    // The roughness that belts and shields ask of the relief.
  Field roughness;    // Up to kMaxRoughness.
  Field surface_age;  // 1 is as old as the crust. An older crater does not show.
  Field crater_floor;
  Field old_craters_m;   // Those that lava can drown,
  Field basins_m;        // of which the great basins.
  Field deep_craters_m;  // Those too deep for sand to fill.
  Field fine_relief_m;   // The relief that formed after the lava.
  Field above_lava_m;    // The height that the lava's level is compared with.
  Field lava;
  Field fresh_lava;   // Flows and ash so young that neither dust nor plants have covered them.
  Field volcanic;     // How volcanic the country is.
  Field eruptions_m;  // The part of the volcanism band that is cones and flows. Never negative.
  Field steepness;
  Field lowness;  // From -1 on a ridge to 1 in a valley.
  Field sand;
  Field lowland_k;  // The temperature at the reference surface.
  Field temperature_k;
  Field rain_mm_yr;
  Field sheet;
  Field glacier;
  Field salt_flat;
  Field brightness;
  Field salts;
  Field fray_m;

  // Scratch, which means something only within one landform.
  Field3 offset;
  Field3 across;
  Field cosine;
  Field sine;
  Field size;
  Field distance;
  BitsField hash;
  BitsField bend;
  CornerFields corners;
  BeltFields belt;
  CraterFields crater;
  ChaosFields chaos;
  // The craters' own: what the present rung has added.
  Field rung_old_m;
  Field rung_young_m;
  // The relief's own.
  Field3 cover_slope;
  Field ashore;
  Field alpine;
  Field valley_shape;
  Field valley_freedom;

  // The results.
  Field elevation_m;
  Field water_m;
  BitsField water_kind;
  BitsField water_state;
  BitsField climate_bytes;
  std::array<BitsField, 2> cover;  // The bytes of a `Cover`, from the lowest of the first word.

  // A vector whose lanes all lie outside a landform would get exactly nothing from it.
  KERNEL_INLINE bool skips(Mask inside) const { return shortcuts && none(inside); }
  KERNEL_INLINE F grain(std::size_t first, std::size_t finer, std::size_t i) const {
    return octaves[first + finer].value[i];
  }
  // The octaves from `first` on, each times its weight.
  template <std::size_t N>
  KERNEL_INLINE F grain_sum(std::size_t first, const float (&weights)[N], std::size_t i) const {
    static_assert(N <= kGrainOctaves, "only so many octaves are sure to exist");
    F sum = grain(first, 0, i) * weights[0];
    for (std::size_t k = 1; k < N; ++k) sum = sum + grain(first, k, i) * weights[k];
    return sum;
  }
};

// The indices of all of a tile's vectors, as a range.
struct AllVectors {
  struct Index {
    std::size_t first;

    KERNEL_INLINE std::size_t operator*() const { return first; }
    KERNEL_INLINE void operator++() { first += kLanes; }
    KERNEL_INLINE bool operator!=(Index other) const { return first != other.first; }
  };

  std::size_t samples;

  KERNEL_INLINE Index begin() const { return {0}; }
  KERNEL_INLINE Index end() const { return {samples}; }
};

// The vectors of a tile that a landform reaches. Listing them in one loop and working on them in the next costs no
// mispredicted branch, and keeps each loop short enough for the CPU to overlap its rounds.
struct ActiveVectors {
  std::size_t count = 0;
  std::uint16_t firsts[kTileSamples / kLanes + 1];

  ActiveVectors() = default;
  // Those in which `field` is above 0 anywhere.
  KERNEL_INLINE ActiveVectors(const Tile& tile, const Field& field) {
    for (std::size_t i = 0; i < tile.count; i += kLanes) add_if_any(tile, i, field[i] > 0.0F);
  }

  KERNEL_INLINE void add_if_any(const Tile& tile, std::size_t i, Mask inside) {
    firsts[count] = static_cast<std::uint16_t>(i);
    count += static_cast<std::size_t>(!none(inside)) | static_cast<std::size_t>(!tile.shortcuts);
  }
  // Those that hold the first so many samples.
  KERNEL_INLINE void add_first(std::size_t samples) {
    for (std::size_t i = 0; i < kTileSamples; i += kLanes) firsts[i / kLanes] = static_cast<std::uint16_t>(i);
    count = (samples + kLanes - 1) / kLanes;
  }
  KERNEL_INLINE const std::uint16_t* begin() const { return firsts; }
  KERNEL_INLINE const std::uint16_t* end() const { return firsts + count; }
};

KERNEL_INLINE void fill(const Tile& tile, Field& field, float value) {
  for (std::size_t i = 0; i < tile.count; i += kLanes) field.set(i, splat(value));
}

// The share of a landform this wide that the samples show: all of it in the exact ground, and in the smooth ground none
// once it is under two spacings wide.
KERNEL_INLINE float resolved_share(const Tile& tile, float width_rad) {
  constexpr float kGoneSpacings = 2;
  constexpr float kWholeSpacings = 4;
  if (width_rad >= kWholeSpacings * tile.spacing_rad) return 1;
  if (width_rad <= kGoneSpacings * tile.spacing_rad) return 0;
  return (width_rad / tile.spacing_rad - kGoneSpacings) * (1 / (kWholeSpacings - kGoneSpacings));
}

// It depends on how samples are grouped, so it may only choose shortcuts.
KERNEL_INLINE float greatest_lane(F value) {
  alignas(kVectorBytes) float lanes[kLanes];
  store(value, lanes);
  float greatest = lanes[0];
  for (const float lane : lanes) greatest = lane > greatest ? lane : greatest;
  return greatest;
}

// The middle sample's value, in every lane.
KERNEL_INLINE U3 middle_of(const Tile& tile, const BitsField3& field) {
  return {splat_bits(field.x.values[tile.middle]), splat_bits(field.y.values[tile.middle]),
          splat_bits(field.z.values[tile.middle])};
}

// On the unit sphere. It covers the rounding of float32 distances.
inline constexpr double kCullingMargin = 1e-6;

KERNEL_INLINE bool misses(const Tile& tile, const Cap& cap) {
  const Vec3 apart = tile.centre - from_fixed_direction(cap.centre);
  return tile.shortcuts && dot(apart, apart) > math::square(cap.radius + tile.spread + kCullingMargin);
}

// From a cap's centre to the samples, in units of `radius`. Subtracting integers first keeps it precise when near.
KERNEL_INLINE F3 offset_from(const Tile& tile, std::size_t i, const Cap& cap, float radius) {
  return to_float(tile.direction[i] - splat_bits(cap.centre)) * (kPerDirectionUnit / radius);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
