#include <bit>
#include <cstdint>
#include <limits>

#include "procedural/base/exact_arithmetic.h"
#include "procedural/base/math.h"
#include "procedural/base/speed_hints.h"

namespace orrery::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// The layout of an IEEE 754 double.
constexpr int kFractionBits = 52;
constexpr int kExponentBias = 1023;

// The high part has 32 bits, so that it times any exponent is exact.
constexpr Pair kLn2Split = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + kExponentBias) << kFractionBits);
}

struct Parts {
  double mantissa;
  int exponent;
};

// A positive, finite number as mantissa * 2^exponent, with the mantissa from half of `limit` to just below it. The
// limit is above 1 and at most 2.
inline Parts parts_below(double limit, double x) {
  constexpr int kLift = 54;  // Doublings enough to make any denormal normal.
  const bool denormal = x < std::numeric_limits<double>::min();
  const auto bits = std::bit_cast<std::int64_t>(denormal ? x * power_of_two(kLift) : x);
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(limit / 2)) >> kFractionBits;
  return {std::bit_cast<double>(bits - (exponent << kFractionBits)),
          static_cast<int>(exponent) - (denormal ? kLift : 0)};
}

// The series for the logarithm converges fastest for a mantissa around 1.
constexpr double kAboveSqrt2 = 1.42;

double exp_of_pair(Pair x) {
  static constexpr auto kTerms = inverse_factorials<12>(2, 1, 1);
  // Just past the logarithms of the largest double and of half the smallest.
  constexpr double kOverflow = 710;
  constexpr double kUnderflow = -746;
  if (x.high > kOverflow) return kInfinity;
  if (x.high < kUnderflow) return 0;
  const double doublings = nearest_whole(x.high * (1 / kLn2));
  const Pair rest = exact_sum(x.high - doublings * kLn2Split.high, x.low - doublings * kLn2Split.low);
  const double r = rest.high;
  const Pair lead = exact_sum(1, r);
  const double value = lead.high + (lead.low + (r * r * polynomial(r, kTerms) + rest.low * lead.high));
  const int exponent = static_cast<int>(doublings);
  return value * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

// log m = 2 atanh s = 2 s + 2/3 s^3 + ..., with s = (m - 1) / (m + 1). The first two terms are kept to about 100 bits,
// because pow multiplies the error by its exponent.
Pair log_as_pair(double x) {
  static constexpr auto kTerms = inverse_odds<12>(5, 1);
  constexpr Pair kTwoThirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  const auto [m, exponent] = parts_below(kAboveSqrt2, x);
  const Pair divisor = exact_sum(m, 1);
  const double s = (m - 1) / divisor.high;
  const Pair back = exact_product(s, divisor.high);
  const double s_low = ((((m - 1) - back.high) - back.low) - s * divisor.low) / divisor.high;
  const Pair s2 = exact_product(s, s);
  const Pair s3 = exact_product(s2.high, s);
  const Pair cubic = exact_product(s3.high, kTwoThirds.high);
  const double cubic_low = cubic.low + (s3.high * kTwoThirds.low + (s3.low + s2.low * s) * kTwoThirds.high);
  const double tail = 2 * s3.high * s2.high * polynomial(s2.high, kTerms);
  const Pair first = exact_sum(exponent * kLn2Split.high, 2 * s);
  const Pair second = exact_sum(first.high, cubic.high);
  const double small = (first.low + second.low) + cubic_low + 2 * s_low / (1 - s2.high) + exponent * kLn2Split.low;
  return exact_sum(second.high, small + tail);
}

double pow_of_magnitude(double base, double exponent) {
  if (base == 1) return 1;
  // Past 2^64 every base other than 1 overflows or underflows, and the exact product below would too.
  if (base == 0 || base == kInfinity || abs(exponent) > 0x1p64) return (base > 1) == (exponent > 0) ? kInfinity : 0;
  const Pair logarithm = log_as_pair(base);
  const Pair product = exact_product(exponent, logarithm.high);
  return exp_of_pair({product.high, product.low + exponent * logarithm.low});
}

}  // namespace

ORRERY_INLINE_CALLS double exp(double x) { return std::isnan(x) ? kNotANumber : exp_of_pair({x, 0}); }

ORRERY_INLINE_CALLS double log(double x) {
  static constexpr auto kTerms = inverse_odds<11>(3, 1);
  if (std::isnan(x) || x < 0) return kNotANumber;
  if (x == 0) return -kInfinity;
  if (x == kInfinity) return x;
  const auto [m, exponent] = parts_below(kAboveSqrt2, x);
  const double f = m - 1;
  const double s = f / (2 + f);
  // 2 s = f - s f, which leaves the exact f as the leading term.
  const Pair lead = exact_sum(exponent * kLn2Split.high, f);
  return lead.high + ((lead.low + exponent * kLn2Split.low) - s * (f - 2 * s * s * polynomial(s * s, kTerms)));
}

double log10(double x) { return math::log(x) / kLn10; }

ORRERY_INLINE_CALLS double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNotANumber;
  const bool whole = floor(exponent) == exponent;
  if (base < 0 && isfinite(base) && !whole) return kNotANumber;
  const bool odd = whole && floor(exponent / 2) != exponent / 2;
  const double magnitude = pow_of_magnitude(abs(base), exponent);
  return std::signbit(base) && odd ? -magnitude : magnitude;
}

ORRERY_INLINE_CALLS double cbrt(double x) {
  if (x == 0 || !isfinite(x)) return x;
  const Parts parts = parts_below(2, abs(x));
  constexpr int kOffset = 1024;  // Makes the dividend positive, so that the division rounds down.
  const int third = (parts.exponent + 3 * kOffset) / 3 - kOffset;
  const double m = parts.mantissa * power_of_two(parts.exponent - 3 * third);  // In [1, 8).
  double root = 0.95 + m / 7;  // A straight line within 10% of the cube root there.
  for (int step = 0; step < 2; ++step) root *= (cube(root) + 2 * m) / (2 * cube(root) + m);  // Halley.
  // One step of Newton's method on the exact residual.
  const Pair squared = exact_product(root, root);
  const Pair cubed = exact_product(squared.high, root);
  root += ((m - cubed.high) - (cubed.low + squared.low * root)) / (3 * squared.high);
  return std::copysign(root * power_of_two(third), x);
}

}  // namespace orrery::math
