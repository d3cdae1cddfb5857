// Sums and products that keep their rounding error, for the few places where 53 bits are too few.
#pragma once

#include <array>
#include <cstddef>

#include "procedural/base/math.h"
#include "procedural/base/speed_hints.h"

namespace orrery::math {

// The number high + low, with low far below high's last digit.
struct Pair {
  double high;
  double low;
};

// Knuth's two-sum.
constexpr Pair exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

// Dekker's product: halves of 26 bits multiply without rounding.
constexpr Pair exact_product(double a, double b) {
  const auto halves = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return Pair{high, x - high};
  };
  const Pair x = halves(a);
  const Pair y = halves(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

// floor(x + 0.5).
inline double nearest_whole(double x) {
#if defined(__x86_64__) && !defined(__SSE4_1__)
  // With no instruction for it, a floor takes five times as long as this. They can differ only near a tie.
  constexpr double kWithoutFraction = 0x1.8p52;
  const double rounded = (x + kWithoutFraction) - kWithoutFraction;
  if (abs(x) < 0x1p40 && abs(rounded - x) < 0.4999) [[likely]]
    return rounded;
#endif
  return floor(x + 0.5);
}

// Horner's rule. The constant term comes first.
template <std::size_t N>
constexpr double polynomial(double x, const std::array<double, N>& terms) {
  double sum = terms[N - 1];
  ORRERY_UNROLL
  for (std::size_t i = 2; i <= N; ++i) sum = sum * x + terms[N - i];
  return sum;
}

// 1/first!, sign/(first + step)!, and so on: the terms of a Taylor series.
template <std::size_t N>
constexpr std::array<double, N> inverse_factorials(int first, int step, double sign) {
  std::array<double, N> terms{};
  double factorial = 1;
  double numerator = 1;
  int n = 1;
  for (std::size_t i = 0; i < N; ++i, numerator *= sign) {
    while (n < first + static_cast<int>(i) * step) factorial *= ++n;
    terms[i] = numerator / factorial;
  }
  return terms;
}

// 1/first, sign/(first + 2), and so on: the terms of the series for atan and atanh.
template <std::size_t N>
constexpr std::array<double, N> inverse_odds(int first, double sign) {
  std::array<double, N> terms{};
  double numerator = 1;
  for (std::size_t i = 0; i < N; ++i, numerator *= sign) terms[i] = numerator / (first + 2 * static_cast<int>(i));
  return terms;
}

}  // namespace orrery::math
