// How far the ground can rise or fall over a distance, from the sizes of the sketch's landforms.
#include <algorithm>

#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/kernel/kernel.h"
#include "procedural/terrain/sketch/crater_geometry.h"
#include "procedural/terrain/terrain.h"

namespace orrery {
namespace {

// Adds up what every landform would do if all were at their steepest in one place.
class WorstCase {
 public:
  explicit WorstCase(double distance_rad) : distance_rad_(distance_rad) {}

  // The most that it adds, and the shortest distance in which it can do so.
  void add(Band band, double height_m, double width_rad) {
    change_m_[band] += height_m * math::min(1, distance_rad_ / width_rad);
  }

  double change_m(const Sketch& sketch) const {
    double total_m = 0;
    for (std::size_t band = 0; band < kTerrainBandCount; ++band)
      total_m += math::min(change_m_.values[band], 2.0 * sketch.reach_m.values[band]);
    return total_m;
  }

 private:
  double distance_rad_;
  PerBand<double> change_m_{};
};

// Triangles follow a landform that is wider than they are, so its share falls with the square of their size. Landforms
// are seldom at their most, and unrelated ones add up in squares.
class TypicalError {
 public:
  explicit TypicalError(double spacing_rad) : spacing_rad_(spacing_rad) {}

  void add(Band, double height_m, double width_rad) {
    constexpr double kTypicalShare = 0.08;
    squares_m2_ += math::square(kTypicalShare * height_m * math::min(1, math::square(spacing_rad_ / width_rad)));
  }
  double error_m() const { return math::sqrt(squares_m2_); }

 private:
  double spacing_rad_;
  double squares_m2_ = 0;
};

// A round part of the globe, and the most roughness in it. The default is all of it.
struct Region {
  Vec3 centre = {1, 0, 0};
  double radius = 2;
  double roughness = kMaxRoughness;

