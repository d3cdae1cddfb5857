// The greatest height of each patch that ships have lately flown over. It changes no result, and is safe across
// threads.
#pragma once

#include <cstdint>
#include <unordered_map>  // hidden-input-ok: see `Heights`

#include "procedural/base/mutex.h"
#include "procedural/terrain/terrain.h"

namespace orrery::sim {

class Ceilings {
 public:
  double of(const Terrain& terrain, PatchId patch);

 private:
  // Every low ship asks several times a tick, so a look-up must not slow down as the fleet grows.
  using Heights = std::unordered_map<std::uint64_t, double>;  // hidden-input-ok: never iterated

  Mutex mutex_;
  // When `recent_` is full it becomes `older_`, so a height is dropped only after going unused for that long.
  Heights recent_;
  Heights older_;
};

}  // namespace orrery::sim
