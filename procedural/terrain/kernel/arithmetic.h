// What lets a landform read like its formula: numbers mixed with vectors, shaping curves, waves and 3-vectors. All of
// it is built from lanes.h, in a fixed order of operations.
#pragma once

#include "procedural/terrain/kernel/lanes.h"
#include "procedural/terrain/sketch/lattice.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

KERNEL_INLINE U splat_bits(std::int32_t x) { return splat_bits(static_cast<std::uint32_t>(x)); }

KERNEL_INLINE F operator+(F a, float b) { return a + splat(b); }
KERNEL_INLINE F operator-(F a, float b) { return a - splat(b); }
KERNEL_INLINE F operator*(F a, float b) { return a * splat(b); }
KERNEL_INLINE F operator+(float a, F b) { return splat(a) + b; }
KERNEL_INLINE F operator-(float a, F b) { return splat(a) - b; }
KERNEL_INLINE F operator*(float a, F b) { return splat(a) * b; }
KERNEL_INLINE F operator/(float a, F b) { return splat(a) / b; }
KERNEL_INLINE Mask operator<(F a, float b) { return a < splat(b); }
KERNEL_INLINE Mask operator>(F a, float b) { return a > splat(b); }
KERNEL_INLINE U operator+(U a, std::uint32_t b) { return a + splat_bits(b); }

KERNEL_INLINE F min(F a, float b) { return min(a, splat(b)); }
KERNEL_INLINE F max(F a, float b) { return max(a, splat(b)); }
KERNEL_INLINE F square(F x) { return x * x; }
KERNEL_INLINE F positive(F x) { return max(x, 0.0F); }
KERNEL_INLINE F saturate(F x) { return min(positive(x), 1.0F); }
KERNEL_INLINE F clamp(F x, float limit) { return min(max(x, -limit), limit); }

// Two ends of a lerp or of a step. `to` may be the lower.
struct Range {
  float from;
  float to;
};

KERNEL_INLINE F lerp(F a, F b, F t) { return a + (b - a) * t; }
KERNEL_INLINE F lerp(F a, F b, float t) { return a + (b - a) * t; }
KERNEL_INLINE F lerp(F a, float b, F t) { return a + (b - a) * t; }
KERNEL_INLINE F lerp(float a, float b, F t) { return a + (b - a) * t; }
KERNEL_INLINE F lerp(Range range, F t) { return lerp(range.from, range.to, t); }

// Both go from 0 at `from` to 1 at `to`, and stay there: in a straight line, and along a cubic with level ends.
KERNEL_INLINE F linearstep(float from, float to, F x) { return saturate((x - from) * (1 / (to - from))); }
KERNEL_INLINE F linearstep(Range range, F x) { return linearstep(range.from, range.to, x); }
// `t` must already lie between 0 and 1.
KERNEL_INLINE F smoothstep(F t) { return t * t * (3.0F - (t + t)); }
KERNEL_INLINE F smoothstep(float from, float to, F x) { return smoothstep(linearstep(from, to, x)); }
KERNEL_INLINE F smoothstep(Range range, F x) { return smoothstep(range.from, range.to, x); }

// A bell that is 1 at `centre`, and exactly 0 from `half_width` away.
struct Bump {
  float centre;
  float half_width;
};
KERNEL_INLINE F bump(Bump shape, F x) {
  return square(positive(1.0F - square((x - shape.centre) * (1 / shape.half_width))));
}

// The minimum, with the corner rounded where the two are within `width`.
KERNEL_INLINE F smooth_min(F a, F b, F width) {
  return min(a, b) - square(positive(width - abs(a - b))) / (width * 4.0F);
}

// Leaves the inner part of the range as it is, and bends the rest so that it never passes `limit` on either side. A
// hard clamp would cut summits flat.
KERNEL_INLINE F soft_clamp(F x, float limit) {
  constexpr float kUnbent = 0.75F;      // As a share of the limit.
  constexpr float kLeastRoom = 1e-20F;  // A limit of 0 must not give 0 / 0.
  const float room = limit * (1 - kUnbent) + kLeastRoom;
  const F inner = min(max(x, limit * -kUnbent), limit * kUnbent);
  const F excess = x - inner;
  return inner + excess * room / (abs(excess) + room);
}

// A hash's `kCount` bits from bit `kFirst` up, as a number in [0, 1).
template <int kFirst, int kCount>
KERNEL_INLINE F hash_to_unit(U hash) {
  static_assert(kFirst + kCount <= 32 && kCount <= 24, "the bits must exist, and fit in a float");
  return to_float(shift_right<kFirst>(hash) & ((1U << kCount) - 1)) * (1.0F / (1U << kCount));
}
// Takes `to_float` of a whole hash into [-1, 1].
inline constexpr float kPerSignedHash = 0x1p-31F;
// Takes `to_float` of an integer direction to the unit sphere.
inline constexpr auto kPerDirectionUnit = static_cast<float>(1 / kDirectionScale);

// Angles are integers, 2^32 to a turn, so they wrap for free. They are made from floats in coarser units, so that
// `turns` may lie up to 128 from zero.
inline constexpr std::uint32_t kQuarterTurn = 1U << 30;
inline constexpr float kCoarseUnitsPerTurn = 0x1p24F;
KERNEL_INLINE U angle_of(F turns) { return shift_left<8>(to_int(turns * kCoarseUnitsPerTurn)); }

// Two parabolas, within 6% of a sine.
inline constexpr float kWaveScale = 0x1p-60F;
KERNEL_INLINE F unscaled_wave(U angle) {
  const F x = to_float(angle);
  return x * (0x1p31F - abs(x));
}
KERNEL_INLINE F wave(U angle) { return unscaled_wave(angle) * kWaveScale; }

struct F3 {
  F x;
  F y;
  F z;
};

struct U3 {
  U x;
  U y;
  U z;
};

KERNEL_INLINE F3 splat(Float3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
KERNEL_INLINE U3 splat_bits(Int3 v) { return {splat_bits(v.x), splat_bits(v.y), splat_bits(v.z)}; }
KERNEL_INLINE F3 to_float(const U3& v) { return {to_float(v.x), to_float(v.y), to_float(v.z)}; }
KERNEL_INLINE U3 operator+(const U3& a, const U3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
KERNEL_INLINE U3 operator-(const U3& a, const U3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
KERNEL_INLINE U3 operator&(const U3& a, std::uint32_t b) { return {a.x & b, a.y & b, a.z & b}; }
KERNEL_INLINE F3 operator+(const F3& a, const F3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
KERNEL_INLINE F3 operator-(const F3& a, const F3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
KERNEL_INLINE F3 operator*(const F3& a, F k) { return {a.x * k, a.y * k, a.z * k}; }
KERNEL_INLINE F3 operator*(const F3& a, float k) { return a * splat(k); }
KERNEL_INLINE F dot(const F3& a, const F3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL_INLINE F dot(const F3& a, Float3 b) { return dot(a, splat(b)); }
KERNEL_INLINE F3 cross(const F3& a, const F3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
