#include "procedural/base/math.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstdio>
#include <limits>

#include "procedural/base/quat.h"
#include "procedural/base/random.h"

namespace orrery {
namespace {

using DoubleLimits = std::numeric_limits<double>;

// In units in the last place. The C library's long double functions are some 2,000 times finer than one.
double error_ulp(double ours, long double truth) {
  const double size = std::abs(static_cast<double>(truth));
  if (std::isinf(size)) return ours == static_cast<double>(truth) ? 0 : DoubleLimits::infinity();
  return static_cast<double>(std::abs(ours - truth) / (std::nextafter(size, DoubleLimits::infinity()) - size));
}

double any_size(Stream& stream, int low_exponent, int high_exponent) {
  const double coarse = stream.uniform(1, 2);
  const double mantissa = coarse + stream.unit() * 0x1p-32;
  return std::ldexp(mantissa, stream.between(low_exponent, high_exponent));
}

double any_sign(Stream& stream, int low_exponent, int high_exponent) {
  const double size = any_size(stream, low_exponent, high_exponent);
  return stream.chance(0.5) ? size : -size;
}

// Prints the figure that docs/determinism.md records.
template <typename ErrorOfOne>
void expect_error_below(const char* name, double bound_ulp, ErrorOfOne error_of_one) {
  Stream stream(Seed::root(name));
  double worst = 0;
  for (int i = 0; i < 200000; ++i) {
    const double error = error_of_one(stream);
    ASSERT_FALSE(std::isnan(error)) << name;
    worst = std::max(worst, error);
  }
  std::printf("%-28s %.2f ulp\n", name, worst);
  EXPECT_LT(worst, bound_ulp) << name;
}

void expect_unary_error_below(const char* name, double bound_ulp, double (*ours)(double),
                              long double (*truth)(long double), int low_exponent, int high_exponent,
                              bool signed_argument = true) {
  expect_error_below(name, bound_ulp, [&](Stream& stream) {
    const double x = (signed_argument ? any_sign : any_size)(stream, low_exponent, high_exponent);
    return error_ulp(ours(x), truth(x));
  });
}

TEST(Math, TrigonometryIsCloseToTheCLibrarys) {
  expect_unary_error_below("sin to 2^20", 1, math::sin, sinl, -8, 19);
  expect_unary_error_below("sin beyond", 1, math::sin, sinl, 20, 1022);
  expect_unary_error_below("cos to 2^20", 1, math::cos, cosl, -8, 19);
  expect_unary_error_below("cos beyond", 1, math::cos, cosl, 20, 1022);
  expect_unary_error_below("tan", 2.5, math::tan, tanl, -8, 19);
  expect_unary_error_below("asin", 3, math::asin, asinl, -8, -1);
  expect_unary_error_below("acos", 3, math::acos, acosl, -8, -1);
  expect_error_below("atan2", 2, [](Stream& stream) {
    const double y = any_sign(stream, -6, 6);
    const double x = any_sign(stream, -6, 6);
    return error_ulp(math::atan2(y, x), atan2l(y, x));
  });
}

TEST(Math, SineKeepsItsDigitsBesideMultiplesOfPi) {
  expect_error_below("sin beside its zeros", 1, [](Stream& stream) {
    const double x = stream.between(1, 1 << 22) * math::kPi;
    return error_ulp(math::sin(x), sinl(x));
  });
  // The double nearest to any multiple of pi/2 (Muller, Elementary Functions).
  constexpr double kWorst = 6381956970095103 * 0x1p797;
  EXPECT_LT(error_ulp(math::cos(kWorst), cosl(kWorst)), 1);
}

TEST(Math, ExponentialsAndRootsAreCloseToTheCLibrarys) {
  expect_unary_error_below("exp", 1, math::exp, expl, -8, 9);
  expect_unary_error_below("log", 1, math::log, logl, -1070, 1022, false);
  expect_unary_error_below("log near 1", 1.5, math::log, logl, -1, 0, false);
  expect_unary_error_below("log10", 2.5, math::log10, log10l, -30, 30, false);
  expect_unary_error_below("cbrt", 0.51, math::cbrt, cbrtl, -1070, 1022);
  expect_error_below("pow", 1, [](Stream& stream) {
    const double base = any_size(stream, -20, 20);
    const double exponent = any_sign(stream, -4, 8);
    return error_ulp(math::pow(base, exponent), powl(base, exponent));
  });
}

TEST(Math, SpecialValuesGiveWhatTheCLibraryGives) {
  const auto same = [](double ours, double theirs) {
    if (std::isnan(theirs)) return std::isnan(ours);
    return std::signbit(ours) == std::signbit(theirs) && (ours == theirs || error_ulp(ours, theirs) <= 1);
  };
  std::vector<double> values = {DoubleLimits::quiet_NaN()};
  for (const double size : {0.0, DoubleLimits::denorm_min(), DoubleLimits::min(), 0.5, 1.0, 2.0, 3.0, 709.7, 745.0,
                            1e300, DoubleLimits::max(), DoubleLimits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  for (const double x : values) {
    EXPECT_PRED2(same, math::sin(x), std::sin(x)) << x;
    EXPECT_PRED2(same, math::cos(x), std::cos(x)) << x;
    EXPECT_PRED2(same, math::sin_cos(x).sin, math::sin(x)) << x;
    EXPECT_PRED2(same, math::sin_cos(x).cos, math::cos(x)) << x;
    EXPECT_PRED2(same, math::exp(x), std::exp(x)) << x;
    EXPECT_PRED2(same, math::log(x), std::log(x)) << x;
    EXPECT_PRED2(same, math::cbrt(x), static_cast<double>(cbrtl(x))) << x;
    for (const double y : values) {
      EXPECT_PRED2(same, math::atan2(y, x), std::atan2(y, x)) << y << ", " << x;
      EXPECT_PRED2(same, math::pow(x, y), std::pow(x, y)) << x << ", " << y;
    }
  }
}

TEST(Math, ExactResultsAreExact) {
  EXPECT_EQ(math::pow(2, 10), 1024);
  EXPECT_EQ(math::pow(10, 15), 1e15);
  EXPECT_EQ(math::cbrt(-27), -3);
  EXPECT_EQ(math::acos(1.0000001), 0);
}

TEST(Directions, FollowTheRuleForLatitudeAndLongitude) {
  EXPECT_LT(length(direction_at(0, math::kPi / 2) - Vec3{0, 0, -1}), 1e-15);
  EXPECT_LT(length(direction_at(math::kPi / 2, 1) - Vec3{0, 1, 0}), 1e-15);
  EXPECT_NEAR(latitude_rad_of(direction_at(-0.4, 2.5)), -0.4, 1e-15);
  EXPECT_NEAR(longitude_rad_of(direction_at(-0.4, 2.5)), 2.5, 1e-15);
  EXPECT_LT(length(east_of({1, 0, 0}) - Vec3{0, 0, -1}), 1e-15);
}

TEST(Rotations, TakeOneDirectionToAnotherItsOppositeToo) {
  Stream stream(Seed::root("rotations"));
  for (int i = 0; i < 1000; ++i) {
    const Vec3 from = stream.direction();
    const Vec3 to = i % 10 == 0 ? -from : stream.direction();
    const Quat turn = rotation_between(from, to);
    ASSERT_LT(length(rotated(turn, from) - to), 1e-9);
    ASSERT_LT(length(rotated(inverse(turn) * turn, from) - from), 1e-12);
  }
}

}  // namespace
}  // namespace orrery
