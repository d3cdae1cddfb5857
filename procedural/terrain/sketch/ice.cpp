#include "procedural/terrain/sketch/draw.h"

namespace orrery {
namespace {

// A crack's course repeats after about this many slabs' length.
constexpr double kSlabsInBend = 23;

// From ridges a few tens of metres wide up to bands that cross the globe. The finer ones are older and lie beneath.
std::vector<CrackFamily> draw_cracks(const Sketch& sketch, Stream stream) {
  const Grammar& grammar = sketch.grammar;
  const double vigour = grammar[Trait::cracks];
  std::vector<CrackFamily> families;
  if (vigour == 0) return families;
  const int widest = lattice_size_near(0.45);
  const int finest = lattice_size_near(math::min(160 / grammar.radius_m, 0.01));
  for (int size = finest, n = 0; size <= widest; size += size > widest - 30 ? 1 : 1 + n % 2 * 2, ++n) {
    CrackFamily family{};
    family.lattice = lattice_of(sketch.frames, size, stream.next());
    const double cell_rad = family.lattice.cell_rad;
    const double cell_m = cell_rad * grammar.radius_m;
    // Close together they are packed like furrows. Far apart they are thin lines.
    const double half_width = 0.3 / math::pow(1 + cell_m / 4000, 0.58) * stream.uniform(0.7, 1.1);
    const double half_width_m = half_width * cell_m;
    const double tallest_m = 0.45 * grammar.reach_m(Band::ice);
    family.axis = stream.below(3);
    family.half_width = narrow(half_width);
    family.height_m = narrow(vigour * tallest_m * half_width_m / (half_width_m + 4 * tallest_m + 1e-9));
    family.furrows = narrow(0.3 * math::smoothstep(200, 1500, half_width_m));
    family.stain = narrow(0.7 * math::square(math::smoothstep(math::log(0.008), math::log(0.5), math::log(cell_rad))));
    family.presence = narrow(0.8 * math::sqrt(vigour));
    family.turns_per_unit = static_cast<std::uint32_t>(0x1p32 * family.lattice.per_unit / kSlabsInBend + 1);
    family.grain = sketch.grain_near(half_width * cell_rad * 1.5);
    families.push_back(family);
  }
  return families;
}

}  // namespace

Ice draw_ice(const Sketch& sketch, Seed seed) {
  const Grammar& grammar = sketch.grammar;
  Ice ice;
  // The share of a sphere beyond a latitude is 1 - its sine, and cold is the sine squared.
  const double caps = grammar[Trait::ice_caps];
  ice.has_caps = caps > 0;
  ice.frost_line = narrow(math::square(1 - caps) - 0.3 * math::smoothstep(0.9, 1, caps));
  // Air cools by 6.5 K a kilometre on Earth, whose poles are about 45 K colder than its equator.
  ice.cold_per_m = narrow(math::square(grammar.air) * kLapseKPerM / 52 / math::max(grammar.height_m(1), 1e-3));
  ice.weather = narrow(math::clamp(caps * 14, 0.25, 1));
  ice.sheet_m = narrow(0.7 * grammar.reach_m(Band::ice));
  ice.cracks = draw_cracks(sketch, Stream(seed.child("cracks")));

  Stream stream(seed.child("chaos"));
  const double raft_rad = math::min(14'000 / grammar.radius_m, 0.03);
  ice.has_chaos = grammar[Trait::chaos] > 0;
  ice.chaos_line = narrow(0.9 - 1.8 * math::pow(grammar[Trait::chaos], 0.7));
  ice.raft_m = narrow(0.25 * grammar.reach_m(Band::ice));
  ice.rafts[0] = lattice_of(sketch.frames, lattice_size_near(raft_rad), stream.next());
  ice.rafts[1] = lattice_of(sketch.frames, lattice_size_near(raft_rad / 3.6), stream.next());
  ice.chaos_grain = sketch.grain_near(raft_rad / 4);
  return ice;
}

}  // namespace orrery
