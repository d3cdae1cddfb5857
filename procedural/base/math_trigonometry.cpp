#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "procedural/base/exact_arithmetic.h"
#include "procedural/base/math.h"
#include "procedural/base/speed_hints.h"

namespace orrery::math {
namespace {

constexpr Pair kHalfPi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// An angle as a count of quarter turns and a rest of at most an eighth of a turn.
struct Reduced {
  std::uint32_t quarter_turns;
  Pair rest;
};

// Cody and Waite: pi/2 in pieces of 33 bits, so that each times a count below 2^20 is exact.
Reduced reduce_moderate(double x) {
  const double turns = nearest_whole(x * (2 / kPi));
  const Pair second = exact_sum(x - turns * 0x1.921fb544p+0, -turns * 0x1.0b4611a6p-34);
  const Pair third = exact_sum(second.high, -turns * 0x1.3198a2ep-69);
  const double low = (second.low + third.low) - turns * 0x1.b839a252049c1p-104;
  return {static_cast<std::uint32_t>(turns), exact_sum(third.high, low)};
}

// The binary digits of 2/pi, after two words of zeros that stand for the digits before the point.
constexpr std::array<std::uint32_t, 42> kTwoOverPi = {
    0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
    0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b,
    0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea,
    0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab, 0xf0cfbc20, 0x9af4361d};

// Payne and Hanek: of 2/pi, only a window of digits decides x * 2/pi modulo 4. The product is made in integers, as
// 2 bits before the point and 190 after it.
[[gnu::noinline]] Reduced reduce_huge(double x) {
  constexpr std::size_t kWords = 6;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (1ULL << 52);
  // x is the mantissa times 2^(biased exponent - kIntegerBias). Digits of 2/pi before the window add only whole turns.
  constexpr std::size_t kIntegerBias = 1023 + 52;
  constexpr std::size_t kWindowStart = 64 - 2;  // The table's two words of zeros, less the 2 bits before the point.
  const std::size_t first_digit = (bits >> 52) - kIntegerBias + kWindowStart;
  std::array<std::uint32_t, kWords> product{};  // The most significant word comes first.
  for (std::size_t half = 0; half < 2; ++half) {
    const std::uint64_t factor = half == 0 ? mantissa & 0xffffffff : mantissa >> 32;
    std::uint64_t carry = 0;
    for (std::size_t i = kWords; i-- > half;) {
      const std::size_t word = first_digit / 32 + i;
      const std::uint64_t both = std::uint64_t{kTwoOverPi[word]} << 32 | kTwoOverPi[word + 1];
      carry += factor * ((both >> (32 - first_digit % 32)) & 0xffffffff) + product[i - half];
      product[i - half] = static_cast<std::uint32_t>(carry);
      carry >>= 32;
    }
  }
  const std::uint32_t turns = (product[0] + (1U << 29)) >> 30;
  Pair fraction = {static_cast<std::int32_t>(product[0] - (turns << 30)) * 0x1p-30, 0};
  double weight = 0x1p-62;
  for (std::size_t i = 1; i < kWords; ++i, weight *= 0x1p-32) {
    const Pair sum = exact_sum(fraction.high, product[i] * weight);
    fraction = {sum.high, fraction.low + sum.low};
  }
  const Pair rest = exact_product(fraction.high, kHalfPi.high);
  return {turns, exact_sum(rest.high, rest.low + (fraction.high * kHalfPi.low + fraction.low * kHalfPi.high))};
}

Reduced reduce(double magnitude) {
  if (magnitude <= kPi / 4) return {0, {magnitude, 0}};
  return magnitude < 0x1p20 ? reduce_moderate(magnitude) : reduce_huge(magnitude);
}

double sin_near_zero(Pair x) {
  static constexpr auto kTerms = inverse_factorials<8>(3, 2, -1);
  const double z = x.high * x.high;
  return x.high + (x.low * (1 - 0.5 * z) - x.high * z * polynomial(z, kTerms));
}

double cos_near_zero(Pair x) {
  static constexpr auto kTerms = inverse_factorials<8>(4, 2, -1);
  const double z = x.high * x.high;
  const Pair lead = exact_sum(1, -0.5 * z);
  return lead.high + (lead.low + (z * z * polynomial(z, kTerms) - x.high * x.low));
}

// atan(k/8).
constexpr std::array<Pair, 9> kAtanOfEighths = {{{0, 0},
                                                 {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                                 {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                                 {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                                 {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                                 {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                                 {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                                 {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                                 {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};

// For t in [0, 1]: atan t = atan c + atan((t - c) / (1 + t c)), with c the eighth below t.
Pair atan_up_to_one(double t) {
  static constexpr auto kTerms = inverse_odds<9>(3, -1);
  const auto eighths = static_cast<std::size_t>(t * 8);
  const double c = static_cast<double>(eighths) / 8;
  const double r = (t - c) / (1 + t * c);
  const Pair lead = exact_sum(kAtanOfEighths[eighths].high, r);
  return {lead.high, lead.low + (kAtanOfEighths[eighths].low - r * r * r * polynomial(r * r, kTerms))};
}

Pair difference(Pair a, Pair b) {
  const Pair lead = exact_sum(a.high, -b.high);
  return {lead.high, lead.low + (a.low - b.low)};
}

}  // namespace

// It works out both series and picks by index, since a branch on the quarter would be mispredicted half the time.
ORRERY_INLINE_CALLS SinCos sin_cos(double radians) {
  if (!isfinite(radians)) return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
  const Reduced angle = reduce(abs(radians));
  const double sine = sin_near_zero(angle.rest);
  const double cosine = cos_near_zero(angle.rest);
  const std::array<double, 4> by_quarter = {sine, cosine, -sine, -cosine};
  const std::uint32_t reversal = std::signbit(radians) ? 2 : 0;
  return {by_quarter[(angle.quarter_turns + reversal) % 4], by_quarter[(angle.quarter_turns + 1) % 4]};
}

double sin(double radians) { return sin_cos(radians).sin; }
double cos(double radians) { return sin_cos(radians).cos; }

double tan(double radians) {
  const SinCos both = sin_cos(radians);
  return both.sin / both.cos;
}

ORRERY_INLINE_CALLS double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return std::numeric_limits<double>::quiet_NaN();
  const double rise = abs(y);
  const double run = abs(x);
  Pair angle = {0, 0};
  if (rise > run) {
    angle = difference(kHalfPi, atan_up_to_one(run / rise));
  } else if (rise > 0) {
    angle = atan_up_to_one(rise == run ? 1 : rise / run);
  }
  if (std::signbit(x)) angle = difference({2 * kHalfPi.high, 2 * kHalfPi.low}, angle);
  return std::copysign(angle.high + angle.low, y);
}

double asin(double x) {
  x = clamp(x, -1, 1);
  return math::atan2(x, sqrt((1 - x) * (1 + x)));
}

double acos(double x) {
  x = clamp(x, -1, 1);
  return math::atan2(sqrt((1 - x) * (1 + x)), x);
}

}  // namespace orrery::math
