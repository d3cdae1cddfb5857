// The kernel's driver for CPUs: it deals a job's samples into tiles, and gathers the results. The build compiles it
// once for each target, and defines ORRERY_KERNEL, KERNEL_NAMESPACE and KERNEL_TILE_SAMPLES for each.
#include "procedural/terrain/kernel/kernel.h"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "procedural/terrain/kernel/ground.h"
#include "procedural/terrain/kernel/patch_walk.h"
#include "procedural/terrain/kernel/results.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {
namespace {

// Too large for a small stack, and written before it is read.
struct Workspace {
  Rays rays;
  Tile tile;
};

// Aligned by hand. glibc's aligned allocation trims slivers off both ends of a block and its thread cache keeps them,
// so that the freed block is too small for the next call, and the heap grows by a workspace each time.
class HeapWorkspace {
 public:
  HeapWorkspace() : storage_(new std::byte[kStorageBytes]) {
    void* start = storage_.get();
    std::size_t room = kStorageBytes;
    space_ = new (std::align(alignof(Workspace), sizeof(Workspace), start, room)) Workspace;
  }

  Workspace& operator*() const { return *space_; }
  Workspace* operator->() const { return space_; }

 private:
  static_assert(std::is_trivially_destructible_v<Workspace>);
  static constexpr std::size_t kStorageBytes = sizeof(Workspace) + alignof(Workspace);

  std::unique_ptr<std::byte[]> storage_;
  Workspace* space_;
};

struct Stages {
  StageObserver* observer;

  void begin(std::size_t stage) const {
    if (observer != nullptr) observer->begin(stage);
  }
};

// Fills the last vector with copies of the last direction.
void pad(std::size_t count, std::size_t middle, Workspace& space) {
  assert(middle < count && count <= kTileSamples);
  Rays& rays = space.rays;
  space.tile.middle = middle;
  space.tile.count = (count + kLanes - 1) / kLanes * kLanes;
  for (std::size_t i = count; i < space.tile.count; ++i) {
    rays.x[i] = rays.x[count - 1];
    rays.y[i] = rays.y[count - 1];
    rays.z[i] = rays.z[count - 1];
  }
}

void run_patch(const Sketch& sketch, const KernelJob& job, Workspace& space) {
  assert(job.directions.empty() && job.mapped.empty());
  const Stages stages = {job.observer};
  const PatchParts parts = job.parts;
  const Tile& tile = space.tile;
  const PatchGrid grid(job.patch_id);
  for (std::size_t first = 0; first < kPatchElevations; first += kTileSamples) {
    stages.begin(StageObserver::kDirections);
    const std::size_t count = std::min(kTileSamples, kPatchElevations - first);
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 point = grid.at(kWalk[first + i]);
      space.rays.x[i] = point.x;
      space.rays.y[i] = point.y;
      space.rays.z[i] = point.z;
    }
    pad(count, kMiddlesOfTiles<kTileSamples>[first / kTileSamples], space);
    evaluate(sketch, space.rays, space.tile, stages);
    space.tile.first_of_job = false;
    if (parts.patch != nullptr) write_walk(tile, first, count, *parts.patch);
    for (std::size_t i = 0; i < count && tile.with_layers; ++i)
      write_to_patch(tile, i, kWalk[first + i], {.water = parts.water, .biome = parts.biome});
  }
}

void copy_probe(const Tile& tile, std::size_t i, GroundProbe& probe) {
  for (std::size_t band = 0; band < kTerrainBandCount; ++band)
    probe.heights_m.values[band] = tile.heights_m.values[band].values[i];
  probe.elevation_m = tile.elevation_m.values[i];
  probe.roughness = tile.roughness.values[i];
  probe.continent = tile.continent.values[i];
  probe.above_lava_m = tile.above_lava_m.values[i];
  probe.lowland_k = tile.lowland_k.values[i];
  probe.water_m = tile.water_m.values[i];
  probe.sheet = tile.sheet.values[i];
  probe.volcanic = tile.volcanic.values[i];
  probe.moisture = tile.moisture.values[i];
  probe.stain = tile.stain.values[i];
  if (tile.drainage == nullptr) return;
  probe.cell = tile.catchments.cell.values[i];
  probe.segment = tile.catchments.segment.values[i];
  probe.relief_m = tile.catchments.relief_m.values[i];
}

void run_points(const Sketch& sketch, const KernelJob& job, Workspace& space) {
  assert(job.samples.empty() || job.samples.size() == job.directions.size());
  assert(job.mapped.empty() || job.mapped.size() == job.directions.size());
  assert(job.probes.empty() || job.probes.size() == job.directions.size());
  for (std::size_t first = 0; first < job.directions.size(); first += kTileSamples) {
    const std::size_t count = std::min(kTileSamples, job.directions.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      space.rays.x[i] = job.directions[first + i].x;
      space.rays.y[i] = job.directions[first + i].y;
      space.rays.z[i] = job.directions[first + i].z;
    }
    pad(count, count / 2, space);
    if (!job.mapped.empty()) space.tile.mapped = &job.mapped[first];
    space.tile.mapped_count = count;
    evaluate(sketch, space.rays, space.tile, Stages{job.observer});
    space.tile.first_of_job = false;
    for (std::size_t i = 0; i < count && !job.samples.empty(); ++i) job.samples[first + i] = sample_of(space.tile, i);
    for (std::size_t i = 0; i < count && !job.probes.empty(); ++i) copy_probe(space.tile, i, job.probes[first + i]);
  }
}

void run(const Sketch& sketch, const KernelJob& job) {
  const HeapWorkspace space;
  space->tile.shortcuts = job.shortcuts;
  space->tile.spacing_rad = job.spacing_rad;
  space->tile.first_of_job = true;
  space->tile.with_layers = job.parts.water != nullptr || job.parts.biome != nullptr || !job.samples.empty();
  space->tile.drainage = job.drainage;
  space->tile.mapped = nullptr;
  job.is_patch() ? run_patch(sketch, job, *space) : run_points(sketch, job, *space);
}

float noise(const LatticeFrames& frames, const Lattice& lattice, Vec3 direction) {
  const HeapWorkspace space;
  space->tile.shortcuts = true;
  space->tile.spacing_rad = 0;
  space->rays.x[0] = direction.x;
  space->rays.y[0] = direction.y;
  space->rays.z[0] = direction.z;
  pad(1, 0, *space);
  place_samples(frames, space->rays, space->tile);
  sample_noise<false>(space->tile, lattice, space->tile.octaves[0]);
  return space->tile.octaves[0].value.values[0];
}

void add_ramps(const Sketch& sketch, const Region& region, RampSum& ramps) {
  bound_landforms(Landforms{}, sketch, region, ramps);
}

}  // namespace
}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();

namespace orrery {
extern const Kernel ORRERY_KERNEL;
const Kernel ORRERY_KERNEL = {KERNEL_NAMESPACE::run, KERNEL_NAMESPACE::noise, KERNEL_NAMESPACE::add_ramps};
}  // namespace orrery