  double along(Float3 axis) const { return dot(centre, {axis.x, axis.y, axis.z}); }
  bool meets(const Cap& cap) const {
    return length(centre - Vec3{1.0 * cap.centre.x, 1.0 * cap.centre.y, 1.0 * cap.centre.z} / kDirectionScale) <
           radius + cap.radius;
  }
};

template <typename Sum>
void add_broad_landforms(const Sketch& sketch, const Region& region, Sum& sum) {
  const Hypsometry& shape = sketch.hypsometry;
  const double gain_m = shape.rise_m + 1.5 * shape.step_m / (shape.step_top - shape.step_foot);
  sum.add(Band::hypsometry, 3 * gain_m, 1);
  for (std::size_t k = 0; k < kContinentOctaves; ++k) {
    sum.add(Band::hypsometry, 2 * gain_m * shape.octave_weights[k], 0.35 * sketch.octaves[k].cell_rad);
  }
  // Over the whole globe, two of each stand for all: more hardly ever lie steeply on one spot.
  int belts = 0;
  for (const Belt& belt : sketch.belts) {
    const bool near = math::abs(region.along(belt.across)) < belt.half_width + kLongestWarp + region.radius &&
                      math::abs(region.along(belt.along)) < belt.half_length + region.radius &&
                      region.along(belt.middle) > -region.radius;
    if (near && (region.radius < 1 || ++belts <= 2)) sum.add(Band::belts, 2.0 * belt.height_m, 0.1 * belt.half_width);
  }
  int shields = 0;
  for (const Shield& shield : sketch.volcanism.shields) {
    if (region.meets(shield.cap) && (region.radius < 1 || ++shields <= 2))
      sum.add(Band::volcanism, 1.2 * shield.height_m, 0.08 * shield.cap.radius);
  }
  if (sketch.volcanism.floods) {
    sum.add(Band::volcanism, 8.0 * sketch.volcanism.province_m, 0.3);
    sum.add(Band::volcanism, 2.3 * sketch.volcanism.shore_m,
            0.005 * sketch.octaves[sketch.volcanism.wrinkle_grain].cell_rad);
  }
}

template <typename Sum>
void add_relief(const Sketch& sketch, const Region& region, Sum& sum) {
  const Relief& relief = sketch.relief;
  for (std::size_t k = kContinentOctaves; k < sketch.octaves.size(); ++k) {
    const Relief::Octave& octave = relief.octaves[k];
    const double roughness = math::mix(region.roughness, 1, octave.fineness);
    sum.add(Band::relief, 2 * roughness * octave.hills_m, 0.3 * sketch.octaves[k].cell_rad);
    sum.add(Band::relief, 1.1 * roughness * octave.gullies.depth_m, 0.08 * octave.gullies.lattice.cell_rad);
  }
  const double rivers_m = 1.2 * (math::min(region.roughness, 0.5) + 0.1) * relief.rivers_m;
  sum.add(Band::relief, rivers_m, 0.015 * sketch.octaves[relief.trunk_octave].cell_rad);
  for (const Tributaries& order : relief.tributaries)
    sum.add(Band::relief, order.depth * rivers_m, 0.02 * order.lattice.cell_rad);
  sum.add(Band::relief, 1.5 * region.roughness * relief.massif_m, 0.15 * sketch.octaves[relief.massif_octave].cell_rad);
  for (const Relief::DuneField& dunes : relief.dunes)
    sum.add(Band::relief, 1.4 * dunes.height_m, 0.04 * dunes.lattice.cell_rad);
}

template <typename Sum>
void add_ice(const Ice& ice, Sum& sum) {
  // Cracks are narrow, and a younger one replaces what it crosses, so they do not pile up as their number suggests.
  constexpr double kOverlap = 0.4;
  for (const CrackFamily& cracks : ice.cracks)
    sum.add(Band::ice, kOverlap * cracks.height_m, 0.08 * cracks.half_width * cracks.lattice.cell_rad);
  if (!ice.cracks.empty())
    sum.add(Band::ice, 1.3 * ice.cracks.back().height_m,
            0.05 * ice.cracks.back().half_width * ice.cracks.back().lattice.cell_rad);
  if (ice.has_chaos) sum.add(Band::ice, 4.0 * ice.raft_m, 0.01 * ice.rafts[0].cell_rad);
  if (ice.has_caps) sum.add(Band::ice, 1.5 * ice.sheet_m, 0.003);
}

template <typename Sum>
void add_craters(const std::vector<Rung>& rungs, const Region& region, Sum& sum) {
  for (const Rung& rung : rungs) {
    double depth_m = 0;
    double wall_rad = 1;
    for (const CraterLayer& layer : rung.layers) {
      depth_m = math::max(depth_m, layer.form.depth_m);
      const double rim_rad = kTypicalDisc / (layer.rays > 0 ? kRayReach : kEjectaReach) * layer.lattice.cell_rad;
      wall_rad = math::min(wall_rad, rim_rad * (1 - layer.form.floor));
    }
    for (const Basin& basin : rung.basins) {
      if (!region.meets(basin.cap)) continue;
      depth_m = math::max(depth_m, basin.form.depth_m);
      wall_rad = math::min(wall_rad, basin.radius * (1 - basin.form.floor));
    }
    sum.add(Band::craters, 1.9 * depth_m, 0.75 * wall_rad);
  }
}

template <typename Sum>
Sum over_landforms(const Sketch& sketch, const Region& region, Sum sum) {
  add_broad_landforms(sketch, region, sum);
  add_relief(sketch, region, sum);
  add_ice(sketch.ice, sum);
  add_craters(sketch.craters, region, sum);
  return sum;
}

}  // namespace

HeightBounds Terrain::bounds() const {
  const double budget_m = math::ceil(sketch_->grammar.budget_m);
  return {-budget_m, budget_m};
}

// Samples a coarse grid, and allows for the most that the ground can change between its points.
HeightBounds Terrain::bounds(PatchId id) const {
  constexpr std::size_t kSide = 12;
  std::array<Vec3, kSide * kSide> directions;
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const std::size_t row = i / kSide;
    directions[i] =
        cube_point(id, (static_cast<double>(i % kSide) + 0.5) / kSide, (static_cast<double>(row) + 0.5) / kSide);
  }
  std::array<GroundProbe, kSide * kSide> probes;
  run_kernel(simd_, *sketch_, {.directions = directions, .probes = probes, .shortcuts = shortcuts_});
  HeightBounds sampled = {kMaxElevationM, -kMaxElevationM};
  double roughness = 0;
  for (const GroundProbe& probe : probes) {
    sampled = {math::min(sampled.low_m, probe.elevation_m), math::max(sampled.high_m, probe.elevation_m)};
    roughness = math::max(roughness, probe.roughness);
  }

  const double half_diagonal_rad = math::sqrt(2.0) / (1 << id.level);
  const double farthest_rad = half_diagonal_rad / kSide + 2 / kDirectionScale;
  constexpr double kMostRoughnessPerRad = 400;
  const Region region = {patch_direction(id, 0.5, 0.5), 1.01 * half_diagonal_rad + 1e-3,
                         math::min(roughness + kMostRoughnessPerRad * farthest_rad, kMaxRoughness)};
  constexpr double kRoundingM = 32.0 / kElevationStepsPerMetre;
  const double margin_m = over_landforms(*sketch_, region, WorstCase(farthest_rad)).change_m(*sketch_) + kRoundingM;
  const HeightBounds body = bounds();
  const auto in_steps = [](double metres) { return metres * kElevationStepsPerMetre; };
  return {math::max(math::floor(in_steps(sampled.low_m - margin_m)) / kElevationStepsPerMetre, body.low_m),
          math::min(math::ceil(in_steps(sampled.high_m + margin_m)) / kElevationStepsPerMetre, body.high_m)};
}

double Terrain::geometric_error_m(int level) const {
  const double spacing_rad = 2.0 / kPatchCells / (1 << std::clamp(level, 0, kMaxPatchLevel));
  const double sag_m = sketch_->grammar.radius_m * math::square(spacing_rad) / 4;
  return sag_m + over_landforms(*sketch_, Region{}, TypicalError(spacing_rad)).error_m();
}

}  // namespace orrery
