// A body's sketch: where its plates, volcanoes and basins lie, and the lattices of everything smaller. It is derived
// from the grammar and the surface seed, is never saved, and is all that the kernel reads.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "procedural/terrain/grammar.h"
#include "procedural/terrain/sketch/lattice.h"

namespace orrery {

inline constexpr std::size_t kMaxOctaves = 26;
// From one octave's cells to the next: 2^(7/6), so that each falls in another frame.
inline constexpr float kOctaveRatio = 2.245F;
// The coarsest octaves shape the hypsometry, and the rest the relief.
inline constexpr std::size_t kContinentOctaves = 5;
inline constexpr std::size_t kClimateOctaves = 2;

// The climate's warp is held within this, which bounds how far a belt strays from its arc.
inline constexpr float kLongestWarp = 0.2F;
// With a mountain chain's as 1.
inline constexpr float kMaxRoughness = 1.35F;

// The round part of the globe outside which a feature adds exactly nothing.
struct Cap {
  Int3 centre;
  float radius = 0;  // As a chord of the unit sphere.
};

// The first of a run of octaves whose noise makes a feature's outline ragged at no further cost. The octave before it
// exists too.
using Grain = std::size_t;
inline constexpr std::size_t kGrainOctaves = 4;

struct Hypsometry {
  struct Craton {
    Cap cap;
    float buoyancy;
  };
  // The "continent" field is the sum of these four, less `coast`. Where there is a sea, its shore is near 0.
  std::array<float, kContinentOctaves> octave_weights{};
  std::vector<Craton> cratons;
  Float3 dichotomy;
  float polar_dip = 0;
  float coast = 0;
  // Height rises with the field, levels off at both ends, and drops by `step_m` between two of its values.
  float rise_m = 0;
  float levelling = 0;
  float step_m = 0;
  float step_top = 0;
  float step_foot = 0;
};

// A landform along an arc of a great circle.
struct Belt {
  enum class Kind : std::uint8_t { collision, spreading, range, scarp, canyon };
  Kind kind;
  Float3 middle;
  Float3 along;
  Float3 across;  // Multiples of 2^-11, so that the distance from the arc can be had without rounding.
  float half_length;
  float half_width;
  float height_m;
  float ruggedness;
  Grain grain;
};

struct Shield {
  Cap cap;
  float height_m;
  float caldera;  // As a share of the radius.
  Float3 vent;    // Where a second caldera lies, in the same measure.
  float darkness;
  Grain grain;
};

struct Volcanism {
  std::vector<Shield> shields;
  bool floods = false;
  float lava_level_m = 0;
  float province_m = 0;  // How far the lava's level varies between provinces.
  float shore_m = 0;
  Grain wrinkle_grain = 1;
};

// Valleys of one size, which run straight down the slope so far.
struct Valleys {
  Lattice lattice;
  float depth_m = 0;
  Grain grain = 0;
  float in_cover = 0;  // How much of this the cover sees. Fine landforms would be speckle from orbit.
  float fineness = 0;  // 1 where plains are as rough as mountains.
  float levelled = 0;  // 1 where it is small enough for a crater's floor to flatten.
  float in_lowlands = 1;
  // How far they turn the smaller valleys. Each turn can squeeze the next, so a long chain would pinch them into walls.
  float steering = 1;
};

// One order of a river's branches.
struct Tributaries {
  Lattice lattice;
  float depth;  // The share of the height that they cut away.
  Grain grain;
};

struct Relief {
  struct Octave {
    float hills_m = 0;
    float in_cover = 0;  // These three as in `Valleys`.
    float fineness = 0;
    float levelled = 0;
    Valleys gullies;
  };
  struct DuneField {
    Lattice lattice;
    float height_m;
    float heading;  // 0 for crests that run north to south, 1 for east to west.
    Grain grain;
  };
  float erosion = 0;
  std::size_t trunk_octave = 0;
  float rivers_m = 0;
  std::vector<Tributaries> tributaries;
  // The main valleys between massifs wind along the zeros of this octave, and gullies come down their walls.
  std::size_t massif_octave = 0;
  float massif_m = 0;
  std::array<Octave, kMaxOctaves> octaves;
  std::size_t first_fine_octave = 0;      // From here on, the relief formed after the lava.
  std::size_t first_unsloped_octave = 0;  // From here on, octaves are damped by the slope and add nothing to it.
  float plains = 0;                       // The roughness of flat country, with a mountain chain's as 1.
  float uplands = 0;
  float sand = 0;
  float sand_latitude = 0;  // Its sine.
  std::vector<DuneField> dunes;
};

// Like cracks, side by side across one axis of a frame.
struct CrackFamily {
  Lattice lattice;
  std::size_t axis;
  float half_width;  // In cells.
  float height_m;
  float furrows;
  float stain;
  float presence;  // The share of slabs that hold one.
  std::uint32_t turns_per_unit;
  Grain grain;
};

struct Ice {
  bool has_caps = false;
  float frost_line =
      0;  // The cold at which ice begins. Cold is 0 at the equator and 1 at a pole, and grows with height.
  float cold_per_m = 0;
  float weather = 0;  // How far the frost line wanders. A small cap has a tight edge.
  float sheet_m = 0;
  std::vector<CrackFamily> cracks;  // The oldest first.
  bool has_chaos = false;
  float chaos_line = 0;
  float raft_m = 0;
  std::array<Lattice, 2> rafts;
  Grain chaos_grain = 0;
};

// The shape that craters of one size have when fresh. Lengths are shares of the rim's radius.
struct CraterForm {
  float depth_m = 0;  // From the rim to the floor.
  float floor = 0;
  float peak = 0;  // As a share of the depth.
  float terraces = 0;
  float rings = 0;
  Grain grain = 0;
  float in_cover = 0;
};

// One crater at most in each cell of a lattice, wholly inside it, so that a sample looks at one cell alone.
struct CraterLayer {
  Lattice lattice;
  Int3 offset;
  std::uint32_t presence = 0;  // Out of 4096.
  CraterForm form;
  // Wear runs from 0 (fresh) to 1 (a ghost), and age from 0 (now) to 1 (as old as the crust).
  float least_wear = 0;
  float wear_range = 0;
  float age = 0;
  float rays = 0;  // A layer with rays has small craters in large cells.
  bool before_lava = false;
};

// A crater too large for a lattice, or with rays too long.
struct Basin {
  Cap cap;
  float radius;
  CraterForm form;
  float wear;
  float age;
  float rays;
  std::uint32_t seed;
  bool before_lava;
};

// Craters within a factor of two in size. The oldest come first, and a younger one wipes out those that it lands on.
struct Rung {
  std::vector<CraterLayer> layers;
  std::vector<Basin> basins;
};

struct CoverRules {
  float rain = 0;
  float life = 0;
  float warmth = 0;  // At the equator: 0 is freezing and 1 is 30 K above.
  float chill_per_m = 0;
  float freshness = 0;  // How well ejecta and lava keep their colours against dust.
  float old_crust = 0;  // The brightness of ground that impacts have pulverized and no lava has covered.
  float frost = 0;      // The ice that shows everywhere.
  float mineral = 0;
  float dust = 0;  // How readily sediment gathers.
  bool has_sea = false;
  bool molten_sea = false;
  float sea_level_m = 0;
  float shore_m = 0;
};

struct Sketch {
  Grammar grammar;
  Frames frames;
  std::vector<Lattice> octaves;  // From the size of the globe down to about 2 m.
  std::array<Lattice, kClimateOctaves> climate;
  float per_radius_m = 0;
  PerBand<float> reach_m{};

  Hypsometry hypsometry;
  std::vector<Belt> belts;
  Volcanism volcanism;
  Relief relief;
  Ice ice;
  std::vector<Rung> craters;          // The great basins, then a ladder whose rungs halve in size.
  std::size_t first_buried_rung = 0;  // From here on, craters are small enough for sand to fill.
  CoverRules cover;

  // The grain whose first octave has cells near this size.
  Grain grain_near(double cell_rad) const;
};

}  // namespace orrery
