// Drawn values are rounded to a few decimal digits before anything uses them. A record then holds exactly the numbers
// that the generator went on with, and holds them briefly.
#pragma once

#include "procedural/base/exact_arithmetic.h"
#include "procedural/base/powers_of_ten.h"

namespace orrery {

// For `digits` up to 9. Sizes below 1e-17 keep fewer.
double significant(double value, int digits = 6);
// For `places` up to 22.
inline double to_places(double value, int places) {
  return math::nearest_whole(value * power_of_ten(places)) / power_of_ten(places);
}

}  // namespace orrery
