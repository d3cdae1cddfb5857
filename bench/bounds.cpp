// A search for ground or water that lies outside a patch's height bounds. It is aimed: from a random patch it descends
// toward the steepest place that each patch shows, and holds every patch against the bounds of all those above it.
#include <algorithm>
#include <memory>

#include "bench/sections.h"
#include "cli/framework/console.h"
#include "cli/framework/table.h"
#include "procedural/base/random.h"
#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/terrain.h"

namespace orrery::cli {
namespace {

constexpr std::uint64_t kSamplesPerBody = 100'000;
constexpr std::size_t kTightestListed = 5;

struct Finding {
  Address patch;
  double room;  // From the nearer bound to the samples, as a share of the distance between the bounds.
};

class BoundsSearch {
 public:
  void search(const Address& body, const Terrain& terrain) {
    // A coarse patch leads to a body's roughest country, and a fine one to whatever is steepest nearby.
    constexpr int kFinestStart = 12;
    // A patch's cell is a patch six levels down, so after four the steepest place is still well inside.
    constexpr int kLongestStride = 4;
    Stream stream(Seed::root(to_string(body)));
    Finding tightest = {body, 1};
    for (const std::uint64_t end = samples_ + kSamplesPerBody; samples_ < end;) {
      Vec3 place = stream.direction();
      for (int level = stream.between(0, kFinestStart); level <= kMaxPatchLevel && samples_ < end;
           level += stream.between(2, kLongestStride)) {
        const PatchId id = patch_holding(place, level);
        terrain.generate(id, {.patch = patch_.get(), .water = water_.get()});
        samples_ += kPatchCovers;
        check(body, terrain, id, tightest);
        place = steepest_place(id);
      }
    }
    tightest_.push_back(tightest);
  }

  BenchReport report() {
    std::stable_sort(tightest_.begin(), tightest_.end(),
                     [](const Finding& a, const Finding& b) { return a.room < b.room; });
    std::vector<Row> rows = {{"bodies", std::to_string(tightest_.size())},
                             {"samples", std::to_string(samples_)},
                             {"breaches", std::to_string(breaches_)}};
    Json::Array listed;
    for (std::size_t i = 0; i < std::min(kTightestListed, tightest_.size()); ++i) {
      rows.push_back({"room in " + to_string(tightest_[i].patch), fixed_text(100 * tightest_[i].room, 1) + "%"});
      listed.push_back(Json::object({{"address", to_string(tightest_[i].patch)}, {"room", tightest_[i].room}}));
    }
    return {Json::object(
                {{"bodies", tightest_.size()}, {"samples", samples_}, {"breaches", breaches_}, {"tightest", listed}}),
            "Height bounds, and the patches with the least room between the ground and a bound\n" + table_text(rows)};
  }

 private:
  double elevation_m(int column, int row) const { return patch_->elevation_m[elevation_index_at(column, row)]; }

  void check(const Address& body, const Terrain& terrain, PatchId id, Finding& tightest) {
    HeightBounds found = {kMaxElevationM, -kMaxElevationM};
    for (int n = 0; n < kCoverSide * kCoverSide; ++n) {
      const double ground_m = elevation_m(n % kCoverSide, n / kCoverSide);
      const auto index = static_cast<std::size_t>(n);
      found = {std::min(found.low_m, ground_m), std::max(found.high_m, ground_m), found.water_m};
      if (water_->state[index].kind != WaterKind::none)
        found.water_m = std::max<double>(found.water_m, water_->surface_m[index]);
    }
    // Bounds from much farther up are far too wide to fail.
    constexpr int kAncestors = 4;
    for (int up = 0; up <= kAncestors; ++up, id = parent_of(id)) {
      const HeightBounds bounds = terrain.bounds(id);
      const double room_m = std::min(found.low_m - bounds.low_m, bounds.high_m - found.high_m);
      const double room = (found.water_m > bounds.water_m ? bounds.water_m - found.water_m : room_m) /
                          std::max(bounds.high_m - bounds.low_m, 1.0 / kElevationStepsPerMetre);
      if (room < 0) ++breaches_;
      if (room < tightest.room) tightest = {body.with_patch(id), room};
      if (id.level == 0) break;
    }
  }

  Vec3 steepest_place(PatchId id) const {
    int steepest = 0;
    double most_m = -1;
    for (int n = 0; n < kPatchCells * kPatchCells; ++n) {
      const int column = n % kPatchCells;
      const int row = n / kPatchCells;
      const double change_m = std::abs(elevation_m(column + 1, row + 1) - elevation_m(column, row)) +
                              std::abs(elevation_m(column + 1, row) - elevation_m(column, row + 1));
      if (change_m > most_m) steepest = n;
      most_m = std::max(most_m, change_m);
    }
    const int row = steepest / kPatchCells;
    return patch_direction(id, (steepest % kPatchCells + 0.5) / kPatchCells, (row + 0.5) / kPatchCells);
  }

  std::unique_ptr<Patch> patch_ = std::make_unique<Patch>();
  std::unique_ptr<WaterLayer> water_ = std::make_unique<WaterLayer>();
  std::uint64_t samples_ = 0;
  std::uint64_t breaches_ = 0;
  std::vector<Finding> tightest_;  // One for each body.
};

}  // namespace

Result<BenchReport> bench_bounds(const BenchSetup& setup) {
  // Most bodies are small and have only craters, so most of the search goes to those large enough for other landforms.
  constexpr double kLargeRadiusM = 1e6;
  constexpr std::size_t kBodiesPerAnySize = 4;
  const auto count = static_cast<std::size_t>((setup.samples + kSamplesPerBody - 1) / kSamplesPerBody);
  std::vector<Address> bodies = setup.bodies;
  bodies.resize(std::min(bodies.size(), count));
  const Result<std::vector<Address>> any = bodies_near_sol(setup.universe, (count - bodies.size()) / kBodiesPerAnySize);
  const Result<std::vector<Address>> large = bodies_near_sol(setup.universe, count, kLargeRadiusM);
  if (!any || !large) return any ? large.error() : any.error();
  for (const std::vector<Address>* more : {&*any, &*large}) {
    for (const Address& body : *more) {
      if (bodies.size() < count && std::find(bodies.begin(), bodies.end(), body) == bodies.end())
        bodies.push_back(body);
    }
  }
  Progress progress("bounds", bodies.size());
  BoundsSearch search;
  for (const Address& body : bodies) {
    const Result<std::shared_ptr<const Terrain>> terrain = setup.universe.terrain(body);
    if (!terrain) return terrain.error();
    search.search(body, **terrain);
    progress.advance();
  }
  return search.report();
}

}  // namespace orrery::cli
