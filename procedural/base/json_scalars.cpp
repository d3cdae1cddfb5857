#include "procedural/base/json_scalars.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "procedural/base/math.h"
#include "procedural/base/powers_of_ten.h"

namespace orrery {
namespace {

// Whether ECMAScript's Number::toString writes 0.DIGITS * 10^point without an exponent.
constexpr bool is_plain(int point) { return point > -6 && point <= 21; }

char* write_exponent(char* out, int exponent) {
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  return std::to_chars(out, out + 3, std::abs(exponent)).ptr;
}

[[gnu::noinline]] char* write_any_digits(char* out, double size) {
  // The standard fixes this form: the fewest digits that read back exactly, as D[.DDD]e+XX.
  std::array<char, 32> text;
  char* const end = std::to_chars(text.data(), text.data() + text.size(), size, std::chars_format::scientific).ptr;
  char* const mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const int point = exponent + 1;
  if (!is_plain(point)) return write_exponent(std::copy(text.data(), mark, out), exponent);

  char* first = text.data();
  if (first[1] == '.') *++first = text[0];
  if (point <= 0) return std::copy(first, mark, std::copy_n("0.00000", 2 - point, out));
  if (point >= mark - first) return std::fill_n(std::copy(first, mark, out), point - (mark - first), '0');
  out = std::copy_n(first, point, out);
  *out = '.';
  return std::copy(first + point, mark, out + 1);
}

// One to a byte, with the first in the lowest. Each step splits every group of digits in two.
inline std::uint64_t eight_digits(std::uint64_t number) {
  const std::uint64_t fours = (number << 32) - (number * 109'951'163 >> 40) * ((10'000ULL << 32) - 1);
  const std::uint64_t twos = (fours << 16) - (fours * 10'486 >> 20 & 0x0000'007f'0000'007f) * ((100 << 16) - 1);
  return (twos << 8) - (twos * 103 >> 10 & 0x000f'000f'000f'000f) * ((10 << 8) - 1);
}

inline void write_eight(char* out, std::uint64_t digits) {
  const std::uint64_t characters = digits | 0x3030'3030'3030'3030;
  std::memcpy(out, &characters, sizeof characters);
}

// `digits` has fifteen, and the number is 0.DIGITS * 10^point. Where a branch would depend on the digits, and so be
// mispredicted, this writes more than is needed and lets later writes cover it.
inline char* write_fifteen_digits(char* out, std::uint64_t digits, int point) {
  const auto count_in = [](std::uint64_t eight) { return static_cast<int>(std::bit_width(eight | 1) + 7) / 8; };
  const std::uint64_t high = eight_digits(digits / 10'000'000);
  std::uint64_t low = digits % 10'000'000;
  int count = count_in(high);
  if (low != 0) {
    low = eight_digits(10 * low);
    count = 8 + count_in(low);
  }
  if (point <= 0) {
    std::memcpy(out, "0.000000", 8);  // NOLINT(bugprone-not-null-terminated-result)
    out += 2 - point;
    write_eight(out, high);
    write_eight(out + 8, low);
    return out + count;
  }
  write_eight(out, high);
  if (point < 8) {
    write_eight(out + point + 1, high >> 8 * point);
    write_eight(out + 9, low);
  } else {
    write_eight(out + 8, low);
    write_eight(out + 16, 0);
    write_eight(out + point + 1, low >> 8 * (point % 8));
  }
  out[point] = '.';
  return out + std::max(count, point) + static_cast<int>(count > point);
}

}  // namespace

// Most numbers of a record were rounded to a few digits. No two decimals of up to 15 digits are the same double, so one
// that reads back exactly is the shortest.
char* write_json_number(char* out, double number) {
  constexpr double kLeastQuick = 1e-8;
  constexpr double kMostQuick = 1e32;
  const auto bits = std::bit_cast<std::uint64_t>(number);
  if (bits << 1 == 0) {
    *out = '0';
    return out + 1;
  }
  *out = '-';
  char* const first = out + (bits >> 63);
  const double size = math::abs(number);
  if (!(size > kLeastQuick && size < kMostQuick))
    return math::isfinite(size) ? write_any_digits(first, size) : std::copy_n("null", 4, out);

  // From 2^52 up, a double is whole and its lowest bits are its units.
  const int point = decimal_exponent(size) + 1;
  const int places = 15 - point;
  const double lifted = (places < 0 ? size / power_of_ten(-places) : size * power_of_ten(places)) + 0x1p52;
  const double whole = lifted - 0x1p52;
  if ((places < 0 ? whole * power_of_ten(-places) : whole / power_of_ten(places)) != size)
    return write_any_digits(first, size);
  const std::uint64_t digits = std::bit_cast<std::uint64_t>(lifted) - std::bit_cast<std::uint64_t>(0x1p52);
  char* const end = write_fifteen_digits(first, digits, is_plain(point) ? point : 1);
  return is_plain(point) ? end : write_exponent(end, point - 1);
}

}  // namespace orrery
