#include "procedural/base/rounding.h"

#include <algorithm>

#include "procedural/base/speed_hints.h"

namespace orrery {
namespace {

// A large factor is split so that a whole number of a few digits is rounded only once.
inline double shifted(double value, int places) {
  if (places < 0) return value / power_of_ten(-places);
  if (places <= kMaxExactPowerOfTen) return value * power_of_ten(places);
  const int first = std::min(places - kMaxExactPowerOfTen, kMaxExactPowerOfTen);
  return value * power_of_ten(first) * power_of_ten(kMaxExactPowerOfTen);
}

// This defines the result.
double significant_by_division(double value, int digits) {
  int dropped = std::max(rough_decimal_exponent(value) + 1 - digits, -kMaxExactPowerOfTen);
  double scaled = dropped < 0 ? shifted(value, -dropped) : value / shifted(1, dropped);
  if (math::abs(scaled) >= power_of_ten(digits)) {
    scaled /= 10;
    ++dropped;
  }
  return shifted(math::floor(scaled + 0.5), dropped);
}

}  // namespace

// One product stands in for the divisions. With up to nine digits it is within a millionth of their result, and so
// rounds to the same whole number unless it is near a tie. Beside a power of ten the two may count the digits
// differently, but both then give that power.
ORRERY_INLINE_CALLS double significant(double value, int digits) {
  constexpr double kLeastQuick = 1e-13;
  constexpr double kMostQuick = 1e22;
  if (kBuiltForSize) return significant_by_division(value, digits);
  if (value == 0) return 0;
  if (math::abs(value) > kLeastQuick && math::abs(value) < kMostQuick) {
    const int dropped = decimal_exponent(value) + 1 - digits;
    const double scaled = value * power_of_ten(-dropped);
    const double whole = math::nearest_whole(scaled);
    if (math::abs(whole - scaled) < 0.4999) return shifted(whole, dropped);
  }
  return significant_by_division(value, digits);
}

}  // namespace orrery
