#include "procedural/terrain/edits/patch_samples.h"

#include <cassert>

#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/kernel/patch_walk.h"
#include "procedural/terrain/sketch/lattice.h"

namespace orrery {

void find_patch_points(PatchId id, std::size_t first, std::span<Vec3> points) {
  assert(first + points.size() <= kPatchElevations);
  const PatchGrid grid(id);
  std::array<Vec3, kElevationSide> columns, rows;
  for (int n = 0; n < kElevationSide; ++n) {
    columns[n] = grid.origin + grid.right * n;
    rows[n] = grid.up * n;
  }
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = columns[kWalk[first + i].column] + rows[kWalk[first + i].row];
}

std::vector<GroundSample> samples_in(PatchParts parts) {
  std::vector<GroundSample> samples(kPatchElevations);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    GroundSample& sample = samples[i];
    if (parts.patch != nullptr) sample.elevation_m = parts.patch->elevation_m[kWalk[i].elevation_index()];
    const std::size_t inner = kWalk[i].inner_index();
    if (inner == kInBorder) continue;
    if (parts.patch != nullptr) sample.cover = parts.patch->cover[inner];
    if (parts.biome != nullptr) sample.climate = (*parts.biome)[inner];
    if (parts.water == nullptr) continue;
    sample.water_m = parts.water->surface_m[inner];
    sample.water = parts.water->state[inner];
  }
  return samples;
}

void write_samples(std::size_t first, std::span<const GroundSample> samples, PatchParts parts) {
  assert(first + samples.size() <= kPatchElevations);
  const auto for_inner = [first, samples](const auto& write) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (const std::size_t inner = kWalk[first + i].inner_index(); inner != kInBorder) write(inner, samples[i]);
    }
  };
  if (Patch* const patch = parts.patch) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const GridPlace place = kWalk[first + i];
      patch->elevation_m[place.elevation_index()] = samples[i].elevation_m;
      if (const std::size_t inner = place.inner_index(); inner != kInBorder) patch->cover[inner] = samples[i].cover;
    }
  }
  if (BiomeLayer* const biome = parts.biome)
    for_inner([biome](std::size_t inner, const GroundSample& sample) { (*biome)[inner] = sample.climate; });
  if (WaterLayer* const water = parts.water) {
    for_inner([water](std::size_t inner, const GroundSample& sample) {
      water->surface_m[inner] = sample.water_m;
      water->state[inner] = sample.water;
    });
  }
}

// A patch is a convex cone, so no sample lies farther from its middle than a corner does.
PatchCap::PatchCap(PatchId id, double border) : middle(patch_direction(id, 0.5, 0.5)) {
  for (const double s : {-border, 1 + border}) {
    for (const double t : {-border, 1 + border}) reach = math::max(reach, length(patch_direction(id, s, t) - middle));
  }
  reach += 2 / kDirectionScale;  // For the rounding of a direction to the kernel's integers.
}

}  // namespace orrery
