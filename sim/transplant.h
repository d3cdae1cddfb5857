// Carries a state over from another world stamp, where the ground, the masses or the bodies themselves may differ.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/world.h"

namespace orrery::sim {

struct Moved {
  std::string entity;
  double rise_m = 0;  // Negative where it went down.
  std::string reason;
};

struct Lost {
  std::string what;  // An entity's id, or a taken prop's address.
  std::string reason;
};

struct Transplanted {
  World world;
  std::vector<Moved> moved;
  std::vector<Lost> lost;
};

// What was landed stands on the ground again at its latitude and longitude. What was flying keeps its position and
// velocity, and is lifted out if that is underground now. A state that was never valid is refused by the field.
Result<Transplanted> transplant(std::shared_ptr<const Universe> universe, const Json& json);

}  // namespace orrery::sim
