// Walks the generated systems of a sphere, within a budget of work and for as long as the caller wants it.
#pragma once

#include <cstdint>

#include "procedural/galaxy/galaxy.h"
#include "procedural/search/query.h"

namespace orrery {

class Sweep {
 public:
  Sweep(const Galaxy& galaxy, const ShouldStop& should_stop) : galaxy_(galaxy), should_stop_(should_stop) {}

  // Each gives false once the caller has asked to stop.
  bool visit(int band, const Sphere& sphere, const Galaxy::Visit& visit);
  // Counts other work, in units of one of a cell's candidates.
  bool go_on(std::uint64_t work);

 private:
  const Galaxy& galaxy_;
  const ShouldStop& should_stop_;
  std::uint64_t work_since_asking_ = 0;
};

// About how many generated systems of a band a sphere holds, from a fixed number of samples of the field.
double estimate_systems(const GalaxyField& field, int band, const Sphere& sphere);

Error search_cancelled();

}  // namespace orrery
