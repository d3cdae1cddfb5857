#include "sim/ceilings.h"

#include <bit>
#include <utility>

namespace orrery::sim {
namespace {

constexpr std::size_t kRecentCeilings = 32768;

std::uint64_t ceiling_key(PatchId patch) {
  std::uint64_t key = static_cast<std::uint64_t>(patch.face + 1) << 8 | static_cast<std::uint64_t>(patch.level);
  for (const std::int32_t index : {patch.i, patch.j}) key = key << kMaxPatchLevel | static_cast<std::uint64_t>(index);
  return key;
}

}  // namespace

std::size_t Ceilings::Heights::place_of(std::uint64_t key) const {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const std::size_t mask = slots_.size() - 1;
  auto place = static_cast<std::size_t>(key * kGoldenRatio >> (64 - std::countr_one(mask)));
  while (slots_[place].key != key && slots_[place].key != 0) place = (place + 1) & mask;
  return place;
}

std::optional<double> Ceilings::Heights::find(std::uint64_t key) const {
  const Slot& slot = slots_[place_of(key)];
  return slot.key == key ? std::optional(slot.height_m) : std::nullopt;
}

void Ceilings::Heights::set(std::uint64_t key, double height_m) {
  if (2 * size_ == slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.key != 0) slots_[place_of(slot.key)] = slot;
    }
  }
  Slot& slot = slots_[place_of(key)];
  if (slot.key == 0) ++size_;
  slot = {key, height_m};
}

double Ceilings::of(const Terrain& terrain, PatchId patch) {
  const std::uint64_t key = ceiling_key(patch);
  std::optional<double> height_m;
  {
    const MutexGuard guard(mutex_);
    if (const std::optional<double> recent_m = recent_.find(key)) return *recent_m;
    height_m = older_.find(key);
  }
  if (!height_m) height_m = terrain.bounds(patch).high_m;

  const MutexGuard guard(mutex_);
  if (recent_.size() >= kRecentCeilings) older_ = std::exchange(recent_, {});
  recent_.set(key, *height_m);
  return *height_m;
}

}  // namespace orrery::sim
