#include "procedural/terrain/sketch/draw.h"

namespace orrery {
namespace {

using math::mix;
using math::smoothstep;

// Small hills are all equally steep. Above `knee_m` across, their height grows only as this power of their width.
constexpr double kBroadExponent = 0.22;

double height_at(double cell_m, double steepness, double knee_m) {
  return steepness * cell_m / math::pow(1 + cell_m / knee_m, 1 - kBroadExponent);
}

std::vector<Relief::DuneField> draw_dunes(const Sketch& sketch, const GroundFacts& facts, Stream stream) {
  const Grammar& grammar = sketch.grammar;
  std::vector<Relief::DuneField> fields;
  if (grammar[Trait::dunes] == 0) return fields;
  // Giant dunes are spaced by the depth of the air's lowest layer, and smaller ones ride on them.
  double spacing_m = math::min(mix(700, 2600, grammar.air), grammar.radius_m / 50);
  const double heading = facts.liquid == Liquid::methane ? 0.95 : stream.uniform(0.1, 0.9);
  for (int i = 0; i < 3; ++i, spacing_m /= 11) {
    const double cell_rad = 2.2 * spacing_m / grammar.radius_m;
    const double height_m = math::min(spacing_m * (i == 0 ? 0.022 : 0.035), grammar.reach_m(Band::relief) / 8);
    fields.push_back({lattice_of(sketch.frames, lattice_size_near(cell_rad), stream.next()), narrow(height_m),
                      narrow(i == 0 ? heading : math::abs(heading - 0.6)), sketch.grain_near(cell_rad / 2)});
  }
  return fields;
}

}  // namespace

Relief draw_relief(const Sketch& sketch, const GroundFacts& facts, Seed seed) {
  const Grammar& grammar = sketch.grammar;
  Stream stream(seed);
  Relief relief;
  const double erosion = grammar[Trait::valleys];
  const double steepness = grammar[Trait::roughness] * math::min(1, math::sqrt(grammar.squeeze));
  const double knee_m = math::max(grammar.height_m(7000), 1);
  // The cover follows what is larger than this, and less and less of what is smaller.
  const double cover_m = grammar.radius_m / 250;
  relief.first_fine_octave = sketch.octaves.size();
  for (std::size_t i = sketch.octaves.size(); i-- > kContinentOctaves;) {
    const double cell_rad = sketch.octaves[i].cell_rad;
    const double cell_m = cell_rad * grammar.radius_m;
    Relief::Octave& octave = relief.octaves[i];
    const double cut = erosion * smoothstep(math::log(15), math::log(60), math::log(cell_m));
    octave.hills_m = narrow(height_at(cell_m, steepness * mix(0.13, 0.085, cut), knee_m));
    octave.valleys_m = narrow(height_at(cell_m, steepness * 0.085 * cut, knee_m));
    octave.valley_lattice = lattice_of(sketch.frames, lattice_size_near(cell_rad) - 2, stream.next());
    octave.grain = sketch.grain_near(cell_rad / 3);
    octave.in_cover = narrow(cell_m < cover_m / 60 ? 0 : math::min(1, math::sqrt(cell_m / cover_m)));
    octave.levelled = narrow(smoothstep(2.5, 1, cell_m / complex_crater_diameter_m(grammar)));
    octave.fineness = narrow(0.3 * smoothstep(math::log(3000), math::log(20), math::log(cell_m)));
    if (cell_m < knee_m / 12) relief.first_fine_octave = i;
  }
  relief.plains = narrow(mix(0.42, 0.07, math::max(erosion, grammar.air)));
  relief.uplands = 0.35F;
  relief.erosion = narrow(erosion);
  relief.sand = narrow(grammar[Trait::dunes]);
  // Titan's sand seas lie on its equator, and Earth's under the dry air near 25 degrees.
  relief.sand_latitude = facts.liquid == Liquid::water     ? 0.42F
                         : facts.liquid == Liquid::methane ? 0
                                                           : narrow(stream.uniform(0.2, 0.7));
  relief.dunes = draw_dunes(sketch, facts, Stream(seed.child("dunes")));
  return relief;
}

}  // namespace orrery
