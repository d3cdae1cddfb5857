// Follows the drainage's streams from node to node. A channel passes through each node, however it winds between them.
#include <algorithm>
#include <cassert>

#include "procedural/terrain/drainage/country.h"
#include "procedural/terrain/drainage/streams.h"
#include "procedural/terrain/kernel/kernel.h"
#include "procedural/terrain/terrain.h"

namespace orrery {
namespace {

constexpr double kShallowestStartM = 0.12;  // A stream that is soaking away may be too narrow to find again.

bool may_start_river(const GroundSample& sample) { return sample.water_m - sample.elevation_m >= kShallowestStartM; }

// The ground around one node, which is the least that anything drains.
double node_km2_of(const Drainage& drainage) { return kTriangleHeight * math::square(drainage.spacing_m / 1000.0); }

// A node beyond its triangle's edge lies in a lobe of the outline, which is the next triangle turned half round.
Vec3 direction_of_node(const Drainage& drainage, std::uint32_t index, const Segment& segment) {
  const Cell& cell = drainage.cells[index];
  const std::array<double, 3> turned = corner_weights(
      {1.0 * Segment::kStepX * segment.start[0], 1.0 * Segment::kStepY * segment.start[1]}, drainage.patterns.side);
  const auto edge = static_cast<std::uint32_t>(std::min_element(turned.begin(), turned.end()) - turned.begin());
  const bool beyond = turned[edge] < 0;
  const std::uint32_t side = beyond ? side_beyond(cell, edge) : index * 4 + (edge + cell.exit) % 3;
  std::array<double, 3> weights;
  for (std::uint32_t k = 0; k < 3; ++k) {
    const double weight = turned[(edge + k) % 3];
    weights[(side % 4 + k) % 3] = !beyond ? weight : k == 0 ? -weight : 1 - weight;
  }
  return unwarped(drainage.mesh.warp, direction_in_mesh(drainage.mesh, {side / 4, weights[1], weights[2]}));
}

// Every node from this segment's down to the last cell's exit, with no water level yet.
std::vector<RiverPoint> course_from(const Drainage& drainage, double cell_km2, std::uint32_t index,
                                    std::uint32_t number) {
  const Patterns& patterns = drainage.patterns;
  std::vector<RiverPoint> course;
  for (;;) {
    const Cell& cell = drainage.cells[index];
    for (; number != 0; number = patterns.receivers[number]) {
      const Segment& segment = patterns.segments[number];
      double area_km2 = math::square(segment.root_areas[1] / Segment::kStepsPerShare) * cell_km2;
      for (std::uint32_t edge = 1; edge < 3; ++edge) {
        if ((segment.inflows & edge) != 0) area_km2 += drainage.cells[side_beyond(cell, edge) / 4].catchment_km2;
      }
      course.push_back({direction_of_node(drainage, index, segment), 0,
                        math::max(area_km2, course.empty() ? node_km2_of(drainage) : course.back().catchment_km2)});
    }
    const std::uint32_t side = side_beyond(cell, 0);
    const Cell& below = drainage.cells[side / 4];
    if ((cell.crossed & 1) == 0 || side % 4 == below.exit) return course;
    index = side / 4;
    number = patterns.entries[below.pattern][(side % 4 + 2 - below.exit) % 3];
  }
}

// On widening rings.
std::vector<Vec3> places_around(Vec3 up, double nearest_rad, double farthest_rad) {
  constexpr int kPlacesOnRing = 12;
  constexpr double kRingRatio = 1.3;
  const Vec3 east = east_of(up);
  std::vector<Vec3> places;
  for (double radius_rad = nearest_rad; radius_rad < farthest_rad; radius_rad *= kRingRatio) {
    for (int k = 0; k < kPlacesOnRing; ++k) {
      const math::SinCos turn = math::sin_cos(math::kTau * k / kPlacesOnRing);
      places.push_back(normalized(up + (east * turn.cos + cross(up, east) * turn.sin) * radius_rad));
    }
  }
  return places;
}

}  // namespace

Result<River> Terrain::river(Vec3 direction) const {
  GroundSample start;
  if (Failure failure = sample({&direction, 1}, {&start, 1})) return *failure;
  if (!drainage_) return Error{ErrorCode::not_found, "it has never rained on this body, so it has no rivers"};
  const double largest = math::max(math::abs(direction.x), math::max(math::abs(direction.y), math::abs(direction.z)));
  const Vec3 up = normalized(direction / largest);
  if (start.water.kind == WaterKind::sea) return River{{{up, start.water_m, 0, WaterKind::sea}}, RiverEnd::sea};

  GroundProbe probe;
  run({.directions = {&up, 1}, .probes = {&probe, 1}});
  const double radius_m = sketch_->grammar.radius_m;
  const double cell_km2 = 2 * math::kTau * math::square(radius_m / 1000) / drainage_->mesh.cell_count();
  const double spacing_rad = drainage_->spacing_m / radius_m;
  // On an outline, where no stream is listed, the nearest place that has one stands in.
  const std::vector<Vec3> around = places_around(up, spacing_rad / 8, 4 * drainage_->patterns.side * spacing_rad);
  const bool streamless = drainage_->cells[probe.cell].pattern == Cell::kNoPattern;
  for (auto place = around.begin(); !streamless && probe.segment == 0 && place != around.end(); ++place)
    run({.directions = {&*place, 1}, .probes = {&probe, 1}});
  std::vector<RiverPoint> course;
  if (probe.segment == 0) {
    // Land with no streams, such as a small island, sheds its rain to the nearest water, which may itself flow on.
    std::vector<GroundSample> nearby(around.size());
    run({.directions = around, .samples = nearby});
    const auto water = std::find_if(nearby.begin(), nearby.end(), may_start_river);
    if (water == nearby.end()) return River{{{up, start.elevation_m, node_km2_of(*drainage_)}}, RiverEnd::dry};
    course = {{around[water - nearby.begin()], 0, node_km2_of(*drainage_)}};
    if (water->water.kind != WaterKind::sea) run({.directions = {&course[0].direction, 1}, .probes = {&probe, 1}});
  }
  if (probe.segment != 0) course = course_from(*drainage_, cell_km2, probe.cell, probe.segment);

  std::vector<Vec3> directions;
  directions.reserve(course.size());
  for (const RiverPoint& point : course) directions.push_back(point.direction);
  std::vector<GroundSample> ground(course.size());
  run({.directions = directions, .samples = ground});
  std::vector<GroundSample> edited = ground;
  if (layout_ || !regions_.empty()) run_points({.directions = directions, .samples = edited});
  River river;
  for (std::size_t i = 0; i < course.size(); ++i) {
    const WaterKind kind = ground[i].water.kind;
    if (river.points.empty() && !may_start_river(ground[i])) continue;
    // A drowned valley may come out of its lake for a stretch, as an island or a cape.
    const bool emerged = river.end == RiverEnd::lake && !river.points.empty() &&
                         (kind == WaterKind::none || ground[i].water_m > river.points.back().water_m);
    // Under a globe's heightmap, a stream runs dry where it would climb, and goes on beyond.
    const bool is_hidden =
        globe_ && !river.points.empty() && (kind == WaterKind::none || ground[i].water_m > river.points.back().water_m);
    if (emerged || is_hidden) continue;
    river.end = kind == WaterKind::sea ? RiverEnd::sea : kind == WaterKind::lake ? RiverEnd::lake : RiverEnd::dry;
    if (kind == WaterKind::none) break;
    if (edited[i].water.kind != WaterKind::none)
      river.points.push_back({course[i].direction, edited[i].water_m, course[i].catchment_km2, edited[i].water.kind});
    if (kind == WaterKind::sea) break;
  }
  if (!river.points.empty()) return river;
  return River{{{course.back().direction, edited.back().elevation_m, course.back().catchment_km2}}, RiverEnd::dry};
}

}  // namespace orrery
