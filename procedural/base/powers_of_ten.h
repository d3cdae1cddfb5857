// Powers of ten, for moving a decimal point with one rounding.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "procedural/base/math.h"

namespace orrery {

// A double holds those from 1 to this one exactly.
inline constexpr int kMaxExactPowerOfTen = 22;
inline constexpr int kLeastPowerOfTen = -kMaxExactPowerOfTen;
inline constexpr int kMostPowerOfTen = 32;

// Each is the nearest double.
inline constexpr auto kPowersOfTen = [] {
  std::array<double, kMostPowerOfTen - kLeastPowerOfTen + 1> powers{};
  double* const one = powers.data() - kLeastPowerOfTen;
  *one = 1;
  for (int i = 1; i <= kMaxExactPowerOfTen; ++i) {
    one[i] = one[i - 1] * 10;
    one[-i] = 1 / one[i];
  }
  for (int i = kMaxExactPowerOfTen + 1; i <= kMostPowerOfTen; ++i)
    one[i] = one[kMaxExactPowerOfTen] * one[i - kMaxExactPowerOfTen];
  return powers;
}();

inline double power_of_ten(int exponent) {
  assert(exponent >= kLeastPowerOfTen && exponent <= kMostPowerOfTen);
  return kPowersOfTen[static_cast<std::size_t>(exponent - kLeastPowerOfTen)];
}

// The decimal exponent of the power of two at or below the value's size: the value's own, or one less.
inline int rough_decimal_exponent(double value) {
  const int binary_exponent = static_cast<int>((std::bit_cast<std::uint64_t>(value) >> 52) & 0x7ff) - 1023;
  return binary_exponent * 1233 >> 12;  // 1233 / 4096 is log10(2).
}

// The value's own, for a size within the table.
inline int decimal_exponent(double value) {
  const int rough = rough_decimal_exponent(value);
  return rough + static_cast<int>(math::abs(value) >= power_of_ten(rough + 1));
}

}  // namespace orrery
