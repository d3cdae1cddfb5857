#include "procedural/base/random.h"

namespace orrery {

// Box and Muller. The half step keeps the logarithm finite, and bounds the result at 6.8 deviations.
double gaussian_from_bits(std::uint32_t radius_bits, std::uint32_t angle_bits) {
  const double radius = math::sqrt(-2 * math::log((radius_bits + 0.5) * 0x1p-32));
  return radius * math::cos(math::kTau * unit_from_bits(angle_bits));
}

// Archimedes: on a sphere, equal steps in height hold equal areas.
Vec3 direction_from_bits(std::uint32_t height_bits, std::uint32_t angle_bits) {
  const double y = (height_bits + 0.5) * 0x1p-31 - 1;
  const double ring = math::sqrt(1 - y * y);
  const math::SinCos angle = math::sin_cos(math::kTau * unit_from_bits(angle_bits));
  return {ring * angle.cos, y, ring * angle.sin};
}

}  // namespace orrery
