// Arranges a system's stars in nested pairs that last, and finds the room that they leave for bodies.
#pragma once

#include <span>

#include "procedural/system/system.h"

namespace orrery {

// Where a body can stay on an orbit around the hosts, and where water freezes.
struct Zone {
  double inner_m = 0;
  double outer_m = 0;
  double snow_line_m = 0;
};

// Sets `pairs` and `hosts`. `separations_m` may give a known distance from the primary for each companion, or 0 to
// draw it; one too small to last is widened. The zone's outer edge is always several times its inner one.
Zone arrange_stars(System& system, Seed system_seed, std::span<const double> separations_m);

double snow_line_m(const System& system);

}  // namespace orrery
