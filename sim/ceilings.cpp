#include "sim/ceilings.h"

#include <cstddef>
#include <optional>
#include <utility>

namespace orrery::sim {
namespace {

constexpr std::size_t kRecentCeilings = 32768;

std::uint64_t ceiling_key(PatchId patch) {
  std::uint64_t key = static_cast<std::uint64_t>(patch.face) << 8 | static_cast<std::uint64_t>(patch.level);
  for (const std::int32_t index : {patch.i, patch.j}) key = key << kMaxPatchLevel | static_cast<std::uint64_t>(index);
  return key;
}

}  // namespace

double Ceilings::of(const Terrain& terrain, PatchId patch) {
  const std::uint64_t key = ceiling_key(patch);
  std::optional<double> height_m;
  {
    const MutexGuard guard(mutex_);
    if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
    if (const auto found = older_.find(key); found != older_.end()) height_m = found->second;
  }
  if (!height_m) height_m = terrain.bounds(patch).high_m;

  const MutexGuard guard(mutex_);
  if (recent_.size() >= kRecentCeilings) older_ = std::exchange(recent_, {});
  recent_.emplace(key, *height_m);
  return *height_m;
}

}  // namespace orrery::sim
