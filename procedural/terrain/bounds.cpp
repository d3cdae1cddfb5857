// How far the ground can rise or fall over a distance, from the sizes of the sketch's landforms.
#include <algorithm>

#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/sketch/crater_geometry.h"
#include "procedural/terrain/sketch/sketch.h"
#include "procedural/terrain/terrain.h"

namespace orrery {
namespace {

// Calls `visit(band, height_m, width_rad)` for each kind of landform: the most that it adds, and the shortest distance
// in which it can do so.
template <typename Visit>
void for_each_landform(const Sketch& sketch, Visit visit) {
  const Hypsometry& shape = sketch.hypsometry;
  const double gain_m = shape.rise_m + 1.5 * shape.step_m / (shape.step_top - shape.step_foot);
  visit(Band::hypsometry, 3 * gain_m, 1.0);
  for (std::size_t k = 0; k < kContinentOctaves; ++k) {
    visit(Band::hypsometry, 2 * gain_m * shape.octave_weights[k], 0.35 * sketch.octaves[k].cell_rad);
  }
  double belts_m = 0;
  double belts_steepest = 0;
  for (const Belt& belt : sketch.belts) {
    belts_m = math::max(belts_m, belt.height_m);
    belts_steepest = math::max(belts_steepest, belt.height_m / belt.half_width);
  }
  if (belts_m > 0) visit(Band::belts, 4 * belts_m, 0.12 * belts_m / belts_steepest);
  if (!sketch.volcanism.shields.empty()) {
    const Shield& tallest = sketch.volcanism.shields.front();
    visit(Band::volcanism, 2.0 * tallest.height_m, 0.12 * tallest.cap.radius);
  }
  for (std::size_t k = kContinentOctaves; k < sketch.octaves.size(); ++k) {
    const Relief::Octave& octave = sketch.relief.octaves[k];
    visit(Band::relief, 2.7 * octave.hills_m, 0.4 * sketch.octaves[k].cell_rad);
    visit(Band::relief, 1.4 * octave.gullies.depth_m, 0.12 * octave.gullies.lattice.cell_rad);
  }
  for (const Tributaries& order : sketch.relief.tributaries)
    visit(Band::relief, 0.8 * order.depth * sketch.relief.rivers_m, 0.04 * order.lattice.cell_rad);
  visit(Band::relief, 2.0 * sketch.relief.massif_m, 0.2 * sketch.octaves[sketch.relief.massif_octave].cell_rad);
  for (const Relief::DuneField& dunes : sketch.relief.dunes)
    visit(Band::relief, 1.4 * dunes.height_m, 0.05 * dunes.lattice.cell_rad);
  for (const CrackFamily& cracks : sketch.ice.cracks)
    visit(Band::ice, 1.3 * cracks.height_m, 0.1 * cracks.half_width * cracks.lattice.cell_rad);
  if (sketch.ice.has_chaos) visit(Band::ice, 4.0 * sketch.ice.raft_m, 0.01 * sketch.ice.rafts[0].cell_rad);
  if (sketch.ice.has_caps) visit(Band::ice, 1.5 * sketch.ice.sheet_m, 0.003);
  for (const Rung& rung : sketch.craters) {
    double depth_m = 0;
    double wall_rad = 1;
    for (const CraterLayer& layer : rung.layers) {
      depth_m = math::max(depth_m, layer.form.depth_m);
      const double rim_rad = kTypicalDisc / (layer.rays > 0 ? kRayReach : kEjectaReach) * layer.lattice.cell_rad;
      wall_rad = math::min(wall_rad, rim_rad * (1 - layer.form.floor));
    }
    for (const Basin& basin : rung.basins) {
      depth_m = math::max(depth_m, basin.form.depth_m);
      wall_rad = math::min(wall_rad, basin.radius * (1 - basin.form.floor));
    }
    visit(Band::craters, 2.2 * depth_m, 0.8 * wall_rad);
  }
}

// The most that the elevation changes over a distance, if every landform were at its steepest in one place.
double most_change_m(const Sketch& sketch, double distance_rad) {
  PerBand<double> change_m{};
  for_each_landform(sketch, [&](Band band, double height_m, double width_rad) {
    change_m[band] += height_m * math::min(1, distance_rad / width_rad);
  });
  double total_m = 0;
  for (std::size_t band = 0; band < kTerrainBandCount; ++band)
    total_m += math::min(change_m.values[band], 2.0 * sketch.reach_m.values[band]);
  return total_m;
}

}  // namespace

HeightBounds Terrain::bounds() const {
  const double budget_m = math::ceil(sketch_->grammar.budget_m);
  return {-budget_m, budget_m};
}

HeightBounds Terrain::bounds(PatchId id) const {
  constexpr std::size_t kSide = 12;
  std::array<Vec3, kSide * kSide> directions;
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const std::size_t row = i / kSide;
    directions[i] =
        cube_point(id, (static_cast<double>(i % kSide) + 0.5) / kSide, (static_cast<double>(row) + 0.5) / kSide);
  }
  std::array<GroundSample, kSide * kSide> samples;
  sample(directions, samples);
  const auto [lowest, highest] =
      std::minmax_element(samples.begin(), samples.end(),
                          [](const GroundSample& a, const GroundSample& b) { return a.elevation_m < b.elevation_m; });
  // No place in the square is farther from a sample than half a diagonal of their grid, plus a direction's rounding.
  const double farthest_rad = math::sqrt(2.0) / kSide / (1 << id.level) + 2 / kDirectionScale;
  constexpr double kRoundingM = 16.0 / kElevationStepsPerMetre;
  const double margin_m = most_change_m(*sketch_, farthest_rad) + kRoundingM;
  const HeightBounds body = bounds();
  return {math::max(lowest->elevation_m - margin_m, body.low_m),
          math::min(highest->elevation_m + margin_m, body.high_m)};
}

double Terrain::geometric_error_m(int level) const {
  const double spacing_rad = 2.0 / kPatchCells / (1 << std::clamp(level, 0, kMaxPatchLevel));
  // Triangles follow a landform that is wider than they are, so its share falls with the square of their size.
  // Landforms are seldom at their most, and unrelated ones add up in squares.
  constexpr double kTypicalShare = 0.08;
  double squares_m2 = 0;
  for_each_landform(*sketch_, [&](Band, double height_m, double width_rad) {
    squares_m2 += math::square(kTypicalShare * height_m * math::min(1, math::square(spacing_rad / width_rad)));
  });
  const double sag_m = sketch_->grammar.radius_m * math::square(spacing_rad) / 4;
  return sag_m + math::sqrt(squares_m2);
}

}  // namespace orrery
